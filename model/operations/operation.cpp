#include "model/dialect/dialect_pair.hpp"

namespace harness {

const Operation* operation_named(std::string_view name) {
  const auto* found = std::ranges::find(kOperations, name, &Operation::name);
  return found == kOperations.end() ? nullptr : *found;
}

bool belongs_to_an_operation(std::string_view flag) {
  return std::ranges::any_of(kOperations, [&](const Operation* operation) {
    return operation->name == flag || has(operation->options, flag);
  });
}

std::optional<Kind> compare_output(const Answer& engine, const Answer& reference, Keeps keeps) {
  return keeps != Keeps::kCaptures || engine == reference ? std::nullopt
                                                          : std::optional(Kind::kOutput);
}

void add_group(Query& query, const DialectPair& dialects, const Draw& draw, bool named) {
  using enum Construct;
  Node& root = query.patterns.front();
  // Beside raw text, a new bracket might be read as something else.
  if (!dialects.has(named ? kNamedCapture : kCapture) || has_construct(root, kRaw)) return;
  Node* place = &root;
  while ((place->is(Shape::kList) || place->is(Shape::kRepeat) || place->is(Shape::kGroup)) &&
         !place->empty() && draw(4) > 0)
    place = &place->children[draw(static_cast<uint32_t>(place->children.size()))];
  if (place->is(Shape::kDirective)) return;
  const std::string name = named ? "k" + std::to_string(names_of(query).size()) : "";
  *place = make(named ? kNamedCapture : kCapture, std::move(*place));
  place->text = name;
  tidy(root, dialects.wrapper);
}

bool offer_the_search(const Case& single, const Offer& offer) {
  Case search = single;
  search.query.ask(kAllMatches);
  if (offer(search)) return true;
  search.query.turn_on(kWithGroups);
  return offer(std::move(search));
}

}  // namespace harness
