// Text templates for exports. `{{pattern|json}}` is a value through filters, `{{#utf}}...{{/utf}}`
// and `{{^utf}}...{{/utf}}` are conditional, `{{needs search}}` turns other cases away, and
// `{{>FILE}}` reads another template. docs/export.md lists the values and the filters.
#pragma once

#include <string>
#include <vector>

#include "harness/ledger/entry.hpp"
#include "oracles/descriptions/catalog.hpp"
#include "support/escapes.hpp"

namespace harness {

// One side's view of an entry's shrunk case.
struct Facts {
  Facts(const Entry& entry, const Engine& side, bool is_reference);

  Values values;  // a non-empty value also counts as a true condition
  std::map<std::string, Strings> lists;
  Strings conditions;
  Strings essential;  // flags and settings that a template must mention, or the case would change
  const Dialect* dialect;
};

class Template {
 public:
  // Throws Error, with the line, for a mistake in the file.
  Template(const Catalog& catalog, const Path& file) : catalog_(catalog) { read(file, 0); }

  [[nodiscard]] std::string render(const Facts& facts) const;
  // Whether `content` contains the template's unconditional text, in order. False if the template
  // has too little such text to tell.
  [[nodiscard]] bool could_have_written(std::string_view content) const;

 private:
  struct Piece {
    char kind;  // 't' for text, 'v' for a value, 'n' for a need, or the tag's first character
    std::string text;
    Strings filters{};
  };
  void read(const Path& file, int depth);
  Piece tag(std::string_view text, Strings& open) const;
  [[nodiscard]] std::string filtered(const Piece& piece, const Facts& facts) const;
  [[nodiscard]] std::string filtered(std::string value, const Piece& piece,
                                     const Facts& facts) const;

  const Catalog& catalog_;
  std::vector<Piece> pieces_;
};

}  // namespace harness
