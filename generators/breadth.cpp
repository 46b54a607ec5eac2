#include "generators/breadth.hpp"

namespace harness {
namespace {

constexpr size_t kSampleWindow = 256;
constexpr size_t kSampleBytes = size_t{1} << 20U;
// A query is broad if it leaves more than this many lines, and more than one line in this many.
constexpr uint64_t kSelectiveLines = 1000;
// Limits and buffers fail only on the broadest queries, so those must still come up.
constexpr uint64_t kLongestOdds = 32;

std::string ascii_lowered(std::string text) {
  for (char& byte : text) byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte;
  return text;
}

}  // namespace

Breadth::Breadth(const Corpus& corpus) {
  size_t bytes = 0;
  for (const Text& file : corpus.files) bytes += file.content.size();
  const size_t scale = 1 + bytes / kSampleBytes;
  size_t at = 0;
  for (const Text& file : corpus.files) {
    for (; at < file.content.size(); at += scale * kSampleWindow)
      sample_.append(file.content, at, kSampleWindow);
    at -= file.content.size();
  }
  sample_ = ascii_lowered(std::move(sample_));
  lines_ = static_cast<uint64_t>(std::ranges::count(sample_, '\n'));
  selective_ = std::max({uint64_t{1}, kSelectiveLines / scale, lines_ / kSelectiveLines});
}

bool Breadth::keeps(Dice& dice, const Node& pattern) const {
  const uint64_t lines = lines_left_by(pattern);
  return lines <= selective_ || dice.below(std::min(lines, kLongestOdds * selective_)) < selective_;
}

uint64_t Breadth::lines_left_by(const Node& pattern) const {
  if (pattern.is(Construct::kAlternation)) {
    uint64_t sum = 0;
    for (const Node& branch : pattern.children) sum += lines_left_by(branch);
    return std::min(sum, lines_);
  }
  if (pattern.is(Shape::kClass) || width(pattern).least == 0) return lines_;
  uint64_t least = lines_;
  std::string run;
  if (pattern.is(Shape::kCharacter)) append(run, pattern.value);
  for (const Node& item : pattern.children) {
    if (item.is(Shape::kCharacter)) {
      append(run, item.value);
      continue;
    }
    least = std::min({least, lines_with(run), lines_left_by(item)});
    run.clear();
  }
  return std::min(least, lines_with(run));
}

uint64_t Breadth::lines_with(const std::string& text) const {
  if (text.empty()) return lines_;
  const std::string needle = ascii_lowered(text);
  uint64_t count = 0;
  for (size_t at = 0; (at = sample_.find(needle, at)) != std::string::npos; ++count)
    at = sample_.find('\n', at + needle.size());
  return count;
}

Selector::Selector(std::span<const Corpus* const> corpora) {
  for (const Corpus* corpus : corpora) breadths_.try_emplace(corpus, *corpus);
}

Case Selector::select(Dice& dice, const std::function<Case()>& draw) const {
  Case first = draw();
  if (first.corpus == nullptr) return first;
  const Breadth& breadth = breadths_.at(first.corpus);
  if (breadth.keeps(dice, first.query.patterns.front())) return first;
  for (int tries = 0; tries < 256; ++tries) {
    Case other = draw();
    if (other.corpus == first.corpus &&
        other.query.flags.has("fixed") == first.query.flags.has("fixed") &&
        breadth.keeps(dice, other.query.patterns.front()))
      return other;
  }
  return first;
}

}  // namespace harness
