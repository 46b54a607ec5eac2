#include "generators/texts.hpp"

#include <array>
#include <utility>

#include "model/cost.hpp"
#include "model/pattern/charset.hpp"
#include "model/pattern/class_algebra.hpp"

namespace harness {
namespace {

using enum Construct;

// Characters to try in turn for a set that holds nothing of the alphabet.
constexpr std::u32string_view kSpares = U"a0 A-_\t\né€α日Ж\u0301٣\xa0+$²ǅʰ";
// Characters that one engine, flag or table puts in such a set and another does not.
std::u32string_view borderline(Construct set) {
  switch (positive(set)) {
    case kDigit: return U"٣５²½𝟗";
    case kWord: return U"_0éªα日٣²\u0301‿\u200d\u212a𐐀";
    case kSpace:
    case kHspace:
    case kVspace:
    case kLineBreak:
    case kNotNewline: return U"\t\n\v\f\r\x1c\x85\xa0\u180e\u2003\u2028\u3000\ufeff";
    case kDot:
    case kGrapheme: return U"\n\r\x85é\u2028\u0301\u200d😀";
    default: return kSpares;
  }
}

// One for each of Unicode's rules on where a grapheme cluster goes on: a mark, a spacing mark, a
// prepended sign, Hangul, joined emoji, and flags, which come in pairs.
constexpr std::array<std::u32string_view, 7> kClusters{U"e\u0301",
                                                       U"\u0915\u093f",
                                                       U"\u0600a",
                                                       U"\u1100\u1161\u11a8",
                                                       U"\U0001f469\u200d\U0001f469",
                                                       U"\U0001f1e9\U0001f1ea",
                                                       U"\U0001f1e9\U0001f1ea\U0001f1e9"};

// The sizes of vector registers, small counters and buffers.
constexpr std::array<uint32_t, 12> kBoundaries{8,   16,  16,  32,   32,   64,
                                               128, 256, 256, 1024, 1024, 4096};
constexpr std::array<uint32_t, 8> kBufferSizes{8192,  24576, 32768,  65536,
                                               65536, 98304, 131072, 262144};
constexpr std::string_view kFillerLine = "~~~~~~~~~~~~~~~\n";
constexpr size_t kLongestWitness = 20000;
constexpr size_t kLongestExplosive = 12;

class TextMaker {
 public:
  TextMaker(Dice& dice, const DialectPair& dialects, const Query& query, const Alphabet& alphabet)
      : dice_(dice),
        dialects_(dialects),
        query_(query),
        alphabet_(alphabet),
        folding_(dialects.on(query, "ignore-case")),
        extended_(dialects.on(query, "extended")) {}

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
      pump_ = std::min(length, 4100U);
      witness(out);
      pump_ = 0;
      if (!explosive) noise(out, dice_.below(2));
      return;
    }
    // Pad a long text with `~`: a run of the pattern's own characters could take quadratic time.
    const char32_t filler = length > 300 ? '~' : dice_.pick(alphabet_.text);
    const bool mixed = length < 100 && dice_.one_in(3);
    const bool after = dice_.one_in(4);
    if (after) witness(out);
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
      case 0: return witness(out);
      case 1:
        noise(out, dice_.between(1, 2));
        witness(out);
        return noise(out, dice_.below(2));
      case 2: witness(out); return noise(out, dice_.between(1, 2));
      case 3:
        // A false start that runs into a true one, as "aab" for `ab`.
        witness(out);
        drop_last(out, dice_.below(alphabet_.words.empty() ? 3 : 6));
        return witness(out);
      case 4: return near_miss(out);
      case 5: return witness_but_for_one_node(out);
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
    witness(out);
    const size_t at = boundary_at(out, dice_.between(start, out.size()));
    const size_t size = at == out.size() ? 0 : boundary_at(out, at + 1) - at;
    const uint32_t kind = dice_.below(4);
    std::string added = kind == 0 ? out.substr(at, size) : "";
    if (kind > 1) noise(added, 1);
    out.replace(at, kind % 2 == 1 ? size : 0, added);
  }

  // A text that fits the pattern, except that one node gets something that it just fails to match.
  // An edit at a random place seldom draws the very character that a flag or a range decides on.
  void witness_but_for_one_node(std::string& out) {
    if (steps_ == 0) return near_miss(out);
    wrong_step_ = 1 + dice_.below(steps_);
    std::string text;
    fresh_witness(text);
    wrong_step_ = 0;
    out += text;
  }

  // Counts a node that could be given the wrong text, and says whether this one is.
  bool goes_wrong() { return ++steps_ == wrong_step_; }

  void write_other(char32_t character, std::string& out) {
    char32_t other = other_case(dice_, *dialects_.unicode, character, alphabet_.wide);
    if (other == character || dice_.one_in(3)) other = beside(character, dice_.one_in(2));
    alphabet_.write(out, other);
  }

  // The next or the previous code point, if both sides can be given it.
  [[nodiscard]] char32_t beside(char32_t character, bool above) const {
    const char32_t next = above ? character + 1 : character - 1;
    const bool fits = character > 0 && next <= (alphabet_.wide ? 0x10ffff : 0xff) &&
                      (next < 0x80 || category(next)[0] != 'C') &&
                      !dialects_.unicode->newer_than(next, dialects_.unicode_limit);
    return fits ? next : character;
  }

  void non_member(const Node& set, std::string& out) {
    if (set.is(kClass) && !set.children.empty() && dice_.one_in(2)) {
      const Node& part = dice_.pick(set.children);
      if (part.is(Shape::kCharacter)) return write_other(part.value, out);
      const bool above = dice_.one_in(2);
      if (part.is(kRange))
        return alphabet_.write(out, beside(part.children[above ? 1 : 0].value, above));
    }
    // What a negated class names, in either case, is the likeliest to be let through.
    if (set.is(kNotClass) && !set.children.empty()) {
      const bool folding = std::exchange(folding_, true);
      emit(dice_.pick(set.children), out);
      folding_ = folding;
      return;
    }
    const std::u32string_view choices =
        dice_.one_in(2) ? borderline(set.construct) : alphabet_.text;
    if (!write_first(choices, set, false, out)) write_first(kSpares, set, false, out);
  }

  // From a random place among the choices, writes the first that is in the set, or that is not.
  bool write_first(std::u32string_view choices, const Node& set, bool inside, std::string& out) {
    for (size_t i = 0, first = dice_.below(choices.size()); i < choices.size(); ++i) {
      const char32_t character = choices[(first + i) % choices.size()];
      const bool fits = alphabet_.wide || character <= 0xff || is_stray(character);
      if (!fits || contains(set, character) != inside) continue;
      alphabet_.write(out, character);
      return true;
    }
    return false;
  }

  void write_at_anchor(Construct anchor, std::string& out) {
    constexpr std::array<std::string_view, 5> kLineEnds{"\n", "\n", "\n", "\r\n", "\r"};
    if (!is_word_anchor(anchor)) return void(out += dice_.pick(kLineEnds));
    const char32_t character = dice_.one_in(2) ? U' ' : dice_.pick(borderline(kWord));
    alphabet_.write(out, alphabet_.wide || character <= 0xff ? character : U'_');
  }

  // Appends a text that should match. Walking the pattern is slow, so each is usually used twice.
  void witness(std::string& out) {
    if (std::exchange(stale_, !stale_) || pump_ > 0) {
      last_witness_.clear();
      fresh_witness(last_witness_);
    }
    out += last_witness_;
    stale_ = stale_ || last_witness_.size() > 64;
  }

  void fresh_witness(std::string& out) {
    root_ = &dice_.pick(query_.patterns);
    calls_ = 3;
    steps_ = 0;
    captured_.fill({});
    emit(*root_, out);
  }

  void member(const Node& set, std::string& out) {
    // What an operand holds may be just what the operation must leave out.
    const bool by_part = set.is(kClass) || set.is(kNestedClass) || set.is(kClassString) ||
                         (is_class_algebra(set.construct) && dice_.one_in(2));
    if (by_part && !set.children.empty()) {
      const Node& part = dice_.pick(set.children);
      const bool several = part.is(kSequence) && !part.empty() && !set.is(kClassString);
      return emit(several ? dice_.pick(part.children) : part, out);
    }
    if ((set.is(kGrapheme) || set.is(kLineBreak)) && dice_.one_in(3)) {
      const bool cluster = set.is(kGrapheme) && alphabet_.wide && !dice_.one_in(8);
      return void(out += cluster ? encode(dice_.pick(kClusters)) : "\r\n");
    }
    if (dice_.one_in(5)) {
      const char32_t character = dice_.pick(borderline(set.construct));
      if (alphabet_.wide || character <= 0xff) return alphabet_.write(out, character);
    }
    if (write_first(alphabet_.text, set, true, out)) return;
    for (const char32_t character : kSpares) {
      if ((alphabet_.wide || character < 0x80) && contains(set, character))
        return alphabet_.write(out, character);
    }
  }

  void repetition(const Node& node, const Node& body, std::string& out) {
    uint32_t count =
        node.value + (node.limit - node.value > 3 && node.limit != kUnbounded && dice_.one_in(2)
                          ? node.limit - node.value
                          : dice_.below(3));
    if (node.limit == kUnbounded && pump_ > 0) count = std::exchange(pump_, 0);
    if (count > node.limit && !dice_.one_in(4)) count = node.limit;
    if ((node.value > 0 || node.limit != kUnbounded) && goes_wrong())
      count = node.value > 0 && (node.limit == kUnbounded || dice_.one_in(2)) ? node.value - 1
                                                                              : node.limit + 1;
    for (count = std::min(count, 5000U); count > 0 && out.size() < kLongestWitness; --count)
      emit(body, out);
  }

  std::string recased(std::string_view text) {
    std::string out;
    for (const char32_t character : decode(text)) {
      const bool known = character < 0x80 || (alphabet_.wide && !is_stray(character));
      append(out,
             known ? other_case(dice_, *dialects_.unicode, character, alphabet_.wide) : character);
    }
    return out;
  }

  [[nodiscard]] bool is_skipped(const Node& node) const {
    return extended_ && node.is(kLiteral) && holds(" \t\n", node.value);
  }

  void sequence(std::span<const Node> items, std::string& out) {
    for (size_t i = 0; i < items.size(); ++i) {
      if (extended_ && items[i].is(kLiteral) && items[i].value == '#') {
        while (i < items.size() && items[i] != literal('\n')) ++i;
      } else if (extended_ && i + 1 < items.size() && items[i + 1].is(Shape::kRepeat) &&
                 is_skipped(items[i + 1].body())) {
        repetition(items[i + 1], items[i], out);  // as in `a +`
        ++i;
      } else {
        emit(items[i], out);
      }
    }
  }

  void note_flags(const Node& node) {
    if (!node.sets_flags()) return;
    folding_ = true;
    extended_ |= node.text.find('x') < node.text.find('-');
  }

  void reference(const Node& node, std::string& out) {
    const Node* group = node.is(kRecursion) ? root_ : target(*root_, node);
    if (group == nullptr) return;
    if (!node.calls()) {
      const auto [start, size] = captured_[group->value % captured_.size()];
      if (start > out.size() || out.size() >= kLongestWitness) return;
      const std::string copy = out.substr(start, size);
      out += goes_wrong() || (folding_ && dice_.one_in(2)) ? recased(copy) : copy;
    } else if (calls_ > 0) {
      --calls_;
      emit(*group, out);
    }
  }

  void emit(const Node& node, std::string& out) {
    switch (node.shape()) {
      case Shape::kList:
        if (node.is(kAlternation)) return emit(dice_.pick(node.children), out);
        return sequence(node.children, out);
      case Shape::kCharacter:
        // A blank that is rightly skipped must not be matched either.
        if (is_skipped(node)) return goes_wrong() ? alphabet_.write(out, node.value) : void();
        if (goes_wrong()) return write_other(node.value, out);
        return alphabet_.write(
            out, folding_ && dice_.one_in(2)
                     ? other_case(dice_, *dialects_.unicode, node.value, alphabet_.wide)
                     : node.value);
      case Shape::kMember:
        if (!node.is(kRange)) return member(node, out);
        return alphabet_.write(out, inside(node.children[0].value, node.children[1].value));
      case Shape::kSet:
      case Shape::kClass: return goes_wrong() ? non_member(node, out) : member(node, out);
      case Shape::kRepeat: return repetition(node, node.body(), out);
      case Shape::kReference: return reference(node, out);
      case Shape::kRaw:
        if (dice_.one_in(2))
          out += dice_.one_in(2)
                     ? node.text
                     : node.text.substr(node.text.size() > 1 && node.text[0] == '\\' ? 1 : 0);
        return;
      case Shape::kAssertion:
        if (goes_wrong()) write_at_anchor(node.construct, out);
        return;
      case Shape::kDirective: return note_flags(node);
      case Shape::kLook:
        // What a lookaround looks at may or may not also be what its neighbours consume.
        if (dice_.one_in(2)) emit(node.body(), out);
        return;
      case Shape::kGroup:
      case Shape::kCondition: {
        note_flags(node);
        const size_t start = out.size();
        emit(node.body(), out);
        if (node.captures()) captured_[node.value % captured_.size()] = {start, out.size() - start};
      }
    }
  }

  char32_t inside(char32_t first, char32_t last) {
    if (first >= last || dice_.one_in(2)) return dice_.one_in(2) ? first : last;
    const char32_t drawn = dice_.between(first, last);
    return category(drawn) == "Cs" ? first : drawn;
  }

  Dice& dice_;
  const DialectPair& dialects_;
  const Query& query_;
  const Alphabet& alphabet_;
  bool folding_;
  bool extended_;
  const Node* root_ = nullptr;
  uint32_t pump_ = 0;  // the count for the next endless repeat
  int calls_ = 0;
  uint32_t steps_ = 0;  // in the last witness, the nodes that could have been given the wrong text
  uint32_t wrong_step_ = 0;  // which of those is to be, from 1
  std::string last_witness_;
  bool stale_ = true;
  std::optional<bool> exponential_;
  std::array<std::pair<size_t, size_t>, 4> captured_{};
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
