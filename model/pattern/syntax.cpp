#include "model/pattern/syntax.hpp"

#include <charconv>
#include <utility>

#include "model/pattern/respell.hpp"

namespace harness {
namespace {

constexpr std::array<std::pair<std::string_view, Slot>, 17> kSlots{{{"%d", Slot::kNumber},
                                                                    {"%s", Slot::kName},
                                                                    {"%g", Slot::kCategory},
                                                                    {"%1g", Slot::kInitial},
                                                                    {"%f", Slot::kFlags},
                                                                    {"%t", Slot::kNote},
                                                                    {"%c", Slot::kCharacter},
                                                                    {"%p", Slot::kEscapable},
                                                                    {"%e", Slot::kEscapeLetter},
                                                                    {"%^", Slot::kControl},
                                                                    {"%x", Slot::kHex},
                                                                    {"%a", Slot::kHexAscii},
                                                                    {"%2x", Slot::kHex2},
                                                                    {"%4x", Slot::kHex4},
                                                                    {"%8x", Slot::kHex8},
                                                                    {"%o", Slot::kOctal},
                                                                    {"%3o", Slot::kOctal3}}};

constexpr std::string_view kEscapeLetters = "ntrf";
constexpr std::string_view kEscaped = "\n\t\r\f";
constexpr std::string_view kNameCharacters =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_&";

struct NumberFormat {
  int base;
  size_t digits;  // 0 for as many as it takes
  uint32_t most;
};

std::optional<NumberFormat> number_format(Slot slot) {
  constexpr uint32_t kLast = kFirstStray - 1;
  switch (slot) {
    case Slot::kNumber: return {{10, 0, 65535}};
    case Slot::kHex: return {{16, 0, kLast}};
    case Slot::kHexAscii: return {{16, 2, 0x7f}};
    case Slot::kHex2: return {{16, 2, 0xff}};
    case Slot::kHex4: return {{16, 4, 0xffff}};
    case Slot::kHex8: return {{16, 8, kLast}};
    case Slot::kOctal: return {{8, 0, kLast}};
    case Slot::kOctal3: return {{8, 3, 0x7f}};
    default: return std::nullopt;
  }
}

bool write_number(uint32_t value, const NumberFormat& format, std::string& out) {
  const bool surrogate = format.base != 10 && value >= 0xd800 && value <= 0xdfff;
  if (value > format.most || surrogate) return false;
  std::array<char, 12> buffer{};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), value, format.base).ptr;
  const auto size = static_cast<size_t>(end - buffer.data());
  out.append(std::max(format.digits, size) - size, '0').append(buffer.data(), size);
  return true;
}

bool write_flags(const Syntax& syntax, std::string_view letters, std::string& out) {
  for (const char letter : letters) {
    const auto found = syntax.inline_flags.find({letter});
    if (letter != '-' && found == syntax.inline_flags.end()) return false;
    out += letter == '-' ? "-" : found->second;
  }
  return !letters.empty();
}

size_t read_flags(const Syntax& syntax, std::string_view text, std::string& letters) {
  for (const char letter : text) {
    const auto found = std::ranges::find_if(syntax.inline_flags, [&](const auto& entry) {
      return entry.second == std::string_view(&letter, 1);
    });
    if (letter != '-' && found == syntax.inline_flags.end()) break;
    letters += letter == '-' ? "-" : found->first;
  }
  return letters.size();
}

bool write_slot(const Syntax& syntax, Slot slot, const Node& node, bool in_class,
                std::string& out) {
  if (const auto format = number_format(slot)) {
    return (slot != Slot::kNumber || node.value > 0) && write_number(node.value, *format, out);
  }
  switch (slot) {
    case Slot::kName:
      out += node.text;
      // A digit would start a group's number, not its name.
      return !node.text.empty() && !is_digit(static_cast<unsigned char>(node.text[0]));
    case Slot::kNote: out += node.text; return true;
    case Slot::kInitial:
    case Slot::kCategory:
      out += node.text;
      return has(kCategories, node.text) && (slot == Slot::kCategory || node.text.size() == 1);
    case Slot::kFlags: return write_flags(syntax, node.text, out);
    case Slot::kCharacter: append(out, node.value); return true;
    case Slot::kEscapable:
      append(out, node.value);
      return holds(syntax.escapable, node.value) &&
             !holds(in_class ? syntax.class_special : syntax.special, node.value);
    case Slot::kEscapeLetter:
      if (!holds(kEscaped, node.value)) return false;
      out += kEscapeLetters[kEscaped.find(static_cast<char>(node.value))];
      return true;
    case Slot::kControl: append(out, node.value + '@'); return node.value >= 1 && node.value <= 26;
    default: return true;
  }
}

// A verb or a property may have an argument, as in `(*MARK:m)` and `\p{sc:Greek}`. A verb is in
// capitals, which tells it from a group such as `(*atomic:a)`.
size_t name_size(const Node& node, std::string_view text) {
  const size_t size = std::min(text.find_first_not_of(kNameCharacters), text.size());
  const bool takes_argument = positive(node.construct) == Construct::kProperty ||
                              (node.is(Construct::kVerb) && text[0] >= 'A' && text[0] <= 'Z');
  if (!takes_argument || !text.substr(size).starts_with(':')) return size;
  return text.find_first_not_of(kNameCharacters, size + 1);
}

// This may accept too much: the parser keeps a token only if writing it gives the same bytes.
size_t read_slot(const Syntax& syntax, Slot slot, std::string_view text, Node& node) {
  if (const auto format = number_format(slot)) {
    text = text.substr(0, format->digits > 0 ? format->digits : text.size());
    const char* end = std::from_chars(text.begin(), text.end(), node.value, format->base).ptr;
    return static_cast<size_t>(end - text.data());
  }
  if (slot == Slot::kNone || text.empty()) return 0;
  switch (slot) {
    case Slot::kName:
    case Slot::kCategory: node.text = text.substr(0, name_size(node, text)); break;
    case Slot::kInitial: node.text = text.substr(0, 1); break;
    case Slot::kNote: node.text = text.substr(0, text.find(')')); break;
    case Slot::kFlags: return read_flags(syntax, text, node.text);
    default: {
      const size_t size = text.size();
      node.value = take_character(text);
      if (slot == Slot::kControl) node.value ^= '@';
      if (slot == Slot::kEscapeLetter && holds(kEscapeLetters, node.value)) {
        node.value = static_cast<unsigned char>(
            kEscaped[kEscapeLetters.find(static_cast<char>(node.value))]);
      }
      return size - text.size();
    }
  }
  return node.text.size();
}

}  // namespace

std::optional<Spelling> Spelling::from(std::string_view text) {
  Spelling spelling;
  while (!text.empty()) {
    std::string& part = spelling.slot == Slot::kNone ? spelling.prefix : spelling.suffix;
    if (text[0] != '%' || text.starts_with("%%")) {
      part += text[0];
      text.remove_prefix(text[0] == '%' ? 2 : 1);
      continue;
    }
    const auto* slot = std::ranges::find_if(
        kSlots, [&](const auto& entry) { return text.starts_with(entry.first); });
    if (slot == kSlots.end() || spelling.slot != Slot::kNone) return std::nullopt;
    spelling.slot = slot->second;
    text.remove_prefix(slot->first.size());
  }
  return spelling;
}

std::string template_of(const Spelling& spelling) {
  const auto doubled = [](const std::string& text) { return with_all_replaced(text, "%", "%%"); };
  const auto* slot = std::ranges::find_if(
      kSlots, [&](const auto& entry) { return entry.second == spelling.slot; });
  return doubled(spelling.prefix) + std::string(slot == kSlots.end() ? "" : slot->first) +
         doubled(spelling.suffix);
}

std::optional<std::string> respell(const std::string& pattern, const Syntax& from,
                                   const Syntax& to) {
  Node tree = parse(pattern, from);
  if (any_node(tree, [&](const Node& node) {
        return node.is(Construct::kRaw) || !to.can_write(node, false);
      }))
    return std::nullopt;
  // A count keeps its form. For the rest, a dialect's first spelling is its usual one.
  walk(tree, [](Node& node) { node.spelling = node.is(Shape::kRepeat) ? node.spelling : 0; });
  return print(tree, to);
}

bool Syntax::has(Construct construct) const {
  using enum Construct;
  if (construct == kOwnAtom || construct == kOwnGroup) {
    return std::ranges::any_of(
        own, [&](const auto& entry) { return entry.second.group == (construct == kOwnGroup); });
  }
  return construct == kSequence || construct == kLiteral || !of(construct).empty();
}

bool Syntax::write(const Spelling& spelling, const Node& node, bool in_class,
                   std::string& out) const {
  const size_t before = out.size();
  out += spelling.prefix;
  if (spelling.slot == Slot::kNone) return true;
  const bool written = write_slot(*this, spelling.slot, node, in_class, out);
  out += spelling.suffix;
  if (!written) out.resize(before);
  return written;
}

bool Syntax::can_write(const Node& node, bool in_class) const {
  using enum Construct;
  if (node.is(kSequence) || node.is(kLiteral)) return true;
  if (node.is(kOwnAtom) || node.is(kOwnGroup)) return own.contains(node.text);
  std::string scratch;
  return std::ranges::any_of(of(node.construct), [&](const Spelling& spelling) {
    return write(spelling, node, in_class, scratch);
  });
}

size_t Syntax::read(const Spelling& spelling, std::string_view text, Node& node) const {
  if (!text.starts_with(spelling.prefix)) return 0;
  size_t size = spelling.prefix.size();
  size += read_slot(*this, spelling.slot, text.substr(size), node);
  return text.substr(size).starts_with(spelling.suffix) ? size + spelling.suffix.size() : 0;
}

}  // namespace harness
