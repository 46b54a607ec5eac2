// Edits under a live index: SQLite's, with one planted fault at a time, and csearch's.
#include "model/history.hpp"

#include "generators/histories.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

// The interpreter itself, since a launcher on PATH may take longer than all of a probe's work.
const std::string& python_program() {
  static const std::string kProgram =
      run_step({{"python3", "-c", "import sys; print(sys.executable, end='')"}}, "finding Python");
  return kProgram;
}

class StaleProject : public Folder {
 public:
  explicit StaleProject(const std::string& fault) { plant(fault); }

  void plant(const std::string& fault) const {
    write("harness.toml",
          "[engine.mine]\nextends = 'sqlite-fts'\ncommand = " +
              toml_strings({python_program(), "-ISB",
                            HARNESS_SOURCE_DIR "/tests/tools/stale_probe.py", fault}));
  }

  [[nodiscard]] Ran histories(const Strings& more) const {
    return report(Strings{"--engine", "mine", "--source", "regressions,history", "--jobs", "1"} +
                  more);
  }
};

struct StaleFault {
  std::string fault;
  std::string seed;
  std::string event;
};

class PlantedInIndex : public ::testing::TestWithParam<StaleFault> {};

TEST_P(PlantedInIndex, IsOneFindingOfAtMostFourSteps) {
  const Ran ran =
      StaleProject(GetParam().fault).histories({"--seed", GetParam().seed, "--generate", "3"});
  ASSERT_EQ(ran.status, 1) << ran;
  ASSERT_EQ(ran.findings().size(), 1) << ran;
  const Json steps = ran.findings()[0]["steps"];
  ASSERT_LE(steps.size(), 4) << ran;
  EXPECT_EQ(steps[steps.size() - 2]["event"], GetParam().event) << ran;
  EXPECT_EQ(ran.findings()[0]["wrong"], "engine");
}

INSTANTIATE_TEST_SUITE_P(History, PlantedInIndex,
                         ::testing::Values(StaleFault{"misses-delete", "2", "delete"},
                                           StaleFault{"misses-rename", "1", "rename"},
                                           StaleFault{"loses-edits", "1", "restart"}),
                         [](const auto& test) { return test.param.event; });

constexpr std::string_view kStaleEntry = R"([[entry]]
engine = "{engine}"
reference = "rg"
kind = "extra"
earlier = [
  { event = "initial", file = "a.txt", content = "alpha\n" },
  { event = "{event}", file = "{file}"{more} },
]
pattern = "alpha"
flags = ["fixed"]
file = "a.txt"
subject = "{subject}"
engine_answer = "line 1"
reference_answer = "nomatch"
known = "planted"
)";

std::string stale_entry(Values values) {
  values.insert(
      {{"engine", "mine"}, {"event", "delete"}, {"file", "a.txt"}, {"more", ""}, {"subject", ""}});
  return expand(kStaleEntry, values);
}

TEST(History, AnEntryIsKnownUntilTheFaultIsGoneAndExcusesNoOtherFault) {
  const StaleProject project("misses-delete");
  project.write("regressions/stale.toml", stale_entry({}));
  const Ran known = project.histories({"--seed", "2", "--generate", "3"});
  ASSERT_EQ(known.status, 0) << known;
  EXPECT_GT(known.findings("known").at(0)["hits"], 0);

  project.plant("misses-rename");
  const Ran other = project.histories({"--seed", "1", "--generate", "3"});
  EXPECT_EQ(other.findings("gone").size(), 1) << other;
  EXPECT_EQ(other.findings("new").size(), 1) << other;
}

TEST(History, AnEntryWhoseStepsCannotHappenIsRefused) {
  const StaleProject project("none");
  for (const auto& [values, words] : std::vector<std::pair<Values, std::string>>{
           {{{"file", "b.txt"}}, "step 2 of the history, `delete`"},
           {{{"event", "write"}, {"file", "../b"}, {"more", ", content = ''"}}, "step 2"},
           {{{"event", "rename"}, {"more", ", to = '/b'"}}, "step 2"},
           {{{"subject", "alpha"}}, "what the steps leave"}}) {
    project.write("regressions/stale.toml", stale_entry(values));
    const Ran ran = project.histories({"--generate", "1"});
    EXPECT_EQ(ran.status, 2) << ran;
    EXPECT_TRUE(says(ran.errors, words));
  }
}

TEST(History, AProbeThatOffersNothingIsIndexedAgain) {
  const Ran ran = StaleProject("offers-nothing").histories({"--seed", "1", "--generate", "8"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.suite()["skipped"], 0) << ran;
}

TEST(History, ACommandThatIsNotUpdatedMissesLinesAndItsExportShowsThat) {
  const Folder project;
  const Strings run{"--source", "history", "--seed", "4", "--generate", "2", "--jobs", "1"};
  const Ran sound = project.report(run + Strings{"--engine", "csearch"});
  EXPECT_EQ(sound.status, 0) << sound;

  project.write("harness.toml", "[engine.mine]\nextends = 'csearch'\nhistory.update = ['true']\n");
  const Ran stale = project.report(run + Strings{"--engine", "mine", "--accept", "planted"});
  ASSERT_EQ(stale.findings().size(), 1) << stale;
  EXPECT_EQ(stale.findings()[0]["kind"], "miss");
  const auto lines_shown = [&] {
    project.write("again.sh", project.harness({"export", "shell"}).out);
    const Ran again = project.shell("bash again.sh");
    return std::ranges::count_if(lines_of(again.out),
                                 [](std::string_view line) { return line.contains("alpha"); });
  };
  // Only the reference finds the line, until the engine has its real update again.
  EXPECT_EQ(lines_shown(), 1);
  project.write("harness.toml", "[engine.mine]\nextends = 'csearch'\n");
  EXPECT_EQ(lines_shown(), 2);
}

TEST(History, EveryEventIsGeneratedOnFilesAndFoldersButNoneThatIsDeclaredUnseen) {
  const DialectPair dialects = dialects_of("fcs", "rg");
  std::set<std::string> seen;
  for (uint64_t number = kSearchesPerHistory - 1; number < 400; number += kSearchesPerHistory) {
    FileTree tree;
    bool stopped = false;
    for (const Case& step : history_case(dialects, 1, number).earlier) {
      const Event event = step.event.value_or(Event());
      seen.insert(std::string(event.name()) +
                  (tree.folders().contains(event.file) ? " folder" : "") +
                  (stopped && event.is_edit() ? " stopped" : ""));
      stopped = event.is_edit() ? stopped : event.type == Event::kStop;
      ASSERT_TRUE(tree.take(step));
    }
  }
  for (const std::string_view event : Event::kNames) EXPECT_TRUE(has(seen, event)) << event;
  for (const char* event :
       {"delete folder", "rename folder", "write stopped", "rename folder stopped"})
    EXPECT_TRUE(seen.contains(event)) << event;
  EXPECT_FALSE(seen.contains("rewrite stopped"));
}

}  // namespace
}  // namespace harness::test
