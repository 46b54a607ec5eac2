#include "generators/witnesses.hpp"

#include "model/pattern/charset.hpp"
#include "model/pattern/class_algebra.hpp"

namespace harness {
namespace {

using enum Construct;

constexpr size_t kLongestWitness = 20000;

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

}  // namespace

// Walking the pattern is slow, so each witness is usually used twice.
void WitnessMaker::write(std::string& out) {
  if (std::exchange(stale_, !stale_) || pump_ > 0) {
    last_witness_.clear();
    fresh_witness(last_witness_);
  }
  out += last_witness_;
  stale_ = stale_ || last_witness_.size() > 64;
}

void WitnessMaker::write_long(std::string& out, uint32_t count) {
  pump_ = count;
  write(out);
  pump_ = 0;
}

// An edit at a random place seldom draws the very character that a flag or a range decides on.
bool WitnessMaker::write_but_for_one_node(std::string& out) {
  if (steps_ == 0) return false;
  wrong_step_ = 1 + dice_.below(steps_);
  std::string text;
  fresh_witness(text);
  wrong_step_ = 0;
  out += text;
  return true;
}

// Counts a node that could be given the wrong text, and says whether this one is.
bool WitnessMaker::goes_wrong() { return ++steps_ == wrong_step_; }

void WitnessMaker::write_other(char32_t character, std::string& out) {
  char32_t other = other_case(dice_, *dialects_.unicode, character, alphabet_.wide);
  if (other == character || dice_.one_in(3)) other = beside(character, dice_.one_in(2));
  alphabet_.write(out, other);
}

// The next or the previous code point, if both sides can be given it.
char32_t WitnessMaker::beside(char32_t character, bool above) const {
  const char32_t next = above ? character + 1 : character - 1;
  const bool fits = character > 0 && next <= (alphabet_.wide ? 0x10ffff : 0xff) &&
                    (next < 0x80 || category(next)[0] != 'C') &&
                    !dialects_.unicode->newer_than(next, dialects_.unicode_limit);
  return fits ? next : character;
}

void WitnessMaker::non_member(const Node& set, std::string& out) {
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
  const std::u32string_view choices = dice_.one_in(2) ? borderline(set.construct) : alphabet_.text;
  if (!write_first(choices, set, false, out)) write_first(kSpares, set, false, out);
}

// From a random place among the choices, writes the first that is in the set, or that is not.
bool WitnessMaker::write_first(std::u32string_view choices, const Node& set, bool inside,
                               std::string& out) {
  for (size_t i = 0, first = dice_.below(choices.size()); i < choices.size(); ++i) {
    const char32_t character = choices[(first + i) % choices.size()];
    const bool fits = alphabet_.wide || character <= 0xff || is_stray(character);
    if (!fits || contains(set, character) != inside) continue;
    alphabet_.write(out, character);
    return true;
  }
  return false;
}

void WitnessMaker::write_at_anchor(Construct anchor, std::string& out) {
  constexpr std::array<std::string_view, 5> kLineEnds{"\n", "\n", "\n", "\r\n", "\r"};
  if (!is_word_anchor(anchor)) return void(out += dice_.pick(kLineEnds));
  const char32_t character = dice_.one_in(2) ? U' ' : dice_.pick(borderline(kWord));
  alphabet_.write(out, alphabet_.wide || character <= 0xff ? character : U'_');
}

void WitnessMaker::fresh_witness(std::string& out) {
  root_ = &dice_.pick(query_.patterns);
  calls_ = 3;
  steps_ = 0;
  captured_.fill({});
  emit(*root_, out);
}

void WitnessMaker::member(const Node& set, std::string& out) {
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

void WitnessMaker::repetition(const Node& node, const Node& body, std::string& out) {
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

std::string WitnessMaker::recased(std::string_view text) {
  std::string out;
  for (const char32_t character : decode(text)) {
    const bool known = character < 0x80 || (alphabet_.wide && !is_stray(character));
    append(out,
           known ? other_case(dice_, *dialects_.unicode, character, alphabet_.wide) : character);
  }
  return out;
}

bool WitnessMaker::is_skipped(const Node& node) const {
  return extended_ && node.is(kLiteral) && holds(" \t\n", node.value);
}

void WitnessMaker::sequence(std::span<const Node> items, std::string& out) {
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

void WitnessMaker::note_flags(const Node& node) {
  if (!node.sets_flags()) return;
  folding_ = true;
  extended_ |= node.text.find('x') < node.text.find('-');
}

void WitnessMaker::reference(const Node& node, std::string& out) {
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

void WitnessMaker::emit(const Node& node, std::string& out) {
  switch (node.shape()) {
    case Shape::kList:
      if (node.is(kAlternation)) return emit(dice_.pick(node.children), out);
      return sequence(node.children, out);
    case Shape::kCharacter:
      // A blank that is rightly skipped must not be matched either.
      if (is_skipped(node)) return goes_wrong() ? alphabet_.write(out, node.value) : void();
      if (goes_wrong()) return write_other(node.value, out);
      return alphabet_.write(out,
                             folding_ && dice_.one_in(2)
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

char32_t WitnessMaker::inside(char32_t first, char32_t last) {
  if (first >= last || dice_.one_in(2)) return dice_.one_in(2) ? first : last;
  const char32_t drawn = dice_.between(first, last);
  return category(drawn) == "Cs" ? first : drawn;
}

}  // namespace harness
