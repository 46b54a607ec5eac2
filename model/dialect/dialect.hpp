// What an engine declares about itself: the constructs and flags it has, how it spells them, and
// the rules by which it may rightly differ from another. All of it comes from TOML.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/condition.hpp"
#include "model/formula.hpp"
#include "model/pattern/syntax.hpp"

namespace harness {

// Among the needs of a flag, this marks another that must be off.
constexpr std::string_view kWithout = "no ";

struct Dialect {
  std::string name;     // two sides with one name get the same bytes, malformed ones included
  bool search = false;  // it reports the matching lines of files, not spans
  Syntax syntax;
  Strings flags;   // those that it can turn on and off, and its operations
  Strings always;  // the flags that it cannot turn off
  std::map<std::string, Strings> flag_needs;  // a flag that means nothing without these others
  std::map<std::string, std::string> topics;  // where it stands on each topic that a Rule names
  std::map<std::string, Node> sets;           // the characters of \w, the dot and so on
  std::map<std::string, Node> ucp_sets;       // the sets that the flag `ucp` changes
  Strings properties;                         // names for the construct `property`
  std::map<std::string, std::string> broken_laws;  // each with the reason why it does not hold
  std::string forbidden;                           // characters that a pattern cannot ask for
  ReplacementSyntax replacement;
  ReplacementSyntax extended_replacement;
  Strings events;                // those that its index follows; none if it takes no histories
  Strings unseen_while_stopped;  // of those, the edits that it follows only while it runs
  FormulaSyntax formulas;
  Strings ignore_files;  // the names of the files whose rules it follows
  bool globs = false;    // it can be limited to the files that a glob names

  // Such as "longest" for `preference`; empty if it takes none.
  [[nodiscard]] std::string_view stance_on(const std::string& topic) const {
    const auto found = topics.find(topic);
    return found == topics.end() ? std::string_view() : found->second;
  }
  // The flags that must be on with this one.
  [[nodiscard]] Strings needed_by(const std::string& flag) const {
    Strings needs = flag_needs.contains(flag) ? flag_needs.at(flag) : Strings();
    std::erase_if(needs, [](const std::string& need) { return need.starts_with(kWithout); });
    return needs;
  }
  // Adds a flag. An option of `spans` or `context` brings its operation, which is nothing without.
  void offer(const std::string& flag) {
    if (!has(flags, flag)) flags.push_back(flag);
    for (const Operation* operation : {&kSpans, &kContext}) {
      if (has(operation->options, flag)) offer(std::string(operation->name));
    }
  }
  [[nodiscard]] const ReplacementSyntax& replacement_for(const Flags& given) const {
    return given.has(kExtendedTemplate) ? extended_replacement : replacement;
  }
  // The query's template in this dialect's spelling.
  [[nodiscard]] std::string replacement_of(const Query& query) const {
    return print(query.replacement, replacement_for(query.flags)).value_or("");
  }
};

// These two are listed among a dialect's flags, though a query holds them in other fields.
constexpr std::string_view kOffsetFlag = "offset";
constexpr std::string_view kSeveralPatternsFlag = "several-patterns";

// In a search, a match may hold line feeds, and is then on each line that it touches.
constexpr std::string_view kAcrossLinesFlag = "across-lines";

// Likewise, but a match is only on the line where it starts. Only a written query gets this flag.
constexpr std::string_view kFirstLineFlag = "first-line";

// The subject may hold surrogates, written in WTF-8.
constexpr std::string_view kSurrogatesFlag = "lone-surrogates";

// Which differences a rule excuses, from the narrowest to the widest.
enum class Waiver : uint8_t {
  kCaptures,
  kEnd,      // the two matches start at one place
  kAnswer,   // whether and where it matches
  kRefusal,  // whether it compiles
  kAll,
};

// A difference by design. It applies to a pair that disagrees on its topic, and to a case that
// meets its condition.
struct Rule {
  std::string topic;
  Strings stances;  // if not empty, one side must take one of these
  Condition when;
  Waiver waives = Waiver::kAnswer;
  bool self = false;  // it also holds between equivalent patterns on one engine
  std::string reason;
};

// What a running engine says of its build.
struct Build {
  std::string file;
  std::string version;
  std::string unicode;  // empty if unknown
  std::string offsets = "bytes";
  std::string tables = "unicode";
  std::string answers = "captures";
  Strings offers{};  // operations and flags, until they have been added to its dialect
  [[nodiscard]] bool gives_captures() const { return answers == "captures"; }
  bool operator==(const Build&) const = default;
};

}  // namespace harness
