// A finding's cause as a sentence: "The engine misses a match when the pattern has a lazy repeat
// inside an atomic group."
#include <map>

#include "harness/reports/report.hpp"
#include "model/history.hpp"
#include "model/search_traits.hpp"

namespace harness {
namespace {

using Sort = Feature::Sort;

// For a construct, a trait or a kind of character. A name that is not here reads well as it stands.
std::string noun_for(std::string name) {
  static const std::map<std::string, std::string> kNouns{
      {"named-escape", "named escape"},
      {"quoted", "`\\Q` quotation"},
      {"word", "word set"},
      {"space", "space set"},
      {"digit", "digit set"},
      {"hspace", "horizontal space set"},
      {"vspace", "vertical space set"},
      {"category", "Unicode category"},
      {"property", "Unicode property"},
      {"newline", "newline"},
      {"line-break", "`\\R`"},
      {"grapheme", "`\\X`"},
      {"posix", "POSIX class"},
      {"class-string", "`\\q{}` in a class"},
      {"difference", "difference of sets"},
      {"set-or", "union"},
      {"set-and", "intersection"},
      {"set-minus", "difference of sets"},
      {"set-xor", "symmetric difference"},
      {"set-not", "complement"},
      {"set-group", "group of sets"},
      {"start", "`^`"},
      {"end", "`$`"},
      {"boundary", "word boundary"},
      {"text-start", "start-of-text anchor"},
      {"text-end", "end-of-text anchor"},
      {"last-line-end", "`\\Z`"},
      {"word-start", "start-of-word anchor"},
      {"word-end", "end-of-word anchor"},
      {"search-start", "`\\G`"},
      {"keep", "`\\K`"},
      {"fail", "`(*FAIL)`"},
      {"accept", "`(*ACCEPT)`"},
      {"atomic", "atomic group"},
      {"capture", "capturing group"},
      {"named-capture", "named group"},
      {"branch-reset", "branch-reset group"},
      {"if-group", "condition on a group"},
      {"if-name", "condition on a name"},
      {"if-look", "condition on a lookaround"},
      {"define", "`(?(DEFINE)` group"},
      {"optional reference", "reference to a group that may be unset"},
      {"missing group", "reference to no group"},
      {"empty loop", "repeat of what can be empty"},
      {"several repeats", "second repeat"},
      {"several patterns", "second pattern beside it"}};
  if (const auto found = kNouns.find(name); found != kNouns.end()) return found->second;
  if (name.starts_with('`')) return name;
  if (name.starts_with("not-look")) return "negative " + name.substr(4);
  if (name.starts_with("not-")) return "negated " + noun_for(name.substr(4));
  std::ranges::replace(name, '-', ' ');
  return name;
}

std::string character_noun(const std::string& name) {
  static const std::map<std::string, std::string> kNouns{
      {"punctuation", "punctuation mark"},
      {"surrogate", "lone surrogate"},
      {"control", "control character"},
      {"mark", "combining mark"},
      {"odd fold", "letter whose cases differ in width or number"},
      {"long fold", "letter that folds to several"},
      {"beyond Latin-1", "character beyond Latin-1"},
      {"astral", "character beyond U+FFFF"}};
  return kNouns.contains(name) ? kNouns.at(name) : name;
}

std::string with_article(const std::string& noun) {
  if (noun.starts_with('`') && noun.ends_with('`')) return noun;
  return (has(std::string_view("aeiouAO"), noun.front()) ? "an " : "a ") + noun;
}

std::string phrase_for(const Feature& feature) {
  if (feature.is_about_characters()) return with_article(character_noun(feature.name));
  if (feature.is(Sort::kBytes)) return fmt::format("about {} bytes or more", feature.size);
  if (feature.is(Sort::kFlag)) return "`" + feature.name + "`";
  if (feature.is(Sort::kInline)) return "an inline `" + feature.name + "`";
  const std::string phrase = with_article(noun_for(feature.name));
  return feature.is(Sort::kNested) ? phrase + " inside " + with_article(noun_for(feature.outer))
                                   : phrase;
}

std::string list_of(Strings items) {
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : join(items, ", ") + " and " + last;
}

// "the pattern has a lookahead, the text is empty, and `utf` is on".
Strings conditions_of(const std::vector<Feature>& features, bool of_pattern) {
  Strings pattern;
  Strings text;
  Strings flags;
  Strings rules;
  Strings query;
  Strings clauses;
  for (const Feature& feature : features) {
    // "a inside b" implies "a" and "b".
    const bool implied = std::ranges::any_of(features, [&](const Feature& other) {
      return other != feature && has(other.parts(), feature);
    });
    if (implied || feature.absent || feature.is(Sort::kCharacters) ||
        (of_pattern && is_about_text(feature)))
      continue;
    if (feature.name == "empty text" || feature.name == "empty pattern") {
      clauses.push_back("the " + feature.name.substr(6) + " is empty");
    } else if (feature.name == "start offset") {
      clauses.emplace_back("the search starts at an offset");
    } else if (has(kRuleTraits, feature.name) || has(kQueryTraits, feature.name)) {
      (has(kRuleTraits, feature.name) ? rules : query).push_back(phrase_for(feature));
    } else if (feature.name == "file name" || feature.name == "globs") {
      clauses.emplace_back("the file has this name");
    } else {
      const bool of_text =
          feature.is(Sort::kInText) || feature.is(Sort::kBytes) || feature.name == "unended line";
      (of_text ? text : feature.is(Sort::kFlag) ? flags : pattern).push_back(phrase_for(feature));
    }
  }
  if (!rules.empty()) clauses.insert(clauses.begin(), "the ignore rules have " + list_of(rules));
  if (!query.empty()) clauses.insert(clauses.begin(), "the search has " + list_of(query));
  if (!text.empty()) clauses.insert(clauses.begin(), "the text has " + list_of(text));
  if (!pattern.empty())
    clauses.insert(clauses.begin(),
                   (of_pattern ? "it has " : "the pattern has ") + list_of(pattern));
  if (!flags.empty())
    clauses.push_back(list_of(flags) + (flags.size() == 1 ? " is on" : " are on"));
  return clauses;
}

std::string_view what_it_does(Kind kind, bool of_reference) {
  switch (kind) {
    case Kind::kMiss:
    case Kind::kExtra:
      return (kind == Kind::kMiss) != of_reference ? "misses a match" : "finds a false match";
    case Kind::kRefused:
    case Kind::kAccepted:
      return (kind == Kind::kRefused) != of_reference ? "refuses the pattern"
                                                      : "accepts the pattern";
    case Kind::kSpan: return "matches another span";
    case Kind::kCapture: return "captures another span";
    case Kind::kOutput: return "gives another result";
    case Kind::kError: return "raises another error";
    case Kind::kInvalid: return "gives an impossible answer";
    case Kind::kCrash: return "crashes";
    case Kind::kLimit: return "gives up";
    case Kind::kSlow: return "is slow";
    default: return "hangs";
  }
}

std::string describe_history(const Evidence& evidence) {
  constexpr std::array<std::string_view, Event::kNames.size()> kWhen{
      "among these files",
      "after an update",
      "after a file is written",
      "after a delete",
      "after a rename",
      "after an edit that keeps a file's size and time",
      "after a restart from its saved index",
      "after edits that were made while it was stopped"};
  return fmt::format("The engine {} {}.", what_it_does(evidence.kind, false),
                     kWhen[chief_event(evidence.stored)]);
}

std::string describe_mistake(const std::string& mistake) {
  const auto parts = split(mistake, " as ");
  const std::string construct = with_article(noun_for(std::string(parts[0])));
  if (parts[1] == "nothing") return "ignores " + construct;
  if (parts[1] == "fail") return "never matches " + construct;
  if (parts[1] == "case-sensitive") return "does not ignore case in " + construct;
  return fmt::format("takes {} for {}", construct, with_article(noun_for(std::string(parts[1]))));
}

}  // namespace

std::string describe_cause(const Finding& finding) {
  const Evidence& evidence = finding.form().evidence;
  if (evidence.flaky) return "It was seen, and did not repeat.";
  if (is_history(evidence.stored)) return describe_history(evidence);
  if (!evidence.stored.earlier.empty())
    return fmt::format("It shows only after {} in the same process.",
                       counted(evidence.stored.earlier.size(), "earlier call"));
  if (evidence.is_unshrinkable()) return "It shows only in the pages of a query on the corpus.";
  const Cover& cover = finding.form().cover;
  const bool of_reference = evidence.wrong == Wrong::kReference;
  // The finding of a ledger entry has only a cover.
  std::vector<Feature> features = finding.form().features.telling;
  if (!finding.entry.empty())
    std::ranges::transform(cover.needs.needs(), std::back_inserter(features),
                           [](const Need& need) { return need[0]; });
  const bool of_files = evidence.stored.flags.has(kFiles.name) && is_wrong_answer(evidence.kind);
  if (of_files)
    std::erase_if(features, [](const Feature& feature) {
      return feature.name == "file name" || feature.name == kFiles.name;
    });
  // A tool that refuses an option refuses any pattern with it, so the pattern shrinks to nothing.
  const Feature empty{"empty pattern"};
  if (evidence.kind == (of_reference ? Kind::kAccepted : Kind::kRefused) &&
      !evidence.stored.text.name.empty() && has(features, empty) &&
      std::ranges::contains(features, Sort::kFlag, &Feature::sort)) {
    std::erase(features, empty);
    return fmt::format("The {} refuses the search when {}, even with an empty pattern.",
                       of_reference ? "reference" : "engine",
                       join(conditions_of(features, true), ", and "));
  }
  const Strings conditions = conditions_of(features, is_refusal(evidence.kind));
  return fmt::format(
      "The {} {} {}.{}", of_reference ? "reference" : "engine",
      of_files ? (evidence.kind == Kind::kMiss) != of_reference
                     ? "passes over a file"
                     : "reads a file that it should pass over"
               : what_it_does(evidence.kind, of_reference),
      conditions.empty() ? "even on plain characters" : "when " + join(conditions, ", and "),
      cover.acts_as.empty() ? "" : " It " + describe_mistake(cover.acts_as) + ".");
}

}  // namespace harness
