#include "model/cost.hpp"

#include <cmath>

namespace harness {
namespace {

// What a pattern, or a part of one, gives a backtracking engine to try.
struct Choices {
  double nodes = 1;
  double copies = 1;    // the product of the counts, since each may be compiled as so many copies
  double branches = 1;  // the product of the sizes of the alternations
  int optionals = 0;    // like a?
  int loops = 0;        // like a* and a{1,2}
  bool long_loop = false;        // like a* and a{1,3}
  bool repeated_choice = false;  // like (a|b)* and (a?){2}
  bool exponential = false;      // like (a*)* and (a|)*
  bool opaque = false;           // a call, or a construct that we do not model
  bool may_recurse = false;

  [[nodiscard]] bool may_explode() const { return opaque || repeated_choice || loops > 2; }

  void add(const Choices& part) {
    nodes += part.nodes;
    copies *= part.copies;
    branches *= part.branches;
    optionals += part.optionals;
    loops += part.loops;
    long_loop |= part.long_loop;
    repeated_choice |= part.repeated_choice;
    exponential |= part.exponential;
    opaque |= part.opaque;
    may_recurse |= part.may_recurse;
  }
};

Choices choices_in(const Node& node) {
  const bool raw = node.is(Construct::kRaw);
  Choices all{
      .opaque = node.calls() || raw || node.is(Construct::kOwnGroup),
      // Raw text may be recursion.
      .may_recurse = node.calls() || (raw && node.text.find_first_of("(g") != std::string::npos)};
  for (const Node& child : node.children) all.add(choices_in(child));
  if (node.is(Construct::kAlternation)) all.branches *= static_cast<double>(node.children.size());
  if (node.is(Construct::kClassString))
    all.branches *= static_cast<double>(node.children.size() + 1);
  if (!node.is(Shape::kRepeat)) return all;

  const Choices body = all;
  all.copies *= std::max(1U, node.largest_count());
  if (node.value != node.limit) ++(node.limit == 1 ? all.optionals : all.loops);
  if (node.limit > 1) all.repeated_choice |= body.branches > 1 || body.optionals + body.loops > 0;
  if (node.limit > 2) {
    all.long_loop |= node.value != node.limit;
    all.exponential |= body.long_loop || (all.may_explode() && width(node.body()).least == 0);
  }
  return all;
}

}  // namespace

bool may_explode(const Node& root) { return choices_in(root).may_explode(); }

bool is_exponential(const Node& root) { return choices_in(root).exponential; }

bool is_small(const Query& query, const Text& text, Kind gave_up) {
  // Engines set their limits far below the work that fits in a deadline.
  const double most_steps = gave_up == Kind::kHang ? 1e7 : gave_up == Kind::kSlow ? 1e5 : 2e3;
  const auto length = static_cast<double>(text.content.size() + 1);
  return std::ranges::all_of(query.patterns, [&](const Node& pattern) {
    const Choices all = choices_in(pattern);
    // In a pattern that may explode, each choice may be made again at each character.
    const double paths =
        all.may_explode()
            ? std::pow(all.branches, length) * std::pow(2, all.loops * length + all.copies)
            : all.branches * std::pow(length, all.loops) * all.copies;
    // Recursion need never end.
    return !all.may_recurse &&
           length * all.nodes * std::pow(2, all.optionals) * paths <= most_steps;
  });
}

bool is_costly(const Case& question) {
  return !std::ranges::all_of(question.texts(), [&](const Text& text) {
    return is_small(question.query, text, Kind::kHang);
  });
}

}  // namespace harness
