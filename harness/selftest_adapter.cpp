#include "harness/selftest.hpp"
#include "model/respell.hpp"
#include "oracles/survey.hpp"

namespace harness {
namespace {

class AdapterChecks {
 public:
  AdapterChecks(Project& project, const Engine& engine)
      : project_(project),
        engine_(engine),
        syntax_(engine.dialect.syntax),
        trials_(project.catalog()),
        interview_(project.catalog(), engine, project.venue()) {}

  std::vector<Checked> run() {
    relaying();
    flags();
    constructs();
    undeclared();
    return std::move(checked_);
  }

 private:
  // `expected` is cut down to what the build says that it answers.
  void expect(std::string what, const std::string& pattern, const std::string& subject,
              std::string expected, std::string_view remedy) {
    const auto answer = interview_.ask(syntax_, pattern, subject);
    if (!answer || answer->outcome == Outcome::kUnsupported) {
      checked_.push_back({std::move(what), "", "it cannot be asked this"});
      return;
    }
    if (expected.starts_with('(') && engine_.build.answers != "captures")
      expected =
          engine_.build.answers == "match" ? "match" : expected.substr(0, expected.find(')') + 1);
    record(std::move(what), is_answer(*answer, expected),
           fmt::format("`{}` on {} answers {}, not {}; {}", visible(pattern), in_quotes(subject),
                       show(*answer), expected, remedy));
  }

  void record(std::string what, bool passed, std::string fault) {
    checked_.push_back({std::move(what), passed ? "" : std::move(fault)});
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
    const Answer refusal = interview_.ask_exactly("(a", "a", {});
    record("a refusal", refusal.outcome == Outcome::kRefused,
           fmt::format("`(a` answers {}; catch the engine's error, and relay it", show(refusal)));
    expect("a match after a refusal", "b", "abc", "(1,2)", "keep no state between requests");
    batch();
  }

  void batch() {
    Side side(engine_, project_.venue());
    const std::vector<Case> cases(side.batch_size(), Case{{}, {{"ab"}, {""}, {"b"}, {""}}});
    for (Request& request : side.prepare(cases)) request.patterns = {"b"};
    side.start();
    side.finish(Patience::kLong);
    const Reply& last = side.reply(cases.size() - 1);
    record("many requests at once, of several subjects",
           last[0].matched() && last[1].outcome == Outcome::kNoMatch && last[2].matched() &&
               last[3].outcome == Outcome::kNoMatch,
           "answer each subject, in order");
  }

  void flags() {
    const Dialect& dialect = engine_.dialect;
    for (const TrialSheet::Row& trial : trials_.flags) {
      if (!interview_.has_flag(trial.key)) continue;
      const bool always = has(dialect.always, trial.key);
      const FlagEffect effect = effect_of(interview_, trial);
      record("the flag " + trial.key,
             effect == (always ? FlagEffect::kAlways : FlagEffect::kSwitches),
             effect == FlagEffect::kAlways
                 ? "it is on even when not asked for; move it to `always`"
                 : fmt::format("`{}` on {} does not answer {}; pass the flag on, or take it out",
                               trial.values[0], in_quotes(trial.values[1]), trial.values[2]));
    }
    if (!interview_.has_flag(kOffsetFlag)) return;
    record("a start offset", takes_offset(interview_), "the search does not start there");
    const Strings utf = interview_.has_flag("utf") ? Strings{"utf"} : Strings();
    const Answer later = interview_.ask_exactly("a", "éa😀a", utf, 7);
    record("a start offset on multi-byte text",
           is_answer(later, "(7,8)") || later.outcome == Outcome::kMatch,
           fmt::format("it answers {}, not (7,8); the start counts what `offsets` count",
                       show(later)));
    record("assertions see the text before the start",
           !interview_.ask_exactly("^b", "ab", {}, 1).matched(),
           "`^b` matches \"ab\" from offset 1; do not cut the subject");
  }

  void constructs() {
    uint64_t passed = 0;
    for (const ConstructInfo& info : kConstructs) {
      for (const Spelling& spelling : syntax_.of(info.construct)) {
        const auto fault = interview_.fault_of(trials_, syntax_, info.construct, spelling);
        if (fault == "") ++passed;
        if (fault && !fault->empty())
          checked_.push_back({fmt::format("the construct {}", info.name), *fault});
      }
    }
    record(counted(passed, "declared spelling"), passed > 0, "none of them works");
  }

  // Not a fault: such a construct is only never tried.
  void undeclared() {
    const Dialect found = survey(project_.catalog(), engine_, project_.venue());
    Strings extra;
    for (const ConstructInfo& info : kConstructs) {
      if (found.syntax.has(info.construct) && !syntax_.has(info.construct)) {
        extra.push_back(
            fmt::format("{} `{}`", info.name, template_of(found.syntax.of(info.construct)[0])));
      }
    }
    for (const std::string& flag : found.flags) {
      if (!interview_.has_flag(flag)) extra.push_back("the flag " + flag);
    }
    checked_.push_back(
        {"all that it accepts is declared", "",
         extra.empty() ? ""
                       : fmt::format("it also has {}; `harness engines --describe {}` drafts them",
                                     join(extra, ", "), engine_.name)});
  }

  Project& project_;
  const Engine& engine_;
  const Syntax& syntax_;
  TrialSheet trials_;
  Interview interview_;
  std::vector<Checked> checked_;
};

}  // namespace

std::vector<Checked> adapter_checks(Project& project, const std::string& label) {
  const Engine& engine = project.engine(label);
  if (engine.dialect.search)
    throw Error("`{}` is a search tool, and selftest checks only plugins and probes", label);
  return AdapterChecks(project, engine).run();
}

}  // namespace harness
