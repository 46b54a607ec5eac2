// Reading the test files of regex engines. A reader keeps what a test asks, and not the answer that
// it expects: the reference gives that. Each format has its reader in this folder.
#pragma once

#include <map>
#include <optional>

#include "model/case.hpp"

namespace harness {

// A query, and the subjects that a file tries it on.
struct WrittenTest {
  Strings patterns;
  Flags options{};  // its flags and its operation, by harness's names
  uint64_t offset = 0;
  Strings subjects{};
};

// A longer subject tries an engine's limits rather than its answers.
constexpr size_t kLongestTestSubject = 65536;

// A test that has only a pattern is given the empty subject, so every test counts as a subject.
struct TestFile {
  std::vector<WrittenTest> tests;
  std::map<std::string, uint64_t> left_out;  // subjects, by the reason

  // Adds the subject to the last test if that has the same query.
  void add(WrittenTest query, std::string subject);
};

// Each throws Error, with the file and the line, if the text is not in its format.
TestFile read_pcre2test(std::string_view text, const Path& origin);
TestFile read_regex_test(std::string_view text, const Path& origin);
TestFile read_att_dat(std::string_view text, const Path& origin);

// Whether the file's name is that of one of these formats.
bool is_named_as_tests(const Path& file);
// Nothing if the file is a plain list of patterns.
std::optional<TestFile> read_test_file(const Path& file);

// Removes up to `most` digits from the start of `text`. Nothing if there is none.
std::optional<uint64_t> take_digits(std::string_view& text, int base, size_t most);
// Removes what follows the backslash of a C escape, such as `n`, `x41` or `101`, and gives its
// value. Nothing, with `text` unchanged, if it is no such escape.
std::optional<uint64_t> take_c_escape(std::string_view& text);
// Expands those escapes and `\\`, and leaves any other backslash as it is.
std::string c_unescaped(std::string_view text);

}  // namespace harness
