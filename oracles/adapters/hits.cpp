#include "oracles/adapters/hits.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

namespace harness {
namespace {

std::string_view why_skipped(const Description& description, const Text& text) {
  if (description.service && !is_utf8(text.name)) return "JSON cannot hold the file's name";
  return description.file_filter.why_skipped(text);
}

}  // namespace

std::string_view without_marks(std::string_view line) {
  while (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line.substr(0, line.find_last_not_of('\r') + 1);
}

std::optional<std::string_view> in_binary_notice(const CommandLine& format, std::string_view line) {
  const auto notice = split(format.binary_notice, "{file}");
  if (notice.size() != 2 || !line.starts_with(notice[0]) ||
      !line.substr(notice[0].size()).ends_with(notice[1]))
    return std::nullopt;
  return line.substr(notice[0].size(), line.size() - notice[0].size() - notice[1].size());
}

std::vector<std::string_view> files_skipped(const Engine& engine, std::span<const Text> texts) {
  std::vector<std::string_view> reasons;
  for (const Text& text : texts) reasons.push_back(why_skipped(engine.description, text));
  return reasons;
}

void leave_out(std::span<const std::string_view> reasons, Reply& reply) {
  for (size_t i = 0; i < reply.size(); ++i) {
    if (reasons[i].empty() || !(reply[i].decided() || reply[i].is(Reason::kInvalid))) continue;
    reply[i].fail(Reason::kUnsupported, {}, kLeftOut);
    reply[i].message += reasons[i];
  }
}

Hits::Hits(std::span<const Text> texts, const Path& root, Reply& reply)
    : texts_(texts), root_(root / ""), reply_(reply) {
  for (Answer& answer : reply_) answer.reset<Lines>();
}

Answer* Hits::answer_for(std::string_view path) {
  if (path.starts_with(root_)) path.remove_prefix(root_.size());
  if (path.starts_with("./")) path.remove_prefix(2);
  if (texts_[last_].name != path) {
    const auto found = std::ranges::lower_bound(
        texts_, path, {}, [](const Text& text) { return std::string_view(text.name); });
    if (found == texts_.end() || found->name != path) return nullptr;
    last_ = static_cast<size_t>(found - texts_.begin());
  }
  return &reply_[last_];
}

const Text* Hits::text_for(std::string_view path) {
  return answer_for(path) == nullptr ? nullptr : &texts_[last_];
}

void Hits::add(std::string_view path, uint64_t line) {
  Answer* answer = answer_for(path);
  if (answer == nullptr) return;
  if (answer->as<Lines>() == nullptr) answer->reset<Lines>();
  auto& lines = std::get<Lines>(answer->value).items;
  if (lines.empty() || lines.back() != static_cast<int64_t>(line))
    lines.push_back(static_cast<int64_t>(line));
}

void Hits::finish() {
  for (Answer& answer : reply_) {
    if (std::ranges::is_sorted(answer.lines())) continue;
    auto& lines = std::get<Lines>(answer.value).items;
    std::ranges::sort(lines);
    lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  }
}

void HitReader::consume(std::string& output) {
  // A NUL ends a name unmistakably, so the name may hold line feeds.
  const bool exact = format_.separator[0] == '\0';
  std::string_view rest = output;
  while (true) {
    const size_t name_end = exact ? rest.find('\0') : 0;
    const size_t end = rest.find('\n', name_end);
    if (end == std::string_view::npos) break;
    // Skip a blank line, unless its line feed begins a file's name.
    if (rest[0] == '\n' && hits_.text_for(rest.substr(0, name_end)) == nullptr) {
      rest.remove_prefix(1);
      continue;
    }
    const std::string_view line = rest.substr(0, end);
    if (!(exact ? read_record(line) : read_line(line)) && outcome_.garbage.empty())
      outcome_.garbage = line;
    rest.remove_prefix(end + 1);
  }
  output.erase(0, output.size() - rest.size());
}

// If a file lacks a final line feed, a tool may print the next record on the same output line.
bool HitReader::read_line(std::string_view line) {
  for (size_t next = 0; (next = line.find(hits_.root(), 1)) != std::string_view::npos;) {
    const Text* text = hits_.text_for(line.substr(0, line.find(format_.separator)));
    if (text != nullptr && text->content.ends_with('\n')) break;
    read_record(line.substr(0, next));
    line.remove_prefix(next);
  }
  return read_record(line);
}

void HitReader::check_hit(const Text& text, uint64_t line, std::string_view printed,
                          Progress& progress) const {
  const std::string_view content = text.content;
  const auto fail = [&](const char* type, const std::string& message) {
    if (!progress.fault && !has(format_.unchecked, type))
      progress.fault.emplace(Reason::kInvalid, type, message);
  };
  if (line <= progress.line) {
    if (progress.line == 0) return;
    return fail("order", line == progress.line ? fmt::format("line {} is printed twice", line)
                                               : fmt::format("line {} is printed after line {}",
                                                             line, progress.line));
  }
  std::optional<std::string_view> written;
  progress.line = line;
  for (; progress.passed < line && !progress.rest.empty(); ++progress.passed) {
    written = progress.rest.substr(0, progress.rest.find('\n'));
    progress.rest.remove_prefix(std::min(written->size() + 1, progress.rest.size()));
  }
  // A line that the file lacks is a wrong answer already, and UTF-16 may have been decoded.
  if (progress.passed != line || has_utf16_mark(content)) return;
  // After a last line with no line feed, the record of a file that is not ours may follow at once.
  if (progress.rest.empty() && !content.ends_with('\n') && format_.separator[0] != '\0')
    printed = printed.substr(0, written->size());
  if (without_marks(printed) != without_marks(*written))
    fail("text", fmt::format("line {} is printed as {}", line, in_quotes(printed)));
}

const Outcome& HitReader::finish() {
  hits_.finish();
  for (const auto& [text, progress] : progress_) {
    if (progress.fault) *hits_.answer_for(text->name) = *progress.fault;
  }
  return outcome_;
}

bool HitReader::read_record(std::string_view record) {
  const std::string& separator = format_.separator;
  bool shaped = false;
  std::optional<std::pair<std::string_view, uint64_t>> hit;
  std::string_view printed;
  // A name may contain the separator, so try each split and take the longest that names a file.
  for (size_t at = record.find(separator); at != std::string_view::npos;
       at = record.find(separator, at + 1)) {
    uint64_t line = 0;
    const auto [after, error] =
        std::from_chars(record.begin() + at + separator.size(), record.end(), line);
    if (error != std::errc()) continue;
    outcome_.matched = outcome_.printed = shaped = true;
    if (hits_.answer_for(record.substr(0, at)) == nullptr) continue;
    hit = {record.substr(0, at), line};
    printed = {std::min(after + 1, record.end()), record.end()};
    if (separator[0] == '\0') break;
  }
  if (hit) {
    hits_.add(hit->first, hit->second);
    const Text& file = *hits_.text_for(hit->first);
    Progress& progress = progress_.try_emplace(&file, file.content).first->second;
    check_hit(file, hit->second, printed, progress);
    // After a hit on the empty "line" past the last line feed, the next record may follow at once.
    if (const size_t text = record.find(separator, hit->first.size() + separator.size());
        separator[0] != '\0' && text != std::string_view::npos && !file.content.empty() &&
        hit->second > progress.passed)
      read_record(record.substr(text + separator.size()));
    return true;
  }
  const auto binary = in_binary_notice(format_, record);
  if (!binary) return shaped;
  Answer* answer = hits_.answer_for(*binary);
  if (answer != nullptr) *answer = {YesOrNo{true}};
  outcome_.matched = true;
  return true;
}

}  // namespace harness
