// Strict reading of TOML that people write. A value of the wrong type or a key that nothing asked
// for is an error with the file, the line and the likely remedy.
#pragma once

#include <toml++/toml.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace harness {

toml::table parse_toml(std::string_view text, const Path& origin);
toml::table read_toml(const Path& path);

// A TOML string that reads back as exactly `text`, which must be valid UTF-8.
std::string toml_string(std::string_view text);
std::string toml_strings(const Strings& texts);

// A view of one table, which must outlive it.
class Fields {
 public:
  explicit Fields(const toml::table& table) : table_(&table) {}

  // Each sets `value` and returns true if the key is there.
  bool read(std::string_view key, std::string& value);
  bool read(std::string_view key, bool& value);
  bool read(std::string_view key, uint64_t& value);
  bool read(std::string_view key, double& value);
  // A lone string is a list of one.
  bool read(std::string_view key, Strings& value);
  // Adds to what is there, so that one description can extend another.
  template <typename Value>
  bool read(std::string_view key, std::map<std::string, Value>& values) {
    auto inner = table(key);
    if (!inner) return false;
    for (const std::string& name : inner->keys()) inner->read(name, values[name]);
    return true;
  }
  // Reads `key`, or `key_hex` for bytes that are not UTF-8.
  bool read_bytes(std::string_view key, Strings& value);
  bool read_bytes(std::string_view key, std::string& value);
  // The value must be one of `choices`.
  bool read_choice(std::string_view key, const Strings& choices, std::string& value);

  std::string required(std::string_view key);
  std::optional<Fields> table(std::string_view key);
  std::vector<Fields> tables(std::string_view key);
  [[nodiscard]] Strings keys() const;

  // Call after reading: rejects every key that was not asked for.
  void finish() const;
  // An error at `key`, or at the table if it has no such key.
  [[nodiscard]] Error error(std::string_view key, std::string_view message) const;
  [[nodiscard]] Path file() const;
  [[nodiscard]] const toml::table& source() const { return *table_; }

 private:
  const toml::node* find(std::string_view key);
  template <typename Value>
  bool read_exact(std::string_view key, Value& value, std::string_view expected);

  const toml::table* table_;
  Strings asked_;
};

}  // namespace harness
