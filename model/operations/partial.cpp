// The first match in a subject that may not have ended yet, or that more text could give one.
#include "model/dialect/dialect_pair.hpp"

namespace harness {
namespace {

// Most subjects are made to match, so their beginnings are partial matches.
void generate_partial(Case& drawn, const DialectPair& dialects, const Draw& draw) {
  const bool wide = dialects.wide(drawn.query);
  for (Text& text : drawn.own_texts) {
    std::string& subject = text.content;
    if (draw(4) == 0 || subject.size() <= drawn.query.offset) continue;
    size_t end = subject.size() - 1 -
                 draw(1 + draw(static_cast<uint32_t>(subject.size() - drawn.query.offset)));
    while (wide && end > drawn.query.offset && is_continuation(subject[end])) --end;
    subject.resize(end);
  }
}

std::optional<Kind> compare_partial(const Answer& engine, const Answer& reference, Keeps keeps) {
  const bool ours = engine.as<Partial>() != nullptr;
  if (ours == (reference.as<Partial>() != nullptr))
    return compare_first_match(engine, reference, keeps);
  return ours ? Kind::kMiss : Kind::kExtra;
}

}  // namespace

const Operation kPartialMatch{.name = "partial",
                              .weight = 5,
                              .complexity = 2,
                              .options = {kHardPartial, "prefix"},
                              .generate = generate_partial,
                              .compare = compare_partial};

}  // namespace harness
