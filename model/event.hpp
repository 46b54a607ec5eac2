// A step of a history that is not a search: an edit to the files, or an order to the engine.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace harness {

struct Event {
  // From the plainest to the most particular.
  enum Type : uint8_t {
    kInitial,  // the file is there when the engine first starts
    kUpdate,   // the engine catches up, as it does before a search
    kWrite,    // creates a file, or replaces its content
    kDelete,   // a file or a folder
    kRename,   // a file or a folder; a file may take another's place
    kRewrite,  // replaces the content, and keeps the size and the modification time
    kRestart,  // from the saved index
    kStop,     // it stays down until the next step that is not an edit
  };
  static constexpr std::array<std::string_view, 8> kNames{"initial", "update",  "write",   "delete",
                                                          "rename",  "rewrite", "restart", "stop"};

  Type type = kUpdate;
  std::string file{};
  std::string content{};
  std::string to{};  // the new name

  [[nodiscard]] std::string_view name() const { return kNames[type]; }
  [[nodiscard]] bool has_content() const {
    return type == kInitial || type == kWrite || type == kRewrite;
  }
  [[nodiscard]] bool is_edit() const { return has_content() || type == kDelete || type == kRename; }
  bool operator==(const Event&) const = default;
};

}  // namespace harness
