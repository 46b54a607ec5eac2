#include <numeric>

#include "harness/selftest/selftest.hpp"
#include "model/pattern/respell.hpp"
#include "oracles/detection/detect_dialect.hpp"

namespace harness {
namespace {

std::vector<Text> files_to_search() {
  std::string many;
  for (int i = 0; i < 250; ++i) many += "again\n";
  return {{"one\n\ntwo one one\n", "a.txt"},
          {"deep\n", "b/c/d.py"},
          {"\ncolon\n", "e f:1:é.txt"},
          {"a -v\nsay \"x\" & y=%41\nnaïve\nlast", "g.txt"},
          {many, "h.txt"},
          {"two\n", "i.py"}};
}

class AdapterChecks {
 public:
  AdapterChecks(Project& project, const Engine& engine, const OnCheck& on_check)
      : project_(project),
        on_check_(on_check),
        engine_(engine),
        syntax_(engine.dialect.syntax),
        tests_(project.catalog()),
        tester_(tests_, engine, project.workspace()) {}

  void run() {
    if (engine_.dialect.search) {
      relaying_hits();
      flags(tests_.search_flags);
    } else {
      relaying();
      flags(tests_.flags);
    }
    operation_checks(project_, engine_, on_check_);
    constructs();
    undeclared();
  }

 private:
  // Checks one answer. `expected` is cut down if the build does not report groups or spans.
  void expect(std::string what, const std::string& pattern, const std::string& subject,
              std::string expected, std::string_view remedy) {
    const auto answer = tester_.ask(syntax_, pattern, subject);
    if (!answer || answer->is(Reason::kUnsupported)) {
      on_check_({std::move(what), "", "it cannot be asked this"});
      return;
    }
    if (expected.starts_with('(') && !engine_.build.gives_captures())
      expected =
          engine_.build.answers == "match" ? "match" : expected.substr(0, expected.find(')') + 1);
    record(std::move(what), is_answer(*answer, expected),
           fmt::format("`{}` on {} answers {}, not {}; {}", visible(pattern), in_quotes(subject),
                       show(*answer), expected, remedy));
  }

  void record(std::string what, bool passed, std::string fault) {
    on_check_({std::move(what), passed ? "" : std::move(fault)});
  }

  void relaying() {
    expect("a match", "b", "abc", "(1,2)", "give the start and the end");
    expect("no match", "b", "ac", "nomatch", "see how the adapter reports that");
    expect("an empty subject", "a*", "", "(0,0)", "keep empty fields when splitting a request");
    expect("an empty pattern", "", "a", "(0,0)", "keep empty fields when splitting a request");
    expect("offsets on multi-byte text", "(b)", "é€😀b", "(9,10)(9,10)",
           "check what the build says that `offsets` count");
    expect("unset groups", "(a)?(b)(c)?", "b", "(0,1)(-)(0,1)(-)",
           "give -1,-1 for each, also at the end");
    expect("NUL in a subject", "b", std::string("a\0b", 3), "(2,3)",
           "pass the length, or answer that it is unsupported");
    expect("line ends and tabs in a subject", "b", "\r\n\tb", "(3,4)", "pass the bytes unchanged");
    expect("a long subject", "b", std::string(100000, 'a') + "b", "(100000,100001)",
           "read lines of any length");
    const Answer refusal = tester_.ask_exactly("(a", "a", {});
    record("a refusal", refusal.is(Reason::kRefused),
           fmt::format("`(a` answers {}; catch the engine's error, and relay it", show(refusal)));
    expect("a match after a refusal", "b", "abc", "(1,2)", "keep no state between requests");
    batch();
  }

  void batch() {
    Side side(engine_, project_.workspace());
    const std::vector<Case> cases(side.batch_size(), Case{{}, {{"ab"}, {""}, {"b"}, {""}}});
    for (Request& request : side.prepare(cases)) request.patterns = {"b"};
    side.start();
    side.finish(Patience::kLong);
    const Reply& last = side.reply(cases.size() - 1);
    record("many requests at once, of several subjects",
           last[0].matched() && last[1].is_no_match() && last[2].matched() && last[3].is_no_match(),
           "answer each subject, in order");
  }

  // A file that the description leaves out, or the part past a declared limit, is not judged.
  void expect_lines(std::string what, const Strings& patterns, const Strings& globs,
                    const std::map<std::string, std::vector<int64_t>>& expected,
                    std::string_view remedy) {
    const Reply reply = tester_.search(patterns, files_, {}, globs);
    if (std::ranges::all_of(reply,
                            [](const Answer& answer) { return answer.is(Reason::kUnsupported); }))
      return on_check_({std::move(what), "", reply.front().message});
    for (size_t i = 0; i < files_.size(); ++i) {
      const auto listed = expected.find(files_[i].name);
      Lines lines;
      if (listed != expected.end()) lines.items = listed->second;
      std::erase_if(lines.items, [&](int64_t line) {
        return line > reply[i].through() && !has(reply[i].lines(), line);
      });
      const Answer right(lines);
      if (reply[i] == right || reply[i].is(Reason::kUnsupported)) continue;
      return record(
          std::move(what), false,
          fmt::format("`{}` in {} answers {}, not {}; {}", patterns[0], files_[i].name,
                      show(reply[i]), show(right), reply[i].decided() ? remedy : reply[i].message));
    }
    record(std::move(what), true, "");
  }

  void relaying_hits() {
    expect_lines("line numbers", {"one"}, {}, {{"a.txt", {1, 3}}},
                 "give each hit's file and line, counting from 1");
    expect_lines("no match", {"absent"}, {}, {}, "give no hits, and no error");
    expect_lines("several files", {"two"}, {}, {{"a.txt", {3}}, {"i.py", {1}}},
                 "search every file");
    expect_lines("a file in a folder", {"deep"}, {}, {{"b/c/d.py", {1}}},
                 "search folders too, and give paths from the root");
    expect_lines("a name with a blank and colons", {"colon"}, {}, {{"e f:1:é.txt", {2}}},
                 "give names as they are");
    expect_lines("a pattern with a leading dash", {"-v"}, {}, {{"g.txt", {1}}},
                 "put -e or -- before it");
    expect_lines("a pattern with blanks and quotes", {"say \"x\" & y=%41"}, {}, {{"g.txt", {2}}},
                 "escape it, so that it stays one pattern");
    expect_lines("a pattern beyond ASCII", {"naïve"}, {}, {{"g.txt", {3}}}, "pass it as UTF-8");
    expect_lines("a last line with no line feed", {"last"}, {}, {{"g.txt", {4}}}, "search it too");
    std::vector<int64_t> all(250);
    std::iota(all.begin(), all.end(), 1);
    expect_lines("250 hits in a file", {"again"}, {}, {{"h.txt", all}},
                 "turn its limits off, or declare them in `caps`");
    expect_lines("a glob", {"two"}, {"*.py"}, {{"i.py", {1}}}, "pass it on, or take it out");
    if (tester_.has_flag(kSeveralPatternsFlag)) {
      expect_lines("several patterns", {"deep", "last"}, {}, {{"b/c/d.py", {1}}, {"g.txt", {4}}},
                   "a line matches if any one does");
    }
    if (!syntax_.has(Construct::kClass)) return;
    const Answer refusal = tester_.ask_exactly("[a", "a", {});
    record("a refusal", refusal.is(Reason::kRefused),
           fmt::format("`[a` answers {}; {}", show(refusal), advice_on_refusing(refusal)));
  }

  [[nodiscard]] std::string advice_on_refusing(const Answer& answer) const {
    constexpr std::string_view kExit = "exit ";
    const std::string& adapter = engine_.description.adapter;
    if (adapter == "search-probe")
      return R"(catch the engine's error, and answer {"refused": "..."})";
    if (!answer.is(Reason::kCrash)) return "name its words in `refusal_messages`";
    if (adapter != "command" || !answer.type().starts_with(kExit))
      return "a bad pattern must not kill it";
    return fmt::format("if that is how it refuses a pattern, set `refusal_status = {}`",
                       answer.type().substr(kExit.size()));
  }

  void flags(const std::vector<CapabilityTests::Row>& tests) {
    const Dialect& dialect = engine_.dialect;
    for (const CapabilityTests::Row& test : tests) {
      if (!tester_.has_flag(test.key)) continue;
      const bool always = has(dialect.always, test.key);
      const FlagEffect effect = effect_of(tester_, test);
      record("the flag " + test.key,
             effect == (always ? FlagEffect::kAlways : FlagEffect::kSwitches),
             effect == FlagEffect::kAlways
                 ? "it is on even when not asked for; move it to `always`"
                 : fmt::format("`{}` on {} does not answer {}; pass the flag on, or take it out",
                               test.values[0], in_quotes(test.values[1]), test.values[2]));
    }
    if (!tester_.has_flag(kOffsetFlag)) return;
    record("a start offset", takes_offset(tester_), "the search does not start there");
    const Strings utf = tester_.has_flag("utf") ? Strings{"utf"} : Strings();
    const Answer later = tester_.ask_exactly("a", "éa😀a", utf, 7);
    record("a start offset on multi-byte text", is_answer(later, "(7,8)") || later.is_bare_match(),
           fmt::format("it answers {}, not (7,8); the start counts what `offsets` count",
                       show(later)));
    record("assertions see the text before the start",
           !tester_.ask_exactly("^b", "ab", {}, 1).matched(),
           "`^b` matches \"ab\" from offset 1; do not cut the subject");
  }

  void constructs() {
    uint64_t passed = 0;
    for (const ConstructInfo& info : kConstructs) {
      for (const Spelling& spelling : syntax_.of(info.construct)) {
        const auto fault = tester_.fault_of(syntax_, info.construct, spelling);
        if (fault == "") ++passed;
        if (fault && !fault->empty())
          on_check_({fmt::format("the construct {}", info.name), *fault});
      }
    }
    record(counted(passed, "declared spelling"), passed > 0, "none of them works");
  }

  // An undeclared construct is no fault, but it is never tried, so this notes it.
  void undeclared() {
    const Dialect found = detect_dialect(project_.catalog(), engine_, project_.workspace()).dialect;
    Strings extra;
    for (const ConstructInfo& info : kConstructs) {
      if (found.syntax.has(info.construct) && !syntax_.has(info.construct)) {
        extra.push_back(
            fmt::format("{} `{}`", info.name, template_of(found.syntax.of(info.construct)[0])));
      }
    }
    for (const std::string& flag : found.flags) {
      if (!tester_.has_flag(flag)) extra.push_back("the flag " + flag);
    }
    on_check_({"all that it accepts is declared", "",
               extra.empty()
                   ? ""
                   : fmt::format("it also has {}; `harness engines --describe {}` drafts them",
                                 join(extra, ", "), engine_.name)});
  }

  Project& project_;
  const OnCheck& on_check_;
  const Engine& engine_;
  const Syntax& syntax_;
  CapabilityTests tests_;
  EngineTester tester_;
  const std::vector<Text> files_ = files_to_search();
};

}  // namespace

void adapter_checks(Project& project, const std::string& label, const OnCheck& on_check) {
  AdapterChecks(project, project.engine(label), on_check).run();
}

}  // namespace harness
