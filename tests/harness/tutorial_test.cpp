// Runs the `console` blocks of docs/tutorial.md in one shell, as a reader would, and holds each
// command to the output that the page shows for it.
#include <regex>

#include "tests/helpers/git_project.hpp"

namespace harness::test {
namespace {

struct ShownCommand {
  std::string command;
  Strings output{};
};

std::vector<ShownCommand> commands_in(std::string_view page) {
  std::vector<ShownCommand> commands;
  bool inside = false;
  for (const std::string_view line : split(page, "\n")) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      commands.push_back({std::string(line.substr(2))});
    } else if (inside) {
      commands.back().output.emplace_back(line);
    }
  }
  return commands;
}

// Masks what may change with the generator or the machine: commits, counts, times and the widths of
// columns. Ids, answers and exit statuses stay, and so do the numbers of findings.
std::string masked(std::string_view line) {
  static const std::vector<std::pair<std::regex, std::string>> kMasks{
      {std::regex(R"(\b[0-9a-f]{12,40}\b)"), "COMMIT"},
      {std::regex(R"(\d+ (case|check|hit|pattern|skipped)s?\b)"), "N $1"},
      {std::regex(R"(in [\d.]+ s$)"), "in N s"},
      {std::regex(R"(  \d+  )"), " N "},
      {std::regex(" +"), " "}};
  std::string text(line);
  for (const auto& [mask, stand_in] : kMasks) text = std::regex_replace(text, mask, stand_in);
  return text;
}

// In a shown line, `...` stands for any text.
bool fits_shown_line(const std::string& shown, std::string_view line) {
  const std::string literal = backslashed(masked(shown), R"(\^$.|?*+()[]{})");
  Strings parts;
  for (const std::string_view part : split(literal, R"(\.\.\.)")) parts.emplace_back(part);
  return std::regex_match(masked(line), std::regex(join(parts, ".*")));
}

// The shown lines must be the printed ones, except that a line of `...` stands for any number.
bool fits_shown(std::span<const std::string> shown, std::span<const std::string_view> printed) {
  if (shown.empty()) return printed.empty();
  if (shown.front().ends_with("...") &&
      shown.front().find_first_not_of(" .") == std::string::npos) {
    return fits_shown(shown.subspan(1), printed) ||
           (!printed.empty() && fits_shown(shown, printed.subspan(1)));
  }
  return !printed.empty() && fits_shown_line(shown.front(), printed.front()) &&
         fits_shown(shown.subspan(1), printed.subspan(1));
}

TEST(Tutorial, ShownOutputMayDifferOnlyInCounts) {
  const auto fits = [](const Strings& shown, std::string_view printed) {
    return fits_shown(shown, split(printed, "\n"));
  };
  EXPECT_TRUE(fits({"NEW 0a extra, 76 hits", "...", "b ... d"}, "NEW 0a extra, 1 hit\n\nx\nb c d"));
  EXPECT_FALSE(fits({"tiny  (0,1)"}, "tiny  (0,2)"));
  EXPECT_FALSE(fits({"9 patterns, 1 new one"}, "9 patterns, 2 new ones"));
  EXPECT_FALSE(fits({"a", "c"}, "a\nb\nc"));
  EXPECT_FALSE(fits({"...", "c"}, "a\nb"));
}

TEST(Tutorial, ItsCommandsPrintWhatThePageShows) {
  const auto commands = commands_in(read_file(HARNESS_SOURCE_DIR "/docs/tutorial.md"));
  ASSERT_GT(commands.size(), 20U);
  // The page's first step, the clone and the build, is this checkout.
  const GitProject folder;
  std::filesystem::create_directory_symlink(HARNESS_SOURCE_DIR, folder.path() / "harness");
  std::string script = "mark() { local status=$?; echo \"@@$status@@\"; return $status; }\n";
  for (const ShownCommand& shown : commands) script += shown.command + "\nmark\n";
  const Ran ran = folder.sh(script);

  const auto pieces = split(ran.out, "@@");
  ASSERT_EQ(pieces.size(), 2 * commands.size() + 1) << ran;
  for (size_t i = 0; i < commands.size(); ++i) {
    SCOPED_TRACE("$ " + commands[i].command);
    auto printed = split(pieces[2 * i].substr(i == 0 ? 0 : 1), "\n");
    printed.pop_back();
    ASSERT_TRUE(fits_shown(commands[i].output, printed)) << pieces[2 * i] << ran.errors;
    const bool shows_status = i + 1 < commands.size() && commands[i + 1].command == "echo $?";
    ASSERT_TRUE(shows_status || pieces[2 * i + 1] == "0") << pieces[2 * i] << ran.errors;
  }
}

}  // namespace
}  // namespace harness::test
