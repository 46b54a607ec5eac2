// What a search tool is given for one request: its arguments, and the files that it finds. The
// adapter and the reproducers both use these.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

// The description's command, or its arguments for `files`, with the query filled in. `named` are
// files to search in place of the folder. The patterns are expected in `pattern_file`, if the query
// has that flag.
Strings search_arguments(const Engine& engine, Strings command, const Request& request,
                         const Strings& named = {}, const Path& pattern_file = {});
std::string pattern_file_content(const Request& request);

// Whether each text needs a search of its own, since it comes on stdin or after other files.
bool is_searched_alone(const Query& query);
// The files to name for such a search, in order.
Strings names_in_order(const Query& query, const Text& text);
// What is written to disk for a case, sorted by name. Nothing if two of the names clash.
std::optional<std::vector<Text>> files_on_disk(const Case& question);

}  // namespace harness
