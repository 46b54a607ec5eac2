#include "model/cost.hpp"

#include <cmath>

namespace harness {
namespace {

bool offers_choice(const Node& node) {
  return node.is(Construct::kAlternation) || (node.is(Shape::kRepeat) && node.value != node.limit);
}

}  // namespace

bool may_explode(const Node& root) {
  int loops = 0;
  return any_node(root, [&](const Node& node) {
    if (node.calls() || node.is(Construct::kOwnGroup) || node.is(Construct::kRaw)) return true;
    if (!node.is(Shape::kRepeat) || node.limit < 2) return false;
    loops += node.value != node.limit ? 1 : 0;
    return loops > 2 || any_node(node.body(), offers_choice);
  });
}

bool is_small(const Query& query, const Text& text, Kind gave_up) {
  // Engines set their limits far below the work that fits in a deadline.
  const double most_steps = gave_up == Kind::kHang ? 1e7 : gave_up == Kind::kSlow ? 1e5 : 2e3;
  const auto length = static_cast<double>(text.content.size() + 1);
  return std::ranges::all_of(query.patterns, [&](const Node& pattern) {
    double steps = length;
    double nodes = 0;
    double copies = 1;
    bool unknown = false;
    const bool explosive = may_explode(pattern);
    walk(pattern, [&](const Node& node) {
      ++nodes;
      // Recursion need never end, and raw text may be recursion.
      unknown = unknown || node.calls() ||
                (node.is(Construct::kRaw) && node.text.find_first_of("(g") != std::string::npos);
      if (node.is(Construct::kAlternation))
        steps *= explosive ? std::pow(node.children.size(), length)
                           : static_cast<double>(node.children.size());
      if (!node.is(Shape::kRepeat)) return;
      // A count may be compiled as that many copies.
      copies *= std::max(1U, node.limit == kUnbounded ? node.value : node.limit);
      if (node.value != node.limit)
        steps *= node.limit == 1 ? 2 : explosive ? std::pow(2, length) : length;
    });
    return !unknown && steps * nodes * (explosive ? std::pow(2, copies) : copies) <= most_steps;
  });
}

bool is_costly(const Case& question) {
  return !std::ranges::all_of(question.texts(), [&](const Text& text) {
    return is_small(question.query, text, Kind::kHang);
  });
}

}  // namespace harness
