// What a search tool answers for one file.
//
//   lines.cpp    which lines are selected, and the matches on them
//   output.cpp   what each operation prints for those
//   tree.cpp     whether the file is read at all
#pragma once

#include "oracles/spec/operations.hpp"

namespace harness::spec {

// A selected line or, where matches cross line ends, the run of lines that they join.
struct Selection {
  int64_t first;  // lines, from 1
  int64_t last;
  std::string_view text;        // without the last line's end
  std::vector<Span> matches{};  // in `text`; only for the operations that need them
  std::string replaced{};
};

// `content` has no byte order mark that the tool strips.
std::vector<Selection> select_lines(std::span<const Pattern> patterns, std::string_view content,
                                    const Query& query, const Setting& setting);

Answer answer_for_file(std::span<const Pattern> patterns, const Text& file, const Query& query,
                       const Setting& setting);

// Whether the tool reads the file, in the query's tree.
bool is_read(const Text& file, const Query& query, const Setting& setting);

// Says that each of the answers is right, and no other.
[[noreturn]] inline void allow_either(std::string reason, Answer one, Answer other) {
  throw Abstention{std::move(reason), {std::move(one), std::move(other)}, Abstention::kCertain};
}

}  // namespace harness::spec
