// Differences by design, for where the specification abstains. They are looked for only after two
// answers have differed, so a rule never keeps a case from being run.

#include "model/dialect/dialect_pair.hpp"
#include "model/pattern/charset.hpp"
#include "model/pattern/quirks.hpp"
#include "model/revisions.hpp"

namespace harness {
namespace {

// The output of a replace or a split is made of spans and groups, and may differ wherever they do.
// That of `spans` has no groups, and a count or a context does not depend on where a match ends.
bool waives(Waiver waiver, const Query& query, const Difference& difference) {
  const Kind kind = difference.kind;
  const bool refusal = is_refusal(kind);
  const bool has_groups = query.operation == &kReplace || query.operation == &kSplit;
  switch (waiver) {
    case Waiver::kCaptures: return kind == Kind::kCapture || (kind == Kind::kOutput && has_groups);
    case Waiver::kEnd:
      if (kind == Kind::kOutput) return has_groups || query.operation == &kSpans;
      return (kind == Kind::kCapture || kind == Kind::kSpan) &&
             difference.engine.spans()[0].start == difference.reference.spans()[0].start;
    case Waiver::kAnswer: return is_wrong_answer(kind);
    case Waiver::kRefusal: return refusal;
    case Waiver::kAll: return refusal || is_wrong_answer(kind) || kind == Kind::kError;
  }
  return false;
}

// The names of the declared sets that the query's meaning depends on.
Strings sets_used(const Query& query, const Features& features) {
  using enum Construct;
  Strings used;
  if (query.flags.has("word")) used.emplace_back("boundary");
  for (const Node& pattern : query.patterns) {
    walk(pattern, [&](const Node& node) {
      const Construct construct = positive(node.construct);
      if (construct == kPosix) {
        used.push_back("posix-" + node.text);
      } else if (construct == kWordStart || construct == kWordEnd) {
        used.emplace_back("boundary");
      } else if (construct == kStart || construct == kEnd || construct == kLastLineEnd) {
        used.emplace_back("line-end");
      } else if (construct != kDot || !features.has({"dotall", Feature::Sort::kThroughout})) {
        used.emplace_back(name(construct));
      }
    });
  }
  return used;
}

const Node* declared(const Dialect& dialect, const std::string& set, bool ucp) {
  if (const auto found = dialect.ucp_sets.find(set); ucp && found != dialect.ucp_sets.end())
    return &found->second;
  const auto found = dialect.sets.find(set);
  return found == dialect.sets.end() ? nullptr : &found->second;
}

bool sets_disagree(const DialectPair& dialects, const Query& query, const Features& features,
                   std::u32string characters) {
  if (features.has({"ignore-case", Feature::Sort::kSomewhere})) {
    for (const char32_t character : std::u32string(characters))
      characters += dialects.unicode->fold_group(character);
  }
  const bool ucp = dialects.on(query, "ucp");
  const bool wide = dialects.wide(query);
  return std::ranges::any_of(sets_used(query, features), [&](const std::string& set) {
    const Node* ours = declared(dialects.engine, set, ucp);
    const Node* theirs = declared(dialects.reference, set, ucp);
    if (ours == nullptr || theirs == nullptr || *ours == *theirs) return false;
    return std::ranges::any_of(characters, [&](char32_t character) {
      if (!wide && character >= 0x80) return false;
      // A character that utf8proc does not know, or whose category changed between Unicode
      // releases, might be in either set.
      return contains(*ours, character) != contains(*theirs, character) ||
             (!is_stray(character) && category(character) == "Cn") ||
             has(std::u32string_view(U"\u0295\u1734\U0001171e"), character);
    });
  });
}

bool was_revised(const DialectPair& dialects, const Query& query, const Text& text,
                 std::u32string_view characters) {
  if (dialects.unicode_limit.empty() || !dialects.wide(query)) return false;
  return std::ranges::any_of(std::array{false, true}, [&](bool folding) {
    const auto revised = [&](char32_t character) {
      return revised_after(character, dialects.unicode_limit, folding);
    };
    if (std::ranges::none_of(characters, revised)) return false;
    const Condition reads_table(folding ? Strings{"ignore-case somewhere"}
                                        : Strings{"any set | boundary | not-boundary"});
    return reads_table.met_by(dialects.features(query, text));
  });
}

Query as_extended(Query query, const DialectPair& dialects) {
  for (Node& pattern : query.patterns) {
    pattern = without_blanks(std::move(pattern));
    tidy(pattern, dialects.wrapper);
  }
  return query;
}

}  // namespace

std::string_view excuse(const DialectPair& dialects, const Query& query, const Text& text,
                        const Difference& difference) {
  if (!waives(Waiver::kAll, query, difference)) return {};
  const bool answers = is_wrong_answer(difference.kind);
  std::u32string characters = decode(text.content);
  std::ranges::sort(characters);
  characters.erase(std::unique(characters.begin(), characters.end()), characters.end());

  if (answers && dialects.wide(query) && !dialects.self) {
    const auto too_new = [&](char32_t character) {
      return dialects.unicode->newer_than(character, dialects.unicode_limit);
    };
    const auto names_too_new = [&](const Node& pattern) {
      return any_node(pattern, [&](const Node& node) {
        return node.is(Shape::kCharacter) && too_new(node.value);
      });
    };
    if (std::ranges::any_of(characters, too_new) ||
        std::ranges::any_of(query.patterns, names_too_new)) {
      return "a character is newer than one side's Unicode";
    }
  }
  if (answers && !dialects.self && was_revised(dialects, query, text, characters))
    return "Unicode changed a character's class or folding after one side's release";
  const bool same_sets = dialects.engine.sets == dialects.reference.sets &&
                         dialects.engine.ucp_sets == dialects.reference.ucp_sets;
  if (dialects.rules.empty() && same_sets) return {};
  std::vector<Features> readings;
  readings.reserve(2);
  const Features& features = readings.emplace_back(dialects.features(query, text));
  if (features.has({"extended", Feature::Sort::kSomewhere}))
    readings.push_back(dialects.features(as_extended(query, dialects), text));
  for (const Rule& rule : dialects.rules) {
    const auto meets = [&](const Features& reading) { return rule.when.met_by(reading); };
    if (waives(rule.waives, query, difference) && std::ranges::any_of(readings, meets))
      return rule.reason;
  }
  if (answers && !same_sets && sets_disagree(dialects, query, features, std::move(characters))) {
    return "the dialects declare different sets, and the text has a character that is in only one";
  }
  return {};
}

}  // namespace harness
