#include "generators/axes.hpp"

#include <set>

#include "support/error.hpp"

namespace harness {
namespace {

Strings words(std::string_view text) {
  const auto parts = split(text, "  ");
  return {parts.begin(), parts.end()};
}

// Entries are parted by two spaces. In a context, `@` is where the escape stands.
AxisLists bundled_lists() {
  Strings escapes;
  for (char letter = ' '; letter <= '~'; ++letter) escapes.push_back({'\\', letter});
  Strings posix(kPosixClasses.begin(), kPosixClasses.end());
  posix.insert(posix.end(), {"word", "ascii", "nothing"});
  return {
      {"escapes", escapes},
      {"contexts", words("@  a@b  [@]  [^@]  [@-z]")},
      {"escape_forms",
       words(
           R"(\x4  \x41  \x411  \x{41}  \x{}  \x{e9}  \x{110000}  \0  \07  \18  \101  \400  \8  \o{101}  )"
           R"(\cA  \ca  \c?  \u0041  \u41  \u{41}  \u{41 42}  \U00000041  \N{U+41}  \Qa\E  \Q\E)")},
      {"atoms",
       words(
           R"(a  ab  .  \d  \n  é  [ab]  [^a]  (a)  (?:ab)  (?i:a)  (a|b)  (a|)  (a*)  (?>a)  (?=a)  (?!a)  (?<=a)  ^  $  \b  (a)\1)")},
      {"quantifiers",
       words("?  *  +  {0}  {1}  {2}  {1,}  {0,2}  {,2}  {2,1}  {  {a}  {1,2,3}  ??  "
             "*?  +?  {2}?  {1,2}?  ?+  *+  ++  {1,2}+  **")},
      {"groups",
       words(
           R"(()  (a)(b)  ((a)b)  (a)|(b)  (?:a|ab)b  (?<n>a)  (?'n'a)  (?P<n>a)  (?<n>a)(b)  (?<n>a)|(?<n>b)  (?<1>a)  (?<>a)  )"
           R"((?>a|ab)b  (?=(a))  (?!(a))  (?<=a)b  (?<!a)b  (?<=a|ab)  (?<=a+)b  (?<=(a))b  (?|(a)|(b))  (?#c)a  a(?#c)*  )"
           R"((?i)a  a(?i)b  a(?i)b|A  (?i:a)b  (?-i:a)  (?s).  (?m)^b  (?x)a b  (?z)a  (a)?(?(1)b|0)  (?(1)a)  (  )  (?  (?:a)")},
      {"anchors",
       words(
           R"(^  $  ^a  a$  ^$  ^b  \n^  $\n  \A  \Ab  \z  a\z  \Z  a\Z  \b  \B  a\b  \Bb  \G  \Ga  a\Kb  a^  $a)")},
      {"references",
       words(
           R"((a)\1  (a)?\1  (a)|\1  \1(a)  (a\1)  (a)\2  (a)\10  (a*)\1b  (?<n>a)\k<n>  (?<n>a)\k'n'  (?P<n>a)(?P=n)  )"
           R"((a)\k<1>  (a)\k<-1>  (a)\g1  (a)\g{1}  (a)\g<1>  (a)(?1)  (?<n>a)\g<n>  a(?R)?b  \k<n>)")},
      {"classes",
       words(
           R"([a]  [ab]  [^ab]  [a-b]  [b-a]  [a-]  [-a]  [a-b-0]  [--0]  []  [^]  []a]  [^]a]  [a  [[]  [[a]]  [a[b]]  [a&&b]  )"
           R"([a-z&&[^b]]  [\d-a]  [a-\d]  [\w\W]  [^\s\S]  [^\W\d]  [A-z]  [é]  [^é]  [a-é]  [ ]  [#]  [.]  [$^]  [[.a.]]  [[=a=]]  [:alpha:])")},
      {"posix", posix},
      {"posix_contexts", words("[[:@:]]  [[:^@:]]  [^[:@:]]  [0[:@:]]")},
      {"properties",
       words(R"(\p{L}  \P{L}  \pL  [\p{L}]  \p{^L}  \p{Alpha}  \p{Greek}  \p{Nothing})")},
  };
}

// Subjects that, between them, tell apart what any of the patterns could be taken to mean.
std::vector<Text> axis_subjects() {
  std::vector<Text> subjects;
  for (const char* subject : {"",
                              "a",
                              "b",
                              "A",
                              "aa",
                              "ab",
                              "aB",
                              "ba",
                              "aab",
                              "abab",
                              "a b",
                              "0",
                              "a0b",
                              "_",
                              " ",
                              "\t",
                              "\n",
                              "a\n",
                              "a\nb",
                              "\r\n",
                              "-",
                              "\\",
                              "a{2}",
                              "!\"#$%&'()*+,./:;<=>?@[]^`{|}~",
                              "cdefghijklmnopqrstuvwxyz",
                              "\a\b\x1b\f\v\x01",
                              "é",
                              "É"}) {
    subjects.push_back({subject});
  }
  return subjects;
}

void add_product(const Strings& contexts, const Strings& fillings, Strings& patterns) {
  for (const std::string& context : contexts) {
    const size_t at = context.find('@');
    if (at == std::string::npos) throw Error("the axis context `{}` needs an @", context);
    for (const std::string& filling : fillings)
      patterns.push_back(std::string(context).replace(at, 1, filling));
  }
}

// The forced flags, and `utf` if both sides have it, so non-ASCII text is read as characters.
Flags base_flags(const DialectPair& dialects) {
  Flags flags = dialects.forced;
  if (has(dialects.flags, "utf")) flags.add("utf");
  return flags;
}

void add_case(const DialectPair& dialects, const Node& pattern,
              std::initializer_list<std::string_view> flags, const std::vector<Text>& subjects,
              std::vector<Case>& cases) {
  Query query{{pattern}, base_flags(dialects)};
  for (const std::string_view flag : flags) {
    if (!has(dialects.flags, flag)) return;
    query.flags.add(flag);
  }
  if (dialects.admits(query)) cases.push_back({std::move(query), subjects});
}

std::vector<Node> classifiers(const DialectPair& dialects) {
  using enum Construct;
  std::vector<Node> sets;
  for (const Construct construct :
       {kDigit, kWord, kSpace, kHspace, kVspace, kNotDigit, kNotWord, kNotSpace})
    sets.push_back(make(construct));
  std::vector<Node> patterns = sets;
  for (const Construct construct : {kDot, kBoundary, kNotBoundary, kLineBreak, kGrapheme})
    patterns.push_back(make(construct));
  for (const std::string_view posix : kPosixClasses)
    sets.push_back({.construct = kPosix, .text = std::string(posix)});
  if (dialects.same_dialect) sets.push_back({.construct = kPosix, .text = "word"});
  for (const Node& set : sets) {
    patterns.push_back(make(kClass, set));
    patterns.push_back(make(kNotClass, set));
  }
  for (const char* general : {"L", "Lu", "Ll", "M", "N", "P", "S", "Z"})
    patterns.push_back({.construct = kCategory, .text = general});
  return patterns;
}

}  // namespace

AxisLists axis_lists(const AxisLists& additions) {
  AxisLists lists = bundled_lists();
  for (const auto& [axis, entries] : additions) {
    Strings names;
    for (const auto& list : lists) names.push_back(list.first);
    if (!has(names, axis)) throw Error("there is no axis `{}`; {}", axis, suggest(axis, names));
    lists[axis].insert(lists[axis].end(), entries.begin(), entries.end());
  }
  return lists;
}

Strings axis_patterns(const AxisLists& lists) {
  Strings patterns;
  add_product(lists.at("contexts"), lists.at("escapes"), patterns);
  add_product(lists.at("contexts"), lists.at("escape_forms"), patterns);
  add_product(lists.at("posix_contexts"), lists.at("posix"), patterns);
  for (const std::string& atom : lists.at("atoms")) {
    for (const std::string& quantifier : lists.at("quantifiers"))
      patterns.push_back(atom + quantifier);
  }
  for (const char* axis : {"groups", "anchors", "references", "classes", "properties"}) {
    patterns.insert(patterns.end(), lists.at(axis).begin(), lists.at(axis).end());
  }
  std::set<std::string> seen;
  std::erase_if(patterns, [&](const std::string& pattern) { return !seen.insert(pattern).second; });
  return patterns;
}

// Guards against a list losing entries unnoticed, by checking each list's minimum size and some
// patterns that only its first and last entries can make.
void check_axis_shape(const AxisLists& lists) {
  const std::map<std::string, size_t> least{
      {"escapes", 95},     {"contexts", 5}, {"escape_forms", 25},  {"atoms", 22},
      {"quantifiers", 23}, {"groups", 38},  {"anchors", 23},       {"references", 20},
      {"classes", 35},     {"posix", 15},   {"posix_contexts", 4}, {"properties", 8}};
  for (const auto& [axis, size] : least) {
    if (lists.at(axis).size() < size)
      throw Error("the axis `{}` has shrunk to {} of its {} entries", axis, lists.at(axis).size(),
                  size);
  }
  const Strings patterns = axis_patterns(lists);
  for (
      const std::string& end : words(
          R"([\ -z]  a\~b  \!  [^\x4]  [\Q\E-z]  a?  (a)\1**  [[:alpha:]]  [0[:nothing:]]  ()  (?:a  ^  $a  (a)\1  \k<n>  [a]  [:alpha:]  \p{L}  \p{Nothing})")) {
    if (!has(patterns, end)) throw Error("the axes no longer make the pattern `{}`", end);
  }
}

std::vector<Case> axis_cases(const DialectPair& dialects, const AxisLists& lists) {
  const std::vector<Text> subjects = axis_subjects();
  std::vector<Case> cases;
  for (const std::string& text : axis_patterns(lists)) {
    const Node pattern = parse(text, dialects.engine.syntax);
    add_case(dialects, pattern, {}, subjects, cases);
    for (const std::string_view flag : {"ignore-case", "multiline", "dotall", "extended"})
      add_case(dialects, pattern, {flag}, subjects, cases);
  }
  return cases;
}

CharacterCases character_cases(const DialectPair& dialects) {
  const Unicode& unicode = *dialects.unicode;
  const bool wide = dialects.wide({{}, base_flags(dialects)});
  CharacterCases made;
  std::vector<Text> subjects;
  for (const char32_t& character : unicode.axis()) {
    if (!wide && character >= 0x80) continue;
    if (unicode.newer_than(character, dialects.unicode_limit)) {
      ++made.held_back;
      continue;
    }
    subjects.push_back({encode({&character, 1})});
    // To test case folding, match the character itself against each of its other cases.
    std::vector<Text> cases_of_it;
    for (const char32_t& other : unicode.fold_group(character))
      cases_of_it.push_back({encode({&other, 1})});
    if (!unicode.expansion(character).empty())
      cases_of_it.push_back({encode(unicode.expansion(character))});
    if (cases_of_it.empty()) continue;
    for (const Node& pattern : {literal(character), make(Construct::kClass, literal(character)),
                                make(Construct::kNotClass, literal(character))}) {
      add_case(dialects, pattern, {"ignore-case"}, cases_of_it, made.cases);
    }
  }
  for (const Node& pattern : classifiers(dialects)) {
    add_case(dialects, pattern, {}, subjects, made.cases);
    add_case(dialects, pattern, {"ignore-case"}, subjects, made.cases);
    add_case(dialects, pattern, {"ucp"}, subjects, made.cases);
  }
  return made;
}

}  // namespace harness
