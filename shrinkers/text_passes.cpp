#include <ranges>
#include <utility>

#include "shrinkers/edits.hpp"
#include "shrinkers/order.hpp"

namespace harness {
namespace {

using namespace std::string_view_literals;

constexpr size_t kTextsPerCandidate = 16;

bool offer_texts(const Case& single, std::vector<Text> texts, const Offer& offer) {
  for (size_t first = 0; first < texts.size(); first += kTextsPerCandidate) {
    const auto begin = std::make_move_iterator(texts.begin() + static_cast<ptrdiff_t>(first));
    const auto count = static_cast<ptrdiff_t>(std::min(kTextsPerCandidate, texts.size() - first));
    if (offer({single.query, {begin, begin + count}})) return true;
  }
  return false;
}

// Deletes runs of the pieces that `bounds` marks out, halving their length each round. In a long
// text only some of the short runs are tried, evenly spread.
bool delete_runs(const Case& single, const Body& body, const std::vector<size_t>& bounds,
                 const Offer& offer) {
  const size_t pieces = bounds.size() - 1;
  std::vector<Text> texts;
  for (size_t run = pieces / 2; run > 0; run /= 2) {
    const size_t step = pieces <= 64 ? (run > 2 ? run : 1) : std::max(run, (pieces - run) / 7);
    for (size_t first = 0; first + run <= pieces; first += step) {
      texts.push_back(body.with(std::u32string(body.characters())
                                    .erase(bounds[first], bounds[first + run] - bounds[first])));
    }
    texts.push_back(body.with(body.characters().substr(0, bounds[pieces - run])));
    if (texts.size() >= kTextsPerCandidate && offer_texts(single, std::exchange(texts, {}), offer))
      return true;
  }
  return offer_texts(single, std::move(texts), offer);
}

// Lower-case ASCII letters become a, b, c... in order of appearance, and their capitals follow.
Renaming alphabetical(std::u32string_view alphabet) {
  Renaming renaming;
  char32_t next = 'a';
  for (const char32_t character : alphabet) {
    const char32_t lower = character | 0x20U;
    if (lower < 'a' || lower > 'z' || renaming.contains(lower)) continue;
    renaming[lower] = next;
    renaming[lower ^ 0x20U] = next++ ^ 0x20U;
  }
  return renaming;
}

bool fits(char32_t character, bool wide) { return wide || character < 0x80 || is_stray(character); }

}  // namespace

bool keep_differing_line(const DifferingCase& current, const DialectPair& /*dialects*/,
                         const Offer& offer) {
  const auto lines = lines_of(current.single.text().content);
  const size_t number = std::min(current.difference.line, lines.size());
  if (number == 0 || lines.size() < 2) return false;
  const std::string& file = current.single.text().name;
  const std::string line(lines[number - 1]);
  std::vector<Text> texts{{line, file}};
  if (number > 1) texts.push_back({std::string(lines[number - 2]) + line, file});
  if (number < lines.size()) texts.push_back({line + std::string(lines[number]), file});
  return offer_texts(current.single, std::move(texts), offer);
}

// Every other pass is slow on a vast text, and most often its length is not needed.
bool drop_filler(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  constexpr size_t kVastText = 6000;
  constexpr size_t kLongestRun = 2;
  if (current.single.text().content.size() < kVastText) return false;
  const Body body(current.single, dialects);
  std::u32string characters;
  for (const auto run : body.characters() | std::views::chunk_by(std::equal_to()))
    characters.append_range(run | std::views::take(kLongestRun));
  Text text = body.with(characters);
  auto lines = lines_of(text.content);
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  text.content = lines | std::views::join | std::ranges::to<std::string>();
  return offer({current.single.query, {std::move(text)}});
}

bool cut_text(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  const Body body(current.single, dialects);
  const std::u32string& characters = body.characters();
  if (characters.size() < 2) return false;
  std::vector<size_t> bounds{0};
  for (size_t i = 1; i < characters.size(); ++i) {
    if (characters[i - 1] == '\n') bounds.push_back(i);
  }
  bounds.push_back(characters.size());
  if (bounds.size() > 4 && delete_runs(current.single, body, bounds, offer)) return true;
  if (characters.size() <= 12 && offer_texts(current.single, body.with_parts(), offer)) return true;
  bounds.resize(characters.size() + 1);
  for (size_t i = 0; i < bounds.size(); ++i) bounds[i] = i;
  return characters.size() > 3 && delete_runs(current.single, body, bounds, offer);
}

bool empty_text(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  return offer({current.single.query, {Body(current.single, dialects).with(U"")}});
}

bool plain_file(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  if (!dialects.search() || current.single.query.operation == &kFiles) return false;
  const Text& text = current.single.text();
  const std::string base = Path(text.name).filename();
  for (const Text& plainer : {Text{text.content, std::string(kPlainFileName)},
                              Text{text.content, base}, Text{text.content + '\n', text.name}}) {
    if (offer({current.single.query, {plainer}})) return true;
  }
  return false;
}

bool drop_offset(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  const size_t offset =
      std::min<size_t>(current.single.query.offset, current.single.text().content.size());
  if (offset == 0) return false;
  Query query = current.single.query;
  const std::string& content = current.single.text().content;
  query.offset = 0;
  if (offer({query, {{content.substr(offset)}, {content}}})) return true;
  const std::u32string prefix = characters_of(content.substr(0, offset), query, dialects);
  for (const char32_t kept : {U'a', prefix.back(), prefix.front()}) {
    const std::string shorter = encode({&kept, 1});
    query.offset = shorter.size();
    if (offer({query, {{shorter + content.substr(offset)}}})) return true;
  }
  return false;
}

bool rename_characters(const DifferingCase& current, const DialectPair& dialects,
                       const Offer& offer) {
  const Case& single = current.single;
  const std::u32string alphabet = alphabet_of(single, dialects);
  const bool wide = dialects.wide(single.query);
  // Without `utf`, `é` in the pattern is two bytes, which are renamed together or not at all.
  for (const char32_t from : wide ? U"" : alphabet) {
    if (from < 0x80 || is_stray(from)) continue;
    Case as_wide = single;
    as_wide.query.flags.add("utf");
    for (const char32_t to : U"abé"sv) {
      Case copy = renamed(as_wide, dialects, {{from, to}});
      copy.query.flags = single.query.flags;
      if (offer(std::move(copy))) return true;
    }
  }
  Renaming all_alike;
  for (const char32_t character : alphabet) all_alike[character] = 'a';
  if (offer(renamed(single, dialects, all_alike)) ||
      offer(renamed(single, dialects, alphabetical(alphabet))))
    return true;
  for (const char32_t from : std::u32string_view(alphabet).substr(0, 12)) {
    std::u32string targets = alphabet.substr(0, 6).append(kPlainCharacters);
    std::ranges::sort(targets, {}, rank_of);
    bool fresh_letter = false;
    for (const char32_t to : targets) {
      if (rank_of(to) >= rank_of(from) || !fits(to, wide)) continue;
      // Skip `c` if an unused `b` was tried. `b` itself is tried because a bug may spare `a`.
      if (to == 'c' && fresh_letter) continue;
      fresh_letter |= to == 'b' && !has(alphabet, to);
      const Renaming together = keeping_case(from, to, alphabet, *dialects.unicode);
      if (offer(renamed(single, dialects, together))) return true;
      if (together.size() > 1 && offer(renamed(single, dialects, {{from, to}}))) return true;
      if (has(alphabet, to) && offer(renamed(single, dialects, {{from, to}, {to, from}})))
        return true;
    }
  }
  return false;
}

bool plain_text_characters(const DifferingCase& current, const DialectPair& dialects,
                           const Offer& offer) {
  const Body body(current.single, dialects);
  const std::u32string& characters = body.characters();
  std::vector<Text> texts;
  // In case only the length matters, replace each non-ASCII character with one letter per byte.
  for (const char32_t plain : characters.size() > 2 ? U"ab"sv : U""sv) {
    std::u32string narrow;
    for (const char32_t character : characters) narrow += narrowed(character, plain);
    texts.push_back(body.with(narrow));
    texts.push_back(body.with(std::u32string(narrow.size() - 1, plain) + narrow.back()));
  }
  for (size_t i = 0; i < characters.size() && characters.size() <= 8; ++i) {
    for (const char32_t plain : std::u32string_view(U"ab0-")) {
      if (rank_of(plain) < rank_of(characters[i]))
        texts.push_back(body.with(std::u32string(characters).replace(i, 1, 1, plain)));
    }
  }
  return offer_texts(current.single, std::move(texts), offer);
}

}  // namespace harness
