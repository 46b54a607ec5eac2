// A corpus as one file that holds each distinct line once. A reference that judges every line by
// itself gives the same answers on it, several times faster than on thousands of files. The engine
// under test always sees the real files, and a difference is always confirmed on them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "oracles/adapters/adapter.hpp"

namespace harness {

// Whether neither a line's neighbours nor its file's name can matter to the query.
bool is_line_by_line(const Query& query);
// For a query that is not line by line, a fixed string that every matching file contains; empty if
// none is known. Searching the pack for it tells which real files to search.
std::string sieve_for(const Query& query);
inline bool can_pack(const Query& query) {
  return is_line_by_line(query) || !sieve_for(query).empty();
}

class Pack {
 public:
  // Reads the pack in `folder`, or writes it there if no other process has.
  Pack(const Corpus& corpus, const Path& folder);

  // The folder and files to search: the packed lines, and a copy of each file that cannot be
  // packed. The texts have names but no content.
  [[nodiscard]] const Path& root() const { return root_; }
  [[nodiscard]] std::span<const Text> texts() const { return texts_; }

  // Turns the answers on the pack's texts into answers on the corpus.
  void unpack(const Reply& packed, Reply& reply) const;

 private:
  void write(const Corpus& corpus);

  Path root_;
  std::vector<Text> texts_;
  std::vector<size_t> loose_;    // which files of the corpus are copied
  std::vector<size_t> ends_;     // for each file, where its lines end in `lines_`
  std::vector<uint32_t> lines_;  // for each line of the corpus, its number in the pack
};

}  // namespace harness
