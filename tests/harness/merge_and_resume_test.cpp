// A run made in parts, as shards or either side of a kill, reports what the whole run does.
#include "harness/run/ranges.hpp"
#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

Strings planted_run(const std::string& cases, const std::string& seed = "3") {
  return {"--config",
          HARNESS_SOURCE_DIR "/tests/tools/planted.toml",
          "--regressions",
          "regressions",
          "--engine",
          "planted@dollar-only-at-end,lazy-in-atomic,digit-stays-ascii,boundary-at-underscore",
          "--source",
          "regressions,axes,grammar,corpus",
          "--seed",
          seed,
          "--generate",
          cases};
}

Json without_timing(const Ran& ran) {
  Json suite = ran.suite();
  suite.erase("seconds");
  suite.erase("notes");
  return suite;
}

// A costly case near its deadline is compared in one run and skipped in the next.
Json steady(const Ran& ran) {
  const Json& suite = ran.suite();
  return {suite.at("findings"), suite.at("cases"),
          suite.at("checks").get<int>() + suite.at("skipped").get<int>()};
}

Strings run_shards(const Folder& folder, const Strings& run, int count) {
  Strings files;
  for (int number = 1; number <= count; ++number) {
    files.push_back(fmt::format("{}.json", number));
    folder.harness(run + Strings{"--shard", fmt::format("{}/{}", number, count), "--jobs", "1",
                                 "--no-opinions", "--json", files.back()});
  }
  return files;
}

// One entry is known, and one must agree and does not.
void fill_ledger(const Folder& folder) {
  folder.write("regressions/.keep", "");
  const Json findings = folder.report(planted_run("3000", "2")).findings("new");
  ASSERT_GE(findings.size(), 2U);
  folder.harness({"accept", "report.json", findings[1]["id"], "--reason", "known"});
  folder.write("regressions/failing.toml", findings[0]["toml"]);
}

TEST(Merge, ShardsGiveExactlyTheWholeRun) {
  const Folder folder;
  fill_ledger(folder);
  const Ran whole = folder.report(planted_run("3000"));
  ASSERT_EQ(whole.findings("known").size(), 1U) << whole;
  ASSERT_EQ(whole.suite()["failing_entries"].size(), 1U);
  const Strings files = run_shards(folder, planted_run("3000"), 3);
  const Ran merged = folder.report({"merge", files[2], files[0], files[1]});
  EXPECT_EQ(merged.status, 1);
  EXPECT_EQ(Json::diff(without_timing(whole), without_timing(merged)), Json::array());
}

const std::string kCountsRepeats = "without being shrunk";

// The first fault shows in one case in a hundred, and the second in one in a thousand.
Strings with_a_common_bug(const Strings& more = {}) {
  return planted("last-empty-branch-dropped,lazy-in-atomic") + generated(4000) + more;
}

TEST(CommonBug, IsCountedAlikeByShardsAndHidesNoRareOne) {
  const Folder folder;
  const Ran whole = folder.report(with_a_common_bug({"--jobs", "2"}));
  ASSERT_EQ(whole.status, 1) << whole;
  EXPECT_TRUE(says(whole.out, kCountsRepeats));
  EXPECT_TRUE(says(whole.out, "(?>"));
  const Ran merged = folder.report(Strings{"merge"} + run_shards(folder, with_a_common_bug(), 3));
  EXPECT_EQ(Json::diff(steady(whole), steady(merged)), Json::array());
}

TEST(CommonBug, IsLearnedAsARunAgainstTheClockGoes) {
  const Ran ran = Folder().report(planted("last-empty-branch-dropped,lazy-in-atomic") +
                                  generated(4000) + Strings{"--time", "600", "--jobs", "2"});
  ASSERT_EQ(ran.status, 1) << ran;
  EXPECT_TRUE(says(ran.out, kCountsRepeats));
  EXPECT_TRUE(says(ran.out, "(?>"));
}

TEST(TimeLimit, SaysWhenTheFixedSourcesLeftNoneForGeneratedCases) {
  const Ran ran = Folder().report({"--engine", "pcre2", "--reference", "pcre2", "--source",
                                   "axes,grammar", "--time", "0.000001"});
  EXPECT_TRUE(says(ran.out, "took all of --time, so no case was generated"));
}

TEST(CommonBug, IsProvedAtEachHitUnlessItFailsTheRun) {
  const Folder folder;
  const Strings ledger{"--regressions", "ledger"};
  const Ran accepted = folder.report(with_a_common_bug(ledger + Strings{"--accept", "planted"}));
  EXPECT_FALSE(says(accepted.out, kCountsRepeats));
  const Ran green = folder.report(with_a_common_bug(ledger));
  EXPECT_EQ(green.status, 0) << green;
  EXPECT_FALSE(says(green.out, kCountsRepeats));
}

TEST(Merge, RefusesWhatIsNotOneWholeRun) {
  const Folder folder;
  run_shards(folder,
             {"--engine", "pcre2-jit", "--source", "grammar", "--seed", "1", "--generate", "20"},
             2);
  const auto refusal = [&](const Strings& files) {
    const Ran ran = folder.harness(Strings{"merge"} + files);
    EXPECT_EQ(ran.status, 2) << ran;
    return ran.errors;
  };
  EXPECT_TRUE(says(refusal({"1.json"}), "shard 2/2 is missing"));
  EXPECT_TRUE(says(refusal({"2.json"}), "shard 1/2 is missing"));
  EXPECT_TRUE(says(refusal({"1.json", "2.json", "2.json"}), "shard 2/2 is given twice"));
  const std::vector<std::tuple<std::string, Json, std::string>> changes{
      {"/seed", "2", "its seed"},
      {"/version", "0.0.1", "version of harness"},
      {"/generator", 0, "generator version"},
      {"/shard/1", 3, "number of shards"},
      {"/interrupted", true, "did not finish"},
      {"/suites/0/name", "other", "list of suites"},
      {"/suites/0/engine_build/version", "1", "its engine"},
      {"/suites/0/reference_build/version", "1", "its reference"},
      {"/suites/0/corpus_digest", "1", "corpus digest"},
      {"/suites/0/selection", "--generate 21", "its selection"},
      {"/suites/0/cases_digest", "1", "dialects"},
      {"/suites/0/ledger_digest", "1", "ledger"}};
  for (const auto& [place, value, message] : changes) {
    Json other = Json::parse(folder.read("2.json"));
    other[Json::json_pointer(place)] = value;
    folder.write("other.json", dump(other));
    EXPECT_TRUE(says(refusal({"1.json", "other.json"}), message));
  }
}

TEST(Merge, ShardsThatAllRanNothingAreNotGreen) {
  const Folder folder;
  const Strings files =
      run_shards(folder, {"--engine", "pcre2-jit", "--seed", "1", "--only", "no such text"}, 2);
  EXPECT_TRUE(says(folder.harness(Strings{"merge"} + files).errors, "no case was run"));
}

TEST(Merge, RunsUnderGnuParallelWithOptionsAsText) {
  const Folder folder;
  folder.write("a {} $(b) 'c/text", "some words\n");
  const std::string options =
      R"( --engine pcre2-jit --source corpus --corpus "a {} \$(b) 'c" --seed 1 --generate 300 --jobs 1)";
  const Ran sharded = folder.shell("'" HARNESS_SOURCE_DIR "/ci/parallel' out 3" + options);
  const Ran whole = folder.shell("harness" + options);
  ASSERT_LT(whole.status, 2) << whole;
  EXPECT_EQ(sharded.status, whole.status) << sharded;
  EXPECT_EQ(lines_of(sharded.out).back(), lines_of(whole.out).back());
}

TEST(Checkpoint, AKilledRunResumesToExactlyTheWholeRun) {
  const Folder folder;
  fill_ledger(folder);
  const Strings run = planted_run("80000", "6");
  const Ran whole = folder.report(run);
  // The run is held up, so that a checkpoint falls due part of the way through on any machine.
  const Strings saving = run + Strings{"--checkpoint", "saved", "--jobs", "2"};
  folder.write("words", join(saving, std::string(1, '\0')));
  const Ran killed = folder.shell(R"sh(
      mapfile -d '' words <words
      harness "${words[@]}" >/dev/null & run=$!
      until [[ -e saved ]]; do kill -0 $run || exit 1; sleep 0.01; done
      until grep -qs '"generated": \[' saved; do
        kill -STOP $run && sleep 0.4 && kill -CONT $run && sleep 0.02 || exit 1
      done
      kill -KILL $run)sh");
  ASSERT_EQ(killed.status, 0) << killed;
  const Json saved = Json::parse(folder.read("saved"));
  EXPECT_LT(saved["suites"][0]["cases"], whole.suite()["cases"]);
  EXPECT_EQ(folder.harness({"replay", "saved", "--config", run[1], "--no-opinions"}).status, 1);

  EXPECT_TRUE(
      says(folder.harness(planted_run("80000", "4") + Strings{"--checkpoint", "saved"}).errors,
           "its seed"));
  EXPECT_TRUE(
      says(folder.harness(planted_run("80001", "6") + Strings{"--checkpoint", "saved"}).errors,
           "its selection"));
  const Ran resumed = folder.report(saving);
  EXPECT_TRUE(says(resumed.out, "resumed after"));
  EXPECT_EQ(Json::diff(steady(whole), steady(resumed)), Json::array());
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "saved"));
}

TEST(Checkpoint, NeverReplacesAnotherFile) {
  const Folder folder;
  const Strings run{"--engine", "pcre2-jit", "--source",   "grammar",
                    "--seed",   "1",         "--generate", "10"};
  folder.report(run);
  folder.write("notes", "mine");
  for (const std::string file : {"report.json", "notes"}) {
    const std::string before = folder.read(file);
    EXPECT_EQ(folder.harness(run + Strings{"--checkpoint", file}).status, 2);
    EXPECT_EQ(folder.read(file), before);
  }
  EXPECT_TRUE(says(folder.harness(run + Strings{"--checkpoint", "a", "--json", "./a"}).errors,
                   "named twice"));
}

TEST(Ranges, JoinThoseThatTouch) {
  Ranges ranges;
  for (const auto& [begin, end] : {std::pair(8U, 9U), {0U, 2U}, {4U, 6U}, {2U, 4U}, {1U, 3U}})
    ranges.add(begin, end);
  EXPECT_EQ(ranges.ends, (std::map<uint64_t, uint64_t>{{0, 6}, {8, 9}}));
  EXPECT_TRUE(ranges.holds(5));
  EXPECT_FALSE(ranges.holds(6));
  EXPECT_EQ(ranges.next_change(0), 6U);
  EXPECT_EQ(ranges.next_change(6), 8U);
  EXPECT_EQ(ranges.next_change(9), UINT64_MAX);
}

}  // namespace
}  // namespace harness::test
