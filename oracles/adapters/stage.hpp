// Real files for cases whose texts exist only in memory, since a search engine must see files.
#pragma once

#include <span>
#include <vector>

#include "oracles/adapters/adapter.hpp"

namespace harness {

class Stage {
 public:
  explicit Stage(const Path& scratch) : scratch_(scratch) {}

  // The folder that holds a subfolder for each set of texts, and nothing else.
  [[nodiscard]] Path root() const { return scratch_.path() / "files"; }
  // A folder for anything else that the adapter needs to write.
  [[nodiscard]] const Path& scratch() const { return scratch_.path(); }

  // Writes the texts of each request, and gives the folder to search for it. A corpus is searched
  // where it is.
  std::vector<Path> set(std::span<const Request> requests);
  // Whether the last call wrote anything, so that an index of the root is stale.
  [[nodiscard]] bool changed() const { return changed_; }
  // The staged files, relative to the root.
  [[nodiscard]] Strings files() const;
  // How many sets of texts are staged, counting those kept from earlier calls.
  [[nodiscard]] size_t sets() const;
  void clear();

 private:
  struct Slot {
    Path folder;
    std::vector<Text> texts{};
    uint64_t turn = 0;  // the call to `set` that last used these texts
  };

  [[nodiscard]] bool is_stale(const Slot& slot) const;
  static void fill(const Path& folder, const std::vector<Text>& texts, std::vector<Text>& present);

  Scratch scratch_;
  std::vector<Slot> slots_;
  uint64_t turn_ = 0;
  bool changed_ = false;
};

}  // namespace harness
