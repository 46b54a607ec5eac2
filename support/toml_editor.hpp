// Changes a TOML text in place. Printing a parsed table again would lose comments and order, so
// edits go by the parser's source positions, and all else stays byte for byte.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/fields.hpp"

namespace harness {

class TomlEditor {
 public:
  TomlEditor(std::string text, const Path& origin);

  // The table of the unedited text. The nodes passed to the functions below must come from it.
  [[nodiscard]] const toml::table& table() const { return table_; }

  void replace(const toml::node& value, const std::string& written);
  void set(const toml::table& table, std::string_view key, const std::string& written);
  // Turns the key's lines into a comment, so that what a person wrote is kept.
  void comment_out(const toml::table& table, std::string_view key);
  // Adds items to the front of the list at `key`, and creates the list if the table has none.
  void add_items(const toml::table& table, std::string_view key, const Strings& written);
  void append(const std::string& text);

  [[nodiscard]] std::string result() const;

 private:
  struct Edit {
    size_t begin;
    size_t end;
    std::string text;
  };
  [[nodiscard]] size_t offset(const toml::source_position& position) const;
  [[nodiscard]] size_t line_start(size_t line) const {
    return line_starts_[std::min(line, line_starts_.size()) - 1];
  }

  std::string text_;
  toml::table table_;
  std::vector<size_t> line_starts_;
  std::vector<Edit> edits_;
};

}  // namespace harness
