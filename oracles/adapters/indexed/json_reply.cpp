#include "oracles/adapters/indexed/json_reply.hpp"

#include <simdjson.h>

#include <cstdlib>

namespace harness {
namespace {

using Element = simdjson::dom::element;
using PointerSteps = std::span<const std::string_view>;

UnansweredError misshapen(Element parent, std::string_view pointer, std::string_view expected) {
  return {
      Reason::kInvalid, "reply",
      fmt::format("no {} at `{}` in {}", expected, pointer, in_quotes(simdjson::minify(parent)))};
}

// Follows the pointers in `steps`, visiting every item of the array or object that each leads to. A
// missing inner list counts as empty, since servers often omit those. The outermost is required.
template <typename Visit>
void each_item(Element parent, PointerSteps steps, const Visit& visit, bool outermost = false) {
  if (steps.empty()) return visit(parent);
  Element list;
  if (parent.at_pointer(steps[0]).get(list) != simdjson::SUCCESS) {
    if (outermost) throw misshapen(parent, steps[0], "list");
    return;
  }
  if (list.is_array()) {
    for (const Element item : simdjson::dom::array(list)) each_item(item, steps.subspan(1), visit);
  } else if (list.is_object()) {
    for (const auto field : simdjson::dom::object(list))
      each_item(field.value, steps.subspan(1), visit);
  } else if (!list.is_null()) {
    throw misshapen(parent, steps[0], "list");
  }
}

std::string_view path_at(Element parent, std::string_view pointer, const Strings& prefixes) {
  std::string_view path;
  if (parent.at_pointer(pointer).get(path) != simdjson::SUCCESS)
    throw misshapen(parent, pointer, "path");
  for (const std::string& prefix : prefixes) {
    if (!prefix.empty() && path.starts_with(prefix)) return path.substr(prefix.size());
  }
  return path;
}

void add_marks(Element hit, const ReplyShape& shape, uint64_t line,
               std::vector<Page::Mark>& marks) {
  const auto steps = split(shape.start, "/*");
  each_item(hit, PointerSteps(steps).first(steps.size() - 1), [&](Element match) {
    const auto number = [&](const std::string& pointer) {
      int64_t value = 0;
      const std::string_view last = split(pointer, "/*").back();
      if (!pointer.empty() && match.at_pointer(last).get(value) != simdjson::SUCCESS)
        throw misshapen(match, last, "number");
      return value;
    };
    const int64_t start = number(shape.start);
    marks.push_back(
        {line, start, shape.end.empty() ? start + number(shape.length) : number(shape.end)});
  });
}

}  // namespace

struct JsonReply::Document {
  simdjson::dom::parser parser;
  Element root;
};

JsonReply::JsonReply() : document_(std::make_unique<Document>()) {}
JsonReply::~JsonReply() = default;

bool JsonReply::parse(std::string_view text) {
  return document_->parser.parse(text.data(), text.size()).get(document_->root) ==
         simdjson::SUCCESS;
}

std::optional<std::string> JsonReply::text(const std::string& pointer) const {
  Element value;
  if (pointer.empty() || document_->root.at_pointer(pointer).get(value) != simdjson::SUCCESS ||
      value.is_null())
    return std::nullopt;
  return value.is_string() ? std::string(std::string_view(value)) : simdjson::minify(value);
}

bool JsonReply::passes(const ReplyTest& test) const {
  const auto left = text(test.pointer);
  if (test.relation.empty()) return left && !has(Strings{"false", "0", "", "[]", "{}"}, *left);
  const auto right = test.operand.starts_with('/') ? text(test.operand) : test.operand;
  if (!left || !right) return false;
  if (test.relation.ends_with('=')) return (*left == *right) == (test.relation == "==");
  const double excess = std::strtod(left->c_str(), nullptr) - std::strtod(right->c_str(), nullptr);
  return test.relation == "<" ? excess < 0 : excess > 0;
}

Strings JsonReply::files(const std::string& pointer, const Strings& prefixes) const {
  const auto steps = split(pointer, "/*");
  Strings paths;
  each_item(
      document_->root, PointerSteps(steps).first(steps.size() - 1),
      [&](Element item) { paths.emplace_back(path_at(item, steps.back(), prefixes)); }, true);
  return paths;
}

Page JsonReply::page(const ReplyShape& shape, const Strings& prefixes, bool with_marks) const {
  const auto to_path = split(shape.path, "/*");
  const auto to_line = split(shape.line, "/*");
  const size_t shared = to_path.size() - 1;
  const PointerSteps below = PointerSteps(to_line).subspan(shared, to_line.size() - 1 - shared);
  Page page;
  each_item(
      document_->root, PointerSteps(to_path).first(shared),
      [&](Element file) {
        const std::string_view path = path_at(file, to_path.back(), prefixes);
        if (page.runs.empty() || page.runs.back().path != path)
          page.runs.push_back({std::string(path), {}});
        each_item(file, below, [&](Element hit) {
          uint64_t line = 0;
          if (hit.at_pointer(to_line.back()).get(line) != simdjson::SUCCESS)
            throw misshapen(hit, to_line.back(), "line number");
          page.runs.back().lines.push_back(line + 1 - shape.first_line);
          if (with_marks)
            add_marks(hit, shape, page.runs.back().lines.back(), page.marks[std::string(path)]);
          ++page.hits;
        });
      },
      true);
  const auto holds_here = [this](const ReplyTest& test) { return passes(test); };
  if (!shape.more.empty()) page.more = std::ranges::any_of(shape.more, holds_here);
  page.partial = std::ranges::any_of(shape.partial, holds_here);
  page.total = to_number(text(shape.total).value_or(""));
  return page;
}

}  // namespace harness
