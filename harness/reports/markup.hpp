// Escaping for XML and HTML, so that users' text is never read as markup.
#pragma once

#include <string>
#include <string_view>

namespace harness {

// Safe in an element and in a quoted attribute. Line feeds are kept, and whatever else is hidden,
// or forbidden in XML, is written as an escape.
std::string markup_text(std::string_view text);

// The subject as HTML, with what `answer` says of it marked. `answer` is as show() writes it.
std::string marked_subject(std::string_view subject, std::string_view answer, bool every_span);

}  // namespace harness
