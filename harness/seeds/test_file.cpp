#include "harness/seeds/test_file.hpp"

#include <charconv>

namespace harness {
namespace {

using TestReader = TestFile (*)(std::string_view, const Path&);

TestReader reader_for(const Path& file) {
  if (file.extension() == ".toml") return read_regex_test;
  if (file.extension() == ".dat") return read_att_dat;
  if (file.extension() == ".pcre2test" || file.filename().string().starts_with("testinput"))
    return read_pcre2test;
  return nullptr;
}

}  // namespace

void TestFile::add(WrittenTest query, std::string subject) {
  if (subject.size() > kLongestTestSubject) return void(++left_out["over 64 KiB"]);
  const bool same = !tests.empty() && tests.back().patterns == query.patterns &&
                    tests.back().options == query.options && tests.back().offset == query.offset;
  if (!same) tests.push_back(std::move(query));
  tests.back().subjects.push_back(std::move(subject));
}

bool is_named_as_tests(const Path& file) { return reader_for(file) != nullptr; }

std::optional<TestFile> read_test_file(const Path& file) {
  const TestReader reader = reader_for(file);
  if (reader == nullptr) return std::nullopt;
  const std::string content = read_input(file);
  const std::string_view text = without_byte_order_mark(content);
  // A plain list may be called .dat too. Every AT&T test has tabs between its fields.
  if (reader == read_att_dat && !text.contains('\t')) return std::nullopt;
  return reader(text, file);
}

std::optional<uint64_t> take_digits(std::string_view& text, int base, size_t most) {
  const std::string_view digits = text.substr(0, most);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - digits.begin()));
  return value;
}

std::optional<uint64_t> take_c_escape(std::string_view& text) {
  constexpr std::string_view kLetters = "abefnrtv";
  constexpr std::string_view kMeanings = "\a\b\x1b\f\n\r\t\v";
  if (text.empty()) return std::nullopt;
  if (const size_t at = kLetters.find(text.front()); at != std::string_view::npos) {
    text.remove_prefix(1);
    return kMeanings[at];
  }
  if (!text.starts_with('x')) return take_digits(text, 8, 3);
  std::string_view rest = text.substr(1);
  const auto value = take_digits(rest, 16, 2);
  if (value) text = rest;
  return value;
}

std::string c_unescaped(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    bytes += text.front();
    text.remove_prefix(1);
    if (bytes.back() != '\\') continue;
    if (text.starts_with('\\')) {
      text.remove_prefix(1);
    } else if (const auto value = take_c_escape(text)) {
      bytes.back() = static_cast<char>(*value);
    }
  }
  return bytes;
}

}  // namespace harness
