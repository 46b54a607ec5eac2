#include "model/case.hpp"

namespace harness {

const Operation* operation_named(std::string_view name) {
  const auto* found = std::ranges::find(kOperations, name, &Operation::name);
  return found == kOperations.end() ? nullptr : *found;
}

Flags Query::options() const {
  Flags named = flags;
  if (operation != &kFirstMatch) named.add(operation->name);
  return named;
}

void Query::turn_on(std::string_view option) {
  const Operation* named = operation_named(option);
  named != nullptr ? void(operation = named) : flags.add(option);
}

void Query::turn_off(std::string_view option) {
  option == operation->name ? void(operation = &kFirstMatch) : flags.remove(option);
}

Query query_with(const Strings& options) {
  Query query;
  for (const std::string& option : options) query.turn_on(option);
  return query;
}

std::string StoredCase::query_key() const {
  return StoredCase{patterns, reference_patterns, flags, offset, law, native, globs}.key();
}

std::string StoredCase::key() const {
  std::string key = std::to_string(offset);
  const auto add = [&](const std::string& part) {
    key.append(" " + std::to_string(part.size()) + ":").append(part);
  };
  for (const Strings* list : {&patterns, &reference_patterns, &flags.names(), &globs}) {
    key += ';';
    std::ranges::for_each(*list, add);
  }
  for (const std::string* part : {&native, &text.name, &text.content}) add(*part);
  return key;
}

}  // namespace harness
