// All that a pattern's meaning depends on, besides the pattern: a dialect, the Unicode release of
// one build, and the flags of one query.
#pragma once

#include <memory>

#include "model/case.hpp"
#include "model/unicode.hpp"
#include "oracles/spec/properties.hpp"
#include "oracles/spec/stances.hpp"

namespace harness::spec {

struct Language {
  Dialect dialect;
  std::shared_ptr<const Unicode> unicode;
  std::shared_ptr<const Properties> properties;
  Version release{};          // of Unicode, in the build; empty if unknown
  bool ascii_tables = false;  // the build has no Unicode tables
  Stances stances{dialect};
  std::multimap<std::u32string, char32_t> long_folds{};  // such as from "SS" to `ß`
};

// Where a CRLF is one line end, only kWholeCrLf says that nothing holds between its two characters.
enum class Newline : uint8_t { kDeclared, kLf, kCr, kCrLf, kAnyCrLf, kWholeCrLf, kAny };

struct Setting {
  const Language& language;
  Flags flags;  // the query's, and those that the dialect always has
  const Stances& stances = language.stances;
  bool wide = language.dialect.search || flags.has("utf");  // characters are code points
  bool code_units = wide && stances.characters == "code-units";
  bool ucp = flags.has("ucp");
  bool full_folding = wide && stances.folding == "full";
  // Whether the C library's tables say what the classes, `\w` and `\s` hold.
  bool by_locale = wide && stances.posix_classes == "locale" && !stances.locale.empty() &&
                   language.properties->has_locale();
  bool anchored = flags.has("anchored");
  bool end_anchored = flags.has("end-anchored");
  size_t out_of_reach = 0;  // characters at the end that only assertions can see
  bool first_line = flags.has("firstline");
  bool not_empty = flags.has("not-empty");
  bool not_empty_at_start = flags.has("not-empty-at-start");
  bool not_bol = flags.has("not-bol");
  bool not_eol = flags.has("not-eol");
  bool whole_line = flags.has("line");
  bool whole_word = flags.has("word") && !whole_line;
  bool longest =
      flags.has("longest") || (!language.dialect.search && stances.preference == "longest");
  Newline newline = flags.has("newline-any")                        ? Newline::kAny
                    : flags.has("newline-anycrlf")                  ? Newline::kAnyCrLf
                    : flags.has("newline-crlf")                     ? Newline::kCrLf
                    : flags.has("newline-cr")                       ? Newline::kCr
                    : flags.has("newline-lf")                       ? Newline::kLf
                    : flags.has("crlf") && !language.dialect.search ? Newline::kWholeCrLf
                                                                    : Newline::kDeclared;
};

// The flags that can change within a pattern.
struct Modes {
  bool ignore_case = false;
  bool multiline = false;
  bool dotall = false;
  bool extended = false;
  bool extended_more = false;
  bool ungreedy = false;
  bool duplicate_names = false;
  bool no_auto_capture = false;
};

}  // namespace harness::spec
