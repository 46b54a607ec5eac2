#include "generators/texts.hpp"

#include <array>

#include "generators/witnesses.hpp"
#include "model/cost.hpp"

namespace harness {
namespace {

// The sizes of vector registers, small counters and buffers.
constexpr std::array<uint32_t, 12> kBoundaries{8,   16,  16,  32,   32,   64,
                                               128, 256, 256, 1024, 1024, 4096};
constexpr std::array<uint32_t, 8> kBufferSizes{8192,  24576, 32768,  65536,
                                               65536, 98304, 131072, 262144};
constexpr std::string_view kFillerLine = "~~~~~~~~~~~~~~~\n";
constexpr size_t kLongestExplosive = 12;

class TextMaker {
 public:
  TextMaker(Dice& dice, const DialectPair& dialects, const Query& query, const Alphabet& alphabet)
      : dice_(dice),
        dialects_(dialects),
        query_(query),
        alphabet_(alphabet),
        witnesses_(dice, dialects, query, alphabet) {}

  void subject(std::string& out, size_t number) {
    free_subject(out, number);
    // Failing on a longer text would take a backtracking engine seconds, which is by design. A
    // witness is left whole, since it matches at the first try.
    if (out.size() > kLongestExplosive && number % kSubjectsPerCase != 0 && exponential())
      out.resize(boundary_at(out, kLongestExplosive));
  }

  // Puts the match, or one repeat within it, across a size boundary.
  void long_subject(std::string& out) {
    const uint32_t size =
        dialects_.search() && dice_.one_in(6) ? dice_.pick(kBufferSizes) : dice_.pick(kBoundaries);
    const uint32_t length = size + dice_.below(6) - 3;
    // Text that fails late would make a backtracking engine take years, which is by design. So a
    // pattern that can explode gets only a long witness, which it matches at the first try.
    const bool explosive = std::ranges::any_of(query_.patterns, may_explode);
    if (explosive || dice_.one_in(2)) {
      witnesses_.write_long(out, std::min(length, 4100U));
      if (!explosive) noise(out, dice_.below(2));
      return;
    }
    // Pad a long text with `~`: a run of the pattern's own characters could take quadratic time.
    const char32_t filler = length > 300 ? '~' : dice_.pick(alphabet_.text);
    const bool mixed = length < 100 && dice_.one_in(3);
    const bool after = dice_.one_in(4);
    if (after) witnesses_.write(out);
    for (const size_t end = out.size() + length; out.size() < end;)
      alphabet_.write(out, mixed ? dice_.pick(alphabet_.text) : filler);
    if (!after) near_miss(out);
  }

  void file(std::string& out, uint32_t lines, bool long_line) {
    const bool crlf = dice_.one_in(10);
    if (dice_.one_in(16)) out = kByteOrderMark;
    std::string line;
    for (uint32_t i = 0; i < lines; ++i) {
      line.clear();
      if (long_line && i == lines / 2) {
        long_subject(line);
      } else {
        subject(line, dice_.below(kSubjectsPerCase));
      }
      // A NUL makes a file binary, which each tool treats in its own way.
      std::ranges::replace(line, '\0', ' ');
      out += line;
      if (i + 1 < lines || !dice_.one_in(5)) out += crlf ? "\r\n" : "\n";
    }
  }

  // Puts filler lines before a file's own, so that the edge of a read buffer falls among those.
  void push_to_buffer_edge(std::string& content) {
    if (exponential()) return;
    const size_t start = content.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
    const size_t edge = dice_.pick(kBufferSizes);
    const size_t size = edge - dice_.below(std::min<size_t>(content.size(), 256) + 1);
    std::string filler(kFillerLine.substr(kFillerLine.size() - size % kFillerLine.size()));
    while (filler.size() < size) filler += kFillerLine;
    content.insert(start, filler);
  }

 private:
  void free_subject(std::string& out, size_t number) {
    switch (number % kSubjectsPerCase) {
      case 0: return witnesses_.write(out);
      case 1:
        noise(out, dice_.between(1, 2));
        witnesses_.write(out);
        return noise(out, dice_.below(2));
      case 2: witnesses_.write(out); return noise(out, dice_.between(1, 2));
      case 3:
        // A false start that runs into a true one, as "aab" for `ab`.
        witnesses_.write(out);
        drop_last(out, dice_.below(alphabet_.words.empty() ? 3 : 6));
        return witnesses_.write(out);
      case 4: return near_miss(out);
      case 5: return witnesses_.write_but_for_one_node(out) ? void() : near_miss(out);
      case 6: return noise(out, dice_.below(3));
      default: return noise(out, dice_.between(2, 6));
    }
  }

  void noise(std::string& out, uint32_t length) {
    if (length > 0 && !alphabet_.words.empty() && dice_.one_in(3)) {
      for (const char32_t character : dice_.pick(alphabet_.words)) alphabet_.write(out, character);
      --length;
    }
    for (; length > 0; --length) {
      alphabet_.write(out, dice_.pick(alphabet_.text));
      if (out.back() == '\r' && dice_.one_in(2)) out += '\n';
    }
  }

  bool exponential() {
    if (!exponential_) exponential_ = std::ranges::any_of(query_.patterns, is_exponential);
    return *exponential_;
  }

  [[nodiscard]] size_t boundary_at(const std::string& text, size_t at) const {
    while (alphabet_.wide && at < text.size() && is_continuation(text[at])) ++at;
    return at;
  }

  void drop_last(std::string& out, uint32_t count) const {
    for (; count > 0 && !out.empty(); --count) {
      while (alphabet_.wide && out.size() > 1 && is_continuation(out.back())) out.pop_back();
      out.pop_back();
    }
  }

  void near_miss(std::string& out) {
    const size_t start = out.size();
    witnesses_.write(out);
    const size_t at = boundary_at(out, dice_.between(start, out.size()));
    const size_t size = at == out.size() ? 0 : boundary_at(out, at + 1) - at;
    const uint32_t kind = dice_.below(4);
    std::string added = kind == 0 ? out.substr(at, size) : "";
    if (kind > 1) noise(added, 1);
    out.replace(at, kind % 2 == 1 ? size : 0, added);
  }

  Dice& dice_;
  const DialectPair& dialects_;
  const Query& query_;
  const Alphabet& alphabet_;
  WitnessMaker witnesses_;
  std::optional<bool> exponential_;
};

}  // namespace

std::vector<Text> make_texts(Dice& dice, const DialectPair& dialects, const Query& query,
                             const Alphabet& alphabet) {
  TextMaker maker(dice, dialects, query, alphabet);
  if (dialects.search()) {
    // Starting a search tool costs far more than searching a line, so each case has many lines.
    std::vector<Text> files{
        {"", std::string(kPlainFileName)}, {"", "b.txt"}, {"", "c.txt"}, {"", "d.txt"}};
    maker.file(files[0].content, 1, false);
    maker.file(files[1].content, dice.below(4), false);
    // Any other operation is judged on the whole file, so one doubtful line leaves it all in doubt.
    maker.file(files[2].content, query.operation == &kFirstMatch ? 40 : 12, false);
    const uint32_t size = dice.below(12);
    maker.file(files[3].content, 5, size < 4);
    if (size == 4) maker.push_to_buffer_edge(files[3].content);
    return files;
  }
  std::vector<Text> subjects(kSubjectsPerCase);
  for (size_t i = 0; i < subjects.size(); ++i) {
    // Literal searches scan in blocks that a short text never fills, so words get more long texts.
    if (i + 1 == subjects.size() && dice.one_in(alphabet.words.empty() ? 48 : 8)) {
      maker.long_subject(subjects[i].content);
    } else {
      maker.subject(subjects[i].content, i);
    }
    if (query.flags.has(kSurrogatesFlag))
      subjects[i].content = with_pairs_joined(subjects[i].content);
  }
  return subjects;
}

}  // namespace harness
