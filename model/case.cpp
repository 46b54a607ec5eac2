#include "model/case.hpp"

#include "model/operations/search.hpp"

namespace harness {

uint64_t Flags::number(std::string_view flag) const {
  const auto found = std::ranges::find(numbers_, flag, &Numbered::first);
  return found == numbers_.end() ? 1 : found->second;
}

void Flags::set_number(std::string_view flag, uint64_t number) {
  remove(flag);
  add(flag);
  if (number != 1) numbers_.emplace_back(flag, number);
  std::ranges::sort(numbers_);
}

std::string Flags::written(const std::string& flag) const {
  return harness::has(kNumberedFlags, flag) ? flag + "=" + std::to_string(number(flag)) : flag;
}

Strings Flags::written() const {
  Strings words;
  for (const std::string& flag : names_) words.push_back(written(flag));
  return words;
}

Flags Query::options() const {
  Flags named = flags;
  if (operation != &kFirstMatch) named.add(operation->name);
  return named;
}

void Query::ask(const Operation& other) {
  for (const std::string_view option : operation->options) flags.remove(option);
  replacement.clear();
  limit = 0;
  formula.clear();
  folder.clear();
  if (operation == &kFiles) other_files.clear();
  operation = &other;
}

void Query::turn_on(std::string_view option) {
  const Operation* named = operation_named(option);
  if (named == nullptr || has(operation->options, option)) return flags.add(option);
  if (named == operation) return;
  const std::string_view before = operation->name;
  if (operation != &kFirstMatch) ask(*named);
  operation = named;
  if (has(named->options, before)) flags.add(before);
}

void Query::turn_off(std::string_view option) {
  option == operation->name ? ask(kFirstMatch) : flags.remove(option);
}

Strings names_of(const Query& query) {
  Strings names;
  walk(query.patterns.front(), [&](const Node& node) {
    if (node.is(Construct::kNamedCapture) && !has(names, node.text)) names.push_back(node.text);
  });
  return names;
}

std::optional<size_t> region_end(std::string_view subject, const Query& query, bool wide) {
  size_t end = subject.size();
  for (uint64_t left = query.operation == &kRegionMatch ? query.limit : 0; left > 0; --left) {
    if (end <= query.offset) return std::nullopt;
    do --end;
    while (wide && end > query.offset && is_continuation(subject[end]));
  }
  return end;
}

Query query_with(const Strings& options) {
  Query query;
  for (const std::string& option : options) query.turn_on(option);
  return query;
}

Query query_of(const StoredCase& stored) {
  Query query = query_with(stored.flags.names());
  for (const std::string_view flag : kNumberedFlags) {
    if (query.flags.has(flag)) query.flags.set_number(flag, stored.flags.number(flag));
  }
  query.offset = stored.offset;
  query.law = stored.law;
  query.reference_patterns = stored.reference_patterns;
  query.native = stored.native;
  query.globs = stored.globs;
  query.limit = stored.limit;
  query.other_files = stored.other_files;
  query.folder = stored.folder;
  query.formula = stored.formula;
  return query;
}

std::string StoredCase::query_key() const {
  StoredCase query = *this;
  query.text = {};
  return query.key();
}

std::string StoredCase::key() const {
  std::string key = std::to_string(offset);
  const auto add = [&](const std::string& part) {
    key.append(" ").append(std::to_string(part.size())).append(":").append(part);
  };
  const auto add_list = [&](const Strings& list) {
    key += ';';
    std::ranges::for_each(list, add);
  };
  add_list(patterns);
  add_list(reference_patterns);
  key += ';';
  for (const std::string& flag : flags.names()) add(flags.written(flag));
  add_list(globs);
  for (const std::string* part : {&native, &text.name, &text.content}) add(*part);
  if (!replacement.empty() || limit > 0) add(std::to_string(limit) + " " + replacement);
  if (event)
    std::ranges::for_each(
        Strings{std::string(event->name()), event->file, event->content, event->to}, add);
  if (!folder.empty() || !formula.empty()) add(formula + "/" + folder);
  for (const Text& file : other_files) add(file.name + '\0' + file.content);
  for (const StoredCase& step : earlier) add(step.key());
  return key;
}

}  // namespace harness
