#include "support/toml_editor.hpp"

namespace harness {

TomlEditor::TomlEditor(std::string text, const Path& origin)
    : text_(std::move(text)), table_(parse_toml(text_, origin)) {
  if (!text_.empty() && !text_.ends_with('\n'))
    text_ += text_.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  line_starts_.push_back(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;)
    line_starts_.push_back(++at);
}

// Columns count characters, from 1.
size_t TomlEditor::offset(const toml::source_position& position) const {
  std::string_view rest = std::string_view(text_).substr(line_start(position.line));
  for (size_t column = 1; column < position.column && !rest.empty(); ++column) take_character(rest);
  return text_.size() - rest.size();
}

void TomlEditor::replace(const toml::node& value, const std::string& written) {
  edits_.push_back({offset(value.source().begin), offset(value.source().end), written});
}

void TomlEditor::set(const toml::table& table, std::string_view key, const std::string& written) {
  if (const toml::node* value = table.get(key)) return replace(*value, written);
  size_t last_line = table.source().begin.line;
  for (const auto& [other, value] : table) {
    // What stands under a header of its own, such as [[entry.also]], comes after the table's keys.
    const bool beside_key = value.source().begin.line == other.source().begin.line &&
                            other.source().begin < value.source().begin;
    if (beside_key) last_line = std::max<size_t>(last_line, value.source().end.line);
  }
  edits_.push_back({line_start(last_line + 1), line_start(last_line + 1),
                    fmt::format("{} = {}\n", key, written)});
}

void TomlEditor::comment_out(const toml::table& table, std::string_view key) {
  const toml::source_region& region = table.get(key)->source();
  for (size_t line = region.begin.line; line <= region.end.line; ++line) {
    edits_.push_back(
        {line_start(line), line_start(line), line == region.begin.line ? "# was " : "# "});
  }
}

void TomlEditor::add_items(const toml::table& table, std::string_view key, const Strings& written) {
  if (written.empty()) return;
  const std::string items = "\n  " + join(written, ",\n  ") + ",";
  const toml::node* list = table.get(key);
  if (list == nullptr) return set(table, key, "[" + items + "\n]");
  const size_t inside = offset(list->source().begin) + 1;
  edits_.push_back({inside, inside, items + (text_[inside] == '{' ? "\n  " : "")});
}

void TomlEditor::append(const std::string& text) {
  const bool first = text_.empty() && edits_.empty();
  edits_.push_back({text_.size(), text_.size(), first ? text : "\n" + text});
}

std::string TomlEditor::result() const {
  const bool crlf = text_.find("\r\n") != std::string::npos;
  std::vector<Edit> edits = edits_;
  // A key added to the last table must come before a table added after it.
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) {
    return std::pair(edit.begin, edit.text.starts_with("\n["));
  });
  std::string out;
  size_t copied = 0;
  for (const Edit& edit : edits) {
    out.append(text_, copied, edit.begin - copied);
    for (const char byte : edit.text) out += byte == '\n' && crlf ? "\r\n" : std::string(1, byte);
    copied = edit.end;
  }
  return out.append(text_, copied);
}

}  // namespace harness
