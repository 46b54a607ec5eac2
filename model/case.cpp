#include "model/case.hpp"

namespace harness {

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
