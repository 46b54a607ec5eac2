#include "harness/reports/markdown.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace harness {
namespace {

std::string fence_for(std::string_view text, size_t least) {
  std::string fence(least, '`');
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fence;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char byte : backslashed(visible(text), "\\`*_[]>|#~$!"))
    escaped += byte == '<' ? "&lt;" : byte == '&' ? "&amp;" : std::string(1, byte);
  return escaped;
}

std::string markdown_code(std::string_view text) {
  const std::string shown = visible(text);
  // A table is split at bars before code spans are read, and renderers disagree on escaping one.
  if (shown.empty() || has(shown, '|')) return "<code>" + markdown_text(text) + "</code>";
  const std::string fence = fence_for(shown, 1);
  const std::string pad = holds("` ", static_cast<unsigned char>(shown.front())) ||
                                  holds("` ", static_cast<unsigned char>(shown.back()))
                              ? " "
                              : "";
  return fence + pad + shown + pad + fence;
}

std::string markdown_block(std::string_view text, std::string_view language) {
  return fmt::format("{0}{1}\n{2}{0}\n\n", fence_for(text, 3), language, text);
}

std::string markdown_folded(const std::string& title, const std::string& header,
                            const std::string& rows) {
  return rows.empty() ? ""
                      : fmt::format("<details><summary>{}</summary>\n\n{}{}\n</details>\n\n", title,
                                    header, rows);
}

}  // namespace harness
