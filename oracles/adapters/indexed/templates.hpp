// What a server's description needs beyond `expand`: JSON bodies, and checks on its templates.
#pragma once

#include <string>
#include <string_view>

#include "support/escapes.hpp"
#include "support/fields.hpp"
#include "support/placeholders.hpp"

namespace harness {

// As JSON text, with each string filled. "{size}" and "{offset}", standing alone, become numbers.
std::string fill_json(const toml::node& json, const Values& values);
// The first thing in the text that looks like a placeholder; empty if there is none.
std::string first_placeholder(std::string_view text);
bool is_url(std::string_view text);

}  // namespace harness
