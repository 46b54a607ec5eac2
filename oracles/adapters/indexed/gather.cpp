#include "oracles/adapters/indexed/gather.hpp"

#include "oracles/adapters/hits.hpp"

namespace harness {
namespace {

// Servers limit the length of a request.
constexpr size_t kMostPathBytes = 4096;

// Finds a place to split: near the middle, between two files that share few folders.
size_t seam_between(std::span<const Text> texts, size_t begin, size_t end) {
  const size_t margin = std::max<size_t>(1, (end - begin) / 4);
  const auto cost = [&](size_t seam) {
    const std::string& before = texts[seam - 1].name;
    const auto common = std::ranges::mismatch(before, texts[seam].name).in1;
    return std::pair(std::count(before.begin(), common, '/'), std::max(seam - begin, end - seam));
  };
  size_t best = begin + margin;
  for (size_t seam = best + 1; seam <= end - margin; ++seam) {
    if (cost(seam) < cost(best)) best = seam;
  }
  return best;
}

class Gatherer {
 public:
  Gatherer(const Gathering& gathering, Reply& reply)
      : job_(gathering), reply_(reply), hits_(gathering.texts, "/", reply) {}

  void run() {
    take(0, reply_.size(), true);
    hits_.finish();
    const uint64_t cap = job_.caps.lines_per_file;
    for (Answer& answer : reply_) {
      auto& lines = std::get<Lines>(answer.value);
      if (cap > 0 && lines.items.size() >= cap)
        lines.through = std::min(lines.through, lines.items.back());
    }
  }

 private:
  void take(size_t begin, size_t end, bool everywhere) {
    Strings within = everywhere ? Strings() : paths_covering(job_.texts, begin, end);
    for (std::string& path : within) path.insert(0, job_.prefix);
    const bool too_many = job_.caps.files > 0 && end - begin > job_.caps.files;
    const bool can_split = job_.can_narrow && end - begin > 1;
    const bool unfit =
        too_many || join(within, "").size() > kMostPathBytes || likely_cut(begin, end);
    if (!can_split || !unfit) {
      const Page page = job_.search(within);
      const bool whole = add(page);
      if (whole) density_ = static_cast<double>(page.hits) / bytes_of(begin, end);
      if (!whole) room_ = std::max(room_, page.hits);
      if (whole && !too_many) return;
    }
    if (can_split) {
      const size_t seam = seam_between(job_.texts, begin, end);
      take(begin, seam, false);
      take(seam, end, false);
    } else if (job_.can_narrow && everywhere) {
      take(begin, end, false);  // retry on this case's files only: the index holds other cases' too
    } else {
      for (size_t i = begin; i < end; ++i) std::get<Lines>(reply_[i].value).through = 0;
    }
  }

  [[nodiscard]] double bytes_of(size_t begin, size_t end) const {
    size_t bytes = 1;
    for (size_t i = begin; i < end; ++i) bytes += job_.texts[i].content.size();
    return static_cast<double>(bytes);
  }

  // Predicts truncation from the last whole reply's hit density, to avoid a wasted request.
  [[nodiscard]] bool likely_cut(size_t begin, size_t end) const {
    return room_ > 0 && density_ * bytes_of(begin, end) > static_cast<double>(room_);
  }

  // Gives whether the page was whole.
  bool add(const Page& page) {
    for (const auto& [path, lines] : page.runs) {
      if (!path.starts_with(job_.prefix)) continue;
      const std::string_view file = std::string_view(path).substr(job_.prefix.size());
      for (const uint64_t line : lines) {
        if (line > 0) hits_.add(file, line);
      }
    }
    return !page.partial && !page.more.value_or(false) &&
           (job_.caps.hits == 0 || page.hits < job_.caps.hits);
  }

  const Gathering& job_;
  Reply& reply_;
  Hits hits_;
  size_t room_ = 0;     // the most hits in a reply that was cut short
  double density_ = 0;  // hits for each byte, in the last whole reply
};

}  // namespace

void gather(const Gathering& gathering, Reply& reply) { Gatherer(gathering, reply).run(); }

Strings paths_covering(std::span<const Text> texts, size_t begin, size_t end) {
  const auto reaches_outside = [&](std::string_view folder) {
    return (begin > 0 && texts[begin - 1].name.starts_with(folder)) ||
           (end < texts.size() && texts[end].name.starts_with(folder));
  };
  Strings paths;
  for (const Text& text : texts.subspan(begin, end - begin)) {
    const std::string_view file = text.name;
    if (!paths.empty() && paths.back().ends_with('/') && file.starts_with(paths.back())) continue;
    size_t slash = file.find('/');
    while (slash != std::string_view::npos && reaches_outside(file.substr(0, slash + 1)))
      slash = file.find('/', slash + 1);
    paths.emplace_back(slash == std::string_view::npos ? file : file.substr(0, slash + 1));
  }
  return paths;
}

}  // namespace harness
