// Gathers a search engine's hits into one answer for each file of a case.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "oracles/adapters/adapter.hpp"

namespace harness {

// For each text, why the engine's description excludes it; empty if it is searched.
std::vector<std::string_view> files_skipped(const Engine& engine, std::span<const Text> texts);
constexpr std::string_view kLeftOut = "the file is left out, as ";
// Marks each text that has a reason as unsupported, which takes it out of the comparison.
void leave_out(std::span<const std::string_view> reasons, Reply& reply);

// Tools differ on whether they print a byte order mark, and a carriage return at the end.
std::string_view without_marks(std::string_view line);
// The file that the line names, if it is the tool's notice of a match in a binary file.
std::optional<std::string_view> in_binary_notice(const CommandLine& format, std::string_view line);
// For the columns that a tool gives in a line. They do not count a byte order mark.
inline Ruler column_ruler(std::string_view line, const CommandLine& format) {
  return {without_byte_order_mark(line), format.column_unit, false};
}

// What a tool's output shows besides its answers.
struct Outcome {
  bool printed = false;                 // some hit
  std::optional<bool> matched = false;  // nothing if the output does not tell
  std::string garbage;                  // the first line that is no hit
};

class Hits {
 public:
  // The texts are sorted by name, and lie under `root`. The reply is cleared.
  Hits(std::span<const Text> texts, const Path& root, Reply& reply);

  // `path` is absolute or relative to the root. Null for a file that is not one of the texts.
  Answer* answer_for(std::string_view path);
  const Text* text_for(std::string_view path);
  // The root's path, with a final slash.
  [[nodiscard]] const std::string& root() const { return root_; }
  // A hit in a file that is not one of the texts is dropped.
  void add(std::string_view path, uint64_t line);
  // Puts the lines in order.
  void finish();

 private:
  std::span<const Text> texts_;
  std::string root_;
  Reply& reply_;
  size_t last_ = 0;
};

// Reads the output of a grep-like tool as it comes: a name, the separator, a line number, the rest.
class HitReader {
 public:
  HitReader(const CommandLine& format, Hits& hits) : format_(format), hits_(hits) {}

  // Removes the whole records from the front of `output`.
  void consume(std::string& output);
  // Makes the answer invalid for each file whose hits were printed wrongly. Call it last.
  const Outcome& finish();

 private:
  bool read_line(std::string_view line);
  bool read_record(std::string_view record);

  // How far the output has got in one file.
  struct Progress {
    std::string_view rest;  // the content that no hit has reached
    uint64_t passed = 0;    // the lines before that
    uint64_t line = 0;      // the highest that was printed, which the file may lack
    std::optional<Answer> fault{};
  };
  void check_hit(const Text& text, uint64_t line, std::string_view printed,
                 Progress& progress) const;

  const CommandLine& format_;
  Hits& hits_;
  Outcome outcome_;
  std::map<const Text*, Progress> progress_;
};

}  // namespace harness
