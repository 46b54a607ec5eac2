#include "oracles/adapters/indexed/server_query.hpp"

#include "model/unicode.hpp"
#include "support/placeholders.hpp"

namespace harness {
namespace {

std::string within(const Listing& listing, const Strings& paths, Values values) {
  Strings terms;
  for (const std::string& path : paths) {
    values["path"] = path;
    terms.push_back(expand(path.ends_with('/') ? listing.folder : listing.file, values));
  }
  values["list"] = join(terms, listing.separator);
  return paths.empty() ? "" : expand(listing.all, values);
}

void add_globs(const Service& service, const Strings& globs, Values& values) {
  Strings included;
  Strings excluded;
  for (const std::string& glob : globs)
    glob.starts_with('!') ? excluded.push_back(glob.substr(1)) : included.push_back(glob);
  values["include"] = join(included, service.glob_separator);
  values["exclude"] = join(excluded, service.glob_separator);
}

// Merges the `with` tables whose flags are all on. A table that names more flags takes precedence.
Values templates_for(const Service& service, const Flags& flags) {
  std::multimap<size_t, const Values*> applying{{0, &service.values}};
  for (const auto& [named, values] : service.values_with) {
    const auto wanted = split(named, " ");
    if (std::ranges::all_of(wanted, [&](std::string_view flag) { return flags.has(flag); }))
      applying.emplace(wanted.size(), &values);
  }
  Values templates;
  for (const auto& [rank, values] : applying) {
    for (const auto& [key, text] : *values) templates[key] = text;
  }
  return templates;
}

bool parts_words(char32_t character) {
  return holds("\t\n\v\f\r", character) || character == 0x85 || category(character)[0] == 'Z';
}

bool changes_when_trimmed(std::string_view text) {
  const std::u32string characters = decode(text);
  return characters.empty() || parts_words(characters.front()) || parts_words(characters.back());
}

Strings typed_words(std::string_view text) {
  Strings words(1);
  for (const char32_t character : decode(text))
    parts_words(character) ? void(words.emplace_back()) : append(words.back(), character);
  return words;
}

bool has_operator(const Service& service, std::string_view text) {
  return std::ranges::any_of(typed_words(text), [&](std::string_view word) {
    if (word.starts_with('-')) word.remove_prefix(1);
    return std::ranges::any_of(service.operators, [&](const std::string& each) {
      return word.starts_with(each) && word != each;
    });
  });
}

}  // namespace

Values values_for(const Service& service, const SearchRequest& ask, Values values) {
  const Query& query = ask.request->question->query;
  values["pattern"] = ask.request->patterns.front();
  values["within"] = within(service.narrow, ask.within, values);
  if (ask.size > 0) values["size"] = std::to_string(ask.size);
  values["offset"] = std::to_string(ask.offset);
  values["mode"] = ask.size > 0 ? ask.mode : service.paging.all_files_mode;
  add_globs(service, query.native.empty() ? query.globs : Strings(), values);

  Values own = templates_for(service, query.options());
  for (auto& [key, text] : own) text = expand(text, values);
  if (!query.native.empty()) own["query"] = query.native;
  own.merge(values);
  if (own.contains(service.trimmed) && changes_when_trimmed(own.at(service.trimmed)))
    throw UnansweredError(Reason::kUnsupported, {}, "it ignores blanks around a query");
  if (query.native.empty() && query.flags.has("fixed") && has_operator(service, own.at("pattern")))
    throw UnansweredError(Reason::kUnsupported, {}, "it would take a word for an operator");
  return own;
}

Call as_typed(const Service& service, Call call, const Query& query, const Values& values) {
  for (const std::string& word : typed_words(query.flags.has("fixed") ? query.native : "")) {
    const auto meant = service.stands_for.find(word);
    if (meant == service.stands_for.end()) continue;
    std::erase_if(call.params, [&](const auto& param) {
      return param.first + "=" + expand(param.second, values) == meant->second;
    });
  }
  return call;
}

}  // namespace harness
