#include "oracles/adapters/command/pack.hpp"

#include <fmt/core.h>

#include <cstring>
#include <unordered_map>

#include "model/operations/search.hpp"

namespace harness {
namespace {

constexpr std::string_view kPackedFile = "packed";
// A string of fewer bytes is in nearly every file, and so rules out none.
constexpr size_t kShortestSieve = 3;

// Whether a file cannot be packed. A byte order mark has meaning only at the start of a file, and a
// final carriage return would become CRLF in the pack.
bool is_loose(std::string_view content) {
  return content.starts_with(kByteOrderMark) || has_utf16_mark(content) || content.ends_with('\r');
}

bool is_as_written(const Query& query) {
  const auto has_raw = [](const Node& pattern) { return has_construct(pattern, Construct::kRaw); };
  return query.globs.empty() && query.reference_patterns.empty() &&
         !query.flags.has(kFirstLineFlag) && query.law.empty() &&
         std::ranges::none_of(query.patterns, has_raw);
}

}  // namespace

bool is_line_by_line(const Query& query) {
  const auto can_be_empty = [](const Node& pattern) { return width(pattern).least == 0; };
  return is_as_written(query) &&
         (!query.flags.has(kAcrossLinesFlag) ||
          (!may_cross_lines(query) && std::ranges::none_of(query.patterns, can_be_empty)));
}

std::string sieve_for(const Query& query) {
  const Node& pattern = query.patterns.front();
  const auto harmless = [](const std::string& flag) {
    return flag == kAcrossLinesFlag || flag == "ignore-case" || flag == "strip-bom";
  };
  if (!is_as_written(query) || query.patterns.size() > 1 || !pattern.is(Construct::kSequence) ||
      !std::ranges::all_of(query.flags.names(), harmless) ||
      any_node(pattern, [](const Node& node) { return node.sets_flags(); }))
    return {};
  std::string longest;
  std::string run;
  for (const Node& item : pattern.children) {
    const bool plain = item.is(Shape::kCharacter) && item.value >= ' ' && !is_stray(item.value);
    plain ? append(run, item.value) : run.clear();
    if (run.size() > longest.size()) longest = run;
  }
  return longest.size() < kShortestSieve ? "" : longest;
}

Pack::Pack(const Corpus& corpus, const Path& folder) : root_(folder / "pack") {
  size_t total = 0;
  for (size_t i = 0; i < corpus.files.size(); ++i) {
    const std::string& content = corpus.files[i].content;
    if (is_loose(content)) {
      texts_.push_back({"", fmt::format("{:09}", i)});
      loose_.push_back(i);
    } else if (!content.empty()) {
      total += static_cast<size_t>(std::count(content.begin(), content.end() - 1, '\n')) + 1;
    }
    ends_.push_back(total);
  }
  texts_.push_back({"", std::string(kPackedFile)});

  const Descriptor lock = lock_folder(folder);
  if (std::filesystem::exists(folder / "lines")) {
    const std::string bytes = read_file(folder / "lines");
    lines_.resize(total);
    if (total > 0) std::memcpy(lines_.data(), bytes.data(), total * sizeof(uint32_t));
    return;
  }
  lines_.reserve(total);
  write(corpus);
  replace_file(folder / "lines",  // NOLINTNEXTLINE(*-reinterpret-cast)
               {reinterpret_cast<const char*>(lines_.data()), total * sizeof(uint32_t)});
}

void Pack::write(const Corpus& corpus) {
  std::filesystem::create_directories(root_);
  for (size_t i = 0; i < loose_.size(); ++i)
    write_file(root_ / texts_[i].name, corpus.files[loose_[i]].content);
  // Start with a blank line, so that no file's line can be taken for a byte order mark.
  std::string packed = "\n";
  std::unordered_map<std::string_view, uint32_t> numbers(ends_.back());
  for (const Text& file : corpus.files) {
    throw_if_interrupted();
    if (is_loose(file.content)) continue;
    for (std::string_view line : lines_of(file.content)) {
      if (line.ends_with('\n')) line.remove_suffix(1);
      const auto [place, fresh] = numbers.try_emplace(line, numbers.size() + 2);
      if (fresh) packed.append(line).push_back('\n');
      lines_.push_back(place->second);
    }
  }
  write_file(root_ / kPackedFile, packed);
}

void Pack::unpack(const Reply& packed, Reply& reply) const {
  const Answer& all = packed.back();
  if (!all.decided()) return void(std::ranges::fill(reply, all));
  for (Answer& answer : reply) answer.reset<Lines>();
  for (size_t i = 0; i < loose_.size(); ++i) reply[loose_[i]] = packed[i];
  if (all.lines().empty()) return;
  std::vector<uint8_t> matches(lines_.size() + 2);
  for (const int64_t line : all.lines()) matches.at(static_cast<size_t>(line)) = 1;
  for (size_t file = 0, begin = 0; file < ends_.size(); begin = ends_[file++]) {
    for (size_t at = begin; at < ends_[file]; ++at) {
      if (matches[lines_[at]] != 0)
        std::get<Lines>(reply[file].value).items.push_back(static_cast<int64_t>(at - begin + 1));
    }
  }
}

}  // namespace harness
