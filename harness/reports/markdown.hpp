// Escaping for Markdown, so that users' text is never read as markup or HTML.
#pragma once

#include <string>
#include <string_view>

namespace harness {

// markdown_text and markdown_code are both safe in a table cell.
std::string markdown_text(std::string_view text);
std::string markdown_code(std::string_view text);
std::string markdown_block(std::string_view text, std::string_view language = "text");
// A table that opens on a click; nothing if it has no rows.
std::string markdown_folded(const std::string& title, const std::string& header,
                            const std::string& rows);

}  // namespace harness
