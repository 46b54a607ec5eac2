#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "harness/ledger/writer.hpp"
#include "tests/helpers/planted.hpp"
#include "tests/helpers/property.hpp"

namespace harness::test {
namespace {

TEST(Ledger, AnyBytesSurviveIt) {
  const Strings pieces{"a",
                       "\n",
                       "\r\n",
                       "\r",
                       "\t",
                       "'",
                       "'''",
                       "\"",
                       "\"\"\"",
                       "\\",
                       "#",
                       " ",
                       "]",
                       "é",
                       "😀",
                       "\x7f",
                       "\x1b",
                       "\xff",
                       "\xc3",
                       "\xed\xa0\x80",
                       "\xef\xbb\xbf",
                       "\u2028",
                       "\u0301",
                       "\uffff",
                       std::string(1, '\0')};
  const auto bytes =
      rc::gen::oneOf(rc::gen::map(rc::gen::container<Strings>(rc::gen::elementOf(pieces)),
                                  [](const Strings& parts) { return join(parts, ""); }),
                     rc::gen::container<std::string>(rc::gen::arbitrary<char>()));
  check_property(1000, [&] {
    Entry entry{"id", {"a"}, {"b"}};
    for (int i = 0; i < 2; ++i) {
      StoredCase stored{*rc::gen::nonEmpty(rc::gen::resize(8, rc::gen::container<Strings>(bytes)))};
      stored.text.content = *bytes;
      stored.text.name = *bytes;
      entry.cases.push_back({{stored}});
    }
    entry.known = "reason " + lossy(*bytes);
    const Entry back = parse_ledger(write_entry(entry), "ledger.toml").at(0);
    RC_ASSERT(back.cases.at(0).evidence == entry.cases[0].evidence);
    RC_ASSERT(back.cases.at(1).evidence == entry.cases[1].evidence);
    RC_ASSERT(back.known == entry.known);
  });
}

// A folder whose ledger has one hand-written entry for the fault `lazy-in-atomic`.
class OneEntry : public Folder {
 public:
  explicit OneEntry(const std::string& more) { write(kFile, kStart + more); }

  [[nodiscard]] Ran run_with(const std::string& faults, const Strings& more = {}) const {
    return report(planted(faults) + Strings{"--regressions", "ledger", "--source", "regressions"} +
                  more);
  }
  [[nodiscard]] std::string text() const { return read(kFile); }

  static constexpr const char* kFile = "ledger/ours.toml";
  inline static const std::string kStart = R"(# Our ledger: größe
[[entry]]  # the first
engine = "planted"
reference = "pcre2"
pattern = '(?>é+?)'
flags = ["utf"]
subject = "éé"   # two of them
)";
};

TEST(Ledger, AnEntryMustAgreeUnlessItIsKnown) {
  const OneEntry plain("");
  EXPECT_EQ(plain.run_with("none").status, 0);
  EXPECT_EQ(plain.run_with("lazy-in-atomic").findings("new").size(), 1);
  const Ran known = OneEntry("known = 'planted'\n").run_with("lazy-in-atomic");
  EXPECT_EQ(known.status, 0);
  EXPECT_TRUE(says(known.out, "1 pattern, 1 known difference, no new ones"));
}

TEST(Ledger, NoBulkOptionBlessesARegression) {
  const OneEntry folder("");
  for (const Strings& option :
       {Strings{"--accept", "fine"}, Strings{"--update"}, Strings{"--save"}}) {
    EXPECT_EQ(folder.run_with("lazy-in-atomic", option).status, 1);
    EXPECT_EQ(folder.text(), OneEntry::kStart);
  }
  const std::string id = folder.run_with("lazy-in-atomic").findings()[0].at("id");
  EXPECT_EQ(folder
                .harness({"accept", "report.json", id, "--reason", "on purpose", "--regressions",
                          "ledger"})
                .status,
            0);
  EXPECT_TRUE(folder.text().starts_with(OneEntry::kStart + "known = \"on purpose\"\n"))
      << folder.text();
  EXPECT_EQ(folder.run_with("lazy-in-atomic").status, 0);
}

TEST(Ledger, ChangedSaysWhichSideMovedAndUpdateKeepsTheComments) {
  const OneEntry folder(
      "engine_answer = '(0,4)'\nreference_answer = 'größe' # stale\nknown = 'planted'\n# the end");
  const Ran ran = folder.run_with("lazy-in-atomic");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.findings("changed").at(0).at("note"), "the reference (pcre2) moved, from größe");
  EXPECT_EQ(folder.run_with("lazy-in-atomic", {"--update"}).status, 0);
  EXPECT_EQ(folder.text(), OneEntry::kStart +
                               "engine_answer = \"(0,4)\"\nreference_answer = \"(0,2)\" # "
                               "stale\nknown = 'planted'\nkind = \"span\"\n# the end\n");
}

TEST(Ledger, AFixedBugKeepsItsTest) {
  const OneEntry folder("known = 'planted'\n");
  EXPECT_EQ(folder.run_with("none").findings("gone").size(), 1);
  EXPECT_EQ(folder.run_with("none", {"--update"}).status, 0);
  EXPECT_TRUE(folder.text().starts_with(OneEntry::kStart + "# was known = 'planted'\n"))
      << folder.text();
  EXPECT_EQ(folder.run_with("none").status, 0);
  EXPECT_EQ(folder.run_with("lazy-in-atomic").findings("new").size(), 1);
}

TEST(Ledger, AnEntryThatWasNotRunOrNotAnsweredIsNeverGone) {
  const Strings some_cases = Strings{"--regressions", "ledger"} + generated(10);
  EXPECT_EQ(OneEntry("known = 'x'\nengine_versions = '<10'\n")
                .report(planted("none") + some_cases)
                .status,
            0);
  EXPECT_EQ(OneEntry("known = 'x'\nengine_versions = '>=10, <1000'\n")
                .report(planted("none") + some_cases)
                .status,
            1);
  OneEntry folder("known = 'x'\n");
  folder.write(OneEntry::kFile,
               folder.text().replace(folder.text().find("utf"), 3, "no-such-flag"));
  const Ran ran = folder.report(planted("none") + some_cases);
  EXPECT_EQ(ran.status, 0);
  EXPECT_TRUE(says(ran.out, "ours.toml:2 got no answer: a side lacks the flag `no-such-flag`"));
}

TEST(Ledger, EntriesThatNoSuiteClaimsAreReported) {
  const OneEntry folder("");
  folder.write("harness.toml",
               "regressions = 'ledger'\n[[suite]]\nengine = 'pcre2'\nreference = 'pcre2'\nsources "
               "= ['grammar']\n");
  EXPECT_TRUE(says(folder.harness({}).out,
                   "no suite claims the ledger's entries for planted against pcre2 (1)"));
}

TEST(Ledger, SaveAddsAnEntryThatFailsUntilItIsFixed) {
  const Folder folder;
  const Strings rest = Strings{"--regressions", "ledger"} + generated(2000);
  for (int twice = 0; twice < 2; ++twice) {
    const Ran ran = folder.report(planted("zero-count-is-optional") + rest + Strings{"--save"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_EQ(gists(ran), Strings{"span a{0} [] a"});
    EXPECT_EQ(read_ledger(folder.path() / "ledger").size(), 1);
  }
  EXPECT_EQ(folder.report(planted("none") + rest).status, 0);
}

TEST(Ledger, APrintedEntryCanBePasted) {
  const Folder folder;
  folder.write("ledger/.keep", "");
  const Strings suite = planted("zero-count-is-optional") + Strings{"--regressions", "ledger"};
  const std::string out = folder.report(suite + generated(2000)).out;
  const size_t start = out.find("  [[entry]]");
  folder.write("ledger/pasted.toml",
               out.substr(start, out.find("\n\n", start) - start) + "\n  known = 'pasted'");
  EXPECT_EQ(folder.report(suite + generated(2000, 11)).status, 0);
}

Entry numbered_entry(int number) {
  return {"id" + std::to_string(number),
          {"planted"},
          {"pcre2"},
          {{{{{"a{" + std::to_string(number) + "}"}}}}},
          {},
          "",
          "",
          "reason"};
}

TEST(Ledger, KeepsAFilesLineEndsAndByteOrderMark) {
  const Folder folder;
  const std::string saved = std::string(kByteOrderMark) + "# ours\r\n# no final line end";
  folder.write("planted-vs-pcre2.toml", saved);
  LedgerWriter writer(folder.path());
  writer.add(numbered_entry(1));
  writer.commit();
  const std::string text = folder.read("planted-vs-pcre2.toml");
  EXPECT_TRUE(text.starts_with(saved + "\r\n\r\n[[entry]]\r\n"));
  EXPECT_EQ(std::ranges::count(text, '\r'), std::ranges::count(text, '\n'));
}

// Adds entries one at a time from a process of its own, as a separate run would.
pid_t add_in_child(const Path& ledger, int first, int count) {
  const pid_t pid = fork();
  if (pid != 0) return pid;
  for (int number = first; number < first + count; ++number) {
    LedgerWriter writer(ledger);
    writer.add(numbered_entry(number));
    writer.commit();
  }
  _exit(0);
}

TEST(Ledger, TwoWritersAtOnceLoseNothing) {
  const Folder folder;
  for (const pid_t pid : {add_in_child(folder.path(), 0, 20), add_in_child(folder.path(), 20, 20)})
    waitpid(pid, nullptr, 0);
  EXPECT_EQ(read_ledger(folder.path()).size(), 40);
}

TEST(Ledger, SurvivesAWriterThatIsKilled) {
  const Folder folder;
  folder.write("planted-vs-pcre2.toml", "# " + std::string(200000, 'x') + "\n");
  size_t entries = 0;
  for (int round = 0; round < 20 || entries == 0; ++round) {
    const pid_t pid = add_in_child(folder.path(), 1000 * round, 1000);
    usleep(2000 + 1700 * round);
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
    ASSERT_GE(read_ledger(folder.path()).size(), entries);
    entries = read_ledger(folder.path()).size();
    ASSERT_TRUE(folder.read("planted-vs-pcre2.toml").starts_with("# " + std::string(200000, 'x')));
  }
}

TEST(Ledger, AWriteThatFailsChangesNothingAndStillShowsTheFindings) {
  const Folder folder;
  const std::string before = "# " + std::string(2000, 'x') + "\n";
  Strings words;
  std::ranges::transform(planted("zero-count-is-optional") + generated(2000) +
                             Strings{"--regressions", "ledger", "--accept", "x", "--no-opinions"},
                         std::back_inserter(words), shell_word);
  // A limit on file size fails a write halfway, as a full disk does. Root ignores permissions
  // unless it gives that up.
  const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set -dac_override " : "";
  for (const std::string& obstacle :
       {std::string("ulimit -f 2; "),
        "chmod a-w ledger; trap 'chmod u+w ledger' EXIT; " + as_user}) {
    folder.write("ledger/planted-vs-pcre2.toml", before);
    const Ran ran = folder.shell(obstacle + "harness " + join(words, " "));
    EXPECT_EQ(ran.status, 2) << ran;
    EXPECT_TRUE(says(ran.errors, "cannot write ledger/planted-vs-pcre2.toml"));
    EXPECT_TRUE(says(ran.out, "[[entry]]"));
    EXPECT_EQ(folder.read("ledger/planted-vs-pcre2.toml"), before);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path() / "ledger"), {}), 1);
  }
}

TEST(Ledger, AMistakeNamesItsLine) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"knwon = 'x'\n", "ours.toml:8: unknown key `knwon`; did you mean `known`?"},
      {"known = ''\n", "ours.toml:8: `known` must give the reason"},
      {"engine_versions = 'latest'\n", "ours.toml:8: `latest` is not a range"},
      {"covers = [{ needs = ['lazy repeat'] }]\n", "ours.toml:8: `lazy repeat` is not a feature"},
      {"offset = 9\n", "ours.toml:8: `offset` lies past the end"},
  };
  for (const auto& [line, words] : table)
    EXPECT_TRUE(says(OneEntry(line).run_with("none").errors, words));
}

}  // namespace
}  // namespace harness::test
