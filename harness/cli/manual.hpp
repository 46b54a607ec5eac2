// The man page and the shell completions, written from the command line's own definitions.
#pragma once

#include <string>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace harness {

// `format` is "man", "bash" or "zsh".
std::string manual(const CLI::App& app, const std::string& format);

}  // namespace harness
