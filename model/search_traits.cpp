#include "model/search_traits.hpp"

#include "model/ignore_rules.hpp"

namespace harness {

Traits search_traits(const Query& query, const Text& text) {
  Traits traits;
  const auto add = [&](std::string_view trait, bool present) {
    if (present) traits.push_back(trait);
  };
  for (const auto& [trait, word] : {std::pair("AND", "and"),
                                    {"OR", "or"},
                                    {"NOT", "not"},
                                    {"bracketed term", "("},
                                    {"file filter", "*."}})
    add(trait, query.formula.contains(word));
  add("line feed in its template",
      std::ranges::any_of(query.replacement, [](const ReplacementToken& token) {
        return token.is_character() && token.value == '\n';
      }));
  if (query.operation != &kFiles) {
    add("earlier file", !query.other_files.empty());
    return traits;
  }
  add("subfolder", !query.folder.empty());
  add("hidden file", ("/" + text.name).contains("/."));
  std::string all = join(query.globs, "\n");
  size_t rules = 0;
  for (const Text& file : query.other_files) {
    add("nested ignore file", file.name.contains('/'));
    all += "\n" + file.content;
    for (const IgnoreRule& rule : read_ignore_rules(file.content)) {
      add("second rule", ++rules > 1);
      add("negated rule", rule.negated);
      add("anchored rule", rule.anchored);
      add("folder rule", rule.only_folders);
    }
  }
  const auto has_any = [&](const char* set) { return all.find_first_of(set) != std::string::npos; };
  add(all.contains("**") ? "double star" : "wildcard", has_any("*?"));
  add("bracket", has_any("[]{}"));
  add("escape", has_any("\\"));
  add("blank in a rule", has_any(" \t"));
  add("carriage return in a rule", has_any("\r"));
  add("byte order mark", all.contains(kByteOrderMark));
  return traits;
}

}  // namespace harness
