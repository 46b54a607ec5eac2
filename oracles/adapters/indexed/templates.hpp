// Filling in the templates of a server's description. {name} is replaced in one pass, so a user's
// text is never read as a template, and {name:regex:quoted} escapes the value on its way in.
#pragma once

#include <string>
#include <string_view>

#include "support/fields.hpp"
#include "support/process.hpp"

namespace harness {

// What is not a known name with known escapes stays as it is.
std::string fill(std::string_view text, const Values& values);
// As JSON text, with each string filled. "{size}" and "{offset}", standing alone, become numbers.
std::string fill_json(const toml::node& json, const Values& values);
// The first thing in the text that looks like a placeholder; empty if there is none.
std::string first_placeholder(std::string_view text);

// In double quotes, as both JSON and TOML read it.
std::string json_string(std::string_view text);
std::string json_strings(const Strings& texts);
std::string url_encoded(std::string_view text);
bool is_url(std::string_view text);

}  // namespace harness
