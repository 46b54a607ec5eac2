#include "oracles/adapters/command/printout.hpp"

#include <charconv>

#include "model/operations/search.hpp"

namespace harness {
namespace {

class PrintoutReader {
 public:
  PrintoutReader(const Query& query, const CommandLine& format, std::span<const Text> texts,
                 const Path& root, Reply& reply)
      : query_(query), format_(format), texts_(texts), root_(root / ""), reply_(reply) {
    const Answer nothing = lists_files(query)             ? Answer(YesOrNo{})
                           : query.operation == &kCount   ? Answer(Count{})
                           : query.operation == &kReplace ? Answer(Replaced{})
                                                          : Answer(Printed{});
    std::ranges::fill(reply_, nothing);
  }

  Outcome read(std::string_view output) {
    rest_ = output;
    while (!rest_.empty()) {
      const std::string_view start = rest_;
      if (lists_files(query_) ? read_name() : read_record()) continue;
      rest_ = start;
      read_other_line();
    }
    const bool listed_without = query_.flags.has(kFilesWithoutMatch);
    for (Answer& answer : reply_) {
      if (listed_without) answer = {YesOrNo{!answer.matched()}};
    }
    // Tools differ on the status of a list of files without a match, and an empty match or an
    // empty replacement may not be printed.
    if (listed_without || query_.flags.has(kOnlyMatching) || query_.operation == &kReplace)
      outcome_.matched.reset();
    return outcome_;
  }

 private:
  std::string_view take_line(std::string_view ends = "\n") {
    const std::string_view line = rest_.substr(0, rest_.find_first_of(ends));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return line;
  }

  void skip_root() {
    for (const std::string_view prefix : {std::string_view(root_), {"./"}}) {
      if (rest_.starts_with(prefix)) rest_.remove_prefix(prefix.size());
    }
  }

  // Any other file that is listed, such as an ignore file, is not asked about.
  bool read_name() {
    skip_root();
    const auto found = std::ranges::find(texts_, take_line({"\n\0", 2}), &Text::name);
    outcome_.matched = outcome_.printed = true;
    if (found == texts_.end()) return true;
    Answer& answer = reply_[found - texts_.begin()];
    answer = answer.matched() ? Answer(Reason::kInvalid, "order", "the file is listed twice")
                              : Answer(YesOrNo{true});
    return true;
  }

  // A number, after one separating character and any blanks.
  std::optional<int64_t> take_number() {
    const size_t start = std::min(rest_.find_first_not_of(' ', 1), rest_.size());
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(rest_.begin() + start, rest_.end(), number);
    if (error != std::errc()) return std::nullopt;
    rest_ = {end, rest_.end()};
    return number;
  }

  bool read_record() {
    skip_root();
    const Text* text = nullptr;
    for (const std::span<const Text> list : {texts_, std::span(query_.other_files)}) {
      for (const Text& each : list) {
        if (rest_.starts_with(each.name) &&
            (text == nullptr || each.name.size() > text->name.size()))
          text = &each;
      }
    }
    if (text == nullptr) return false;
    rest_.remove_prefix(text->name.size());
    const auto number = take_number();
    if (!number) return false;
    outcome_.printed = true;
    if (*number > 0) outcome_.matched = true;
    const auto own = std::ranges::find(texts_, text->name, &Text::name);
    if (std::exchange(text_, text) != text) {
      lines_ = lines_of(text->content);
      ruler_.reset();
      separated_ = false;
    }
    answer_ = own == texts_.end() ? &unasked_ : &reply_[own - texts_.begin()];
    if (query_.operation != &kCount) return read_line(*number);
    *answer_ = {Count{*number}};
    return without_marks(take_line()).empty();
  }

  bool read_line(int64_t number) {
    Printed::Record record{number, rest_.starts_with('-'), std::exchange(separated_, false)};
    for (const auto& [flag, place] :
         {std::pair(kColumn, &record.column), {kByteOffset, &record.offset}}) {
      if (!query_.flags.has(flag)) continue;
      *place = take_number();
      if (!*place) return false;
    }
    rest_.remove_prefix(std::min<size_t>(1, rest_.size()));
    std::string_view line = line_at(lines_, number).value_or("");
    // After a last line with no line feed, the next record may follow at once.
    const bool unended = !line.empty() && !line.ends_with('\n') && rest_.starts_with(line) &&
                         query_.operation != &kReplace && !query_.flags.has(kOnlyMatching);
    const std::string_view printed = unended ? line : take_line();
    if (unended) rest_.remove_prefix(line.size());
    if (auto* replaced = std::get_if<Replaced>(&answer_->value))
      replaced->text.append(printed).push_back('\n');
    auto* records = std::get_if<Printed>(&answer_->value);
    if (records == nullptr) return true;
    if (line.ends_with('\n')) line.remove_suffix(1);
    const int64_t start = record.column.value_or(0) - static_cast<int64_t>(format_.first_column);
    // A long line may have many thousands of matches.
    if (std::exchange(measured_, number) != number || !ruler_) ruler_ = column_ruler(line, format_);
    const Ruler& ruler = *ruler_;
    if (record.column) record.column = 1 + ruler.in_bytes(start);
    if (query_.flags.has(kOnlyMatching) && format_.prints_lengths) {
      const auto length = to_number(printed.substr(0, 9));
      if (!length || record.column < 1 || record.column > std::ssize(line) + 1) return false;
      record.match = line.substr(0, ruler.in_bytes(start + static_cast<int64_t>(*length)))
                         .substr(*record.column - 1);
      if (record.match.empty()) return true;
    } else if (query_.flags.has(kOnlyMatching)) {
      // A line end that is printed as CRLF cannot be told from a match that ends in CR.
      record.match = query_.flags.has("crlf") && printed.ends_with('\r')
                         ? printed.substr(0, printed.size() - 1)
                         : printed;
      if (record.match.empty()) return true;
    } else if (without_marks(printed) != without_marks(line) && !has(format_.unchecked, "text")) {
      answer_->fail(Reason::kInvalid, "text",
                    fmt::format("line {} is printed as {}", number, in_quotes(printed)));
      return true;
    }
    records->records.push_back(std::move(record));
    return true;
  }

  void read_other_line() {
    const std::string_view line = take_line();
    auto* replaced = answer_ == nullptr ? nullptr : std::get_if<Replaced>(&answer_->value);
    if (replaced != nullptr) {
      replaced->text.append(line).push_back('\n');
    } else if (without_marks(line) == "--" && query_.operation == &kContext) {
      separated_ = true;
    } else if (const auto file = in_binary_notice(format_, line)) {
      for (size_t i = 0; i < texts_.size(); ++i) {
        if (file->ends_with(texts_[i].name))
          reply_[i].fail(Reason::kUnsupported, {}, "it prints no lines of a binary file");
      }
      outcome_.matched = true;
    } else if (outcome_.garbage.empty()) {
      outcome_.garbage = without_marks(line);
    }
  }

  const Query& query_;
  const CommandLine& format_;
  std::span<const Text> texts_;
  std::string root_;
  Reply& reply_;
  std::string_view rest_;
  Outcome outcome_;
  // Of the last record.
  const Text* text_ = nullptr;
  std::vector<std::string_view> lines_;
  int64_t measured_ = 0;  // the line that `ruler_` is for
  std::optional<Ruler> ruler_;
  Answer* answer_ = nullptr;
  Answer unasked_;
  bool separated_ = false;
};

}  // namespace

Outcome read_printout(std::string_view output, const Query& query, const CommandLine& format,
                      std::span<const Text> texts, const Path& root, Reply& reply) {
  return PrintoutReader(query, format, texts, root, reply).read(output);
}

}  // namespace harness
