#include "harness/cli/cli.hpp"

#include "harness/cli/cli_options.hpp"
#include "harness/cli/manual.hpp"
#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/selftest/selftest.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

using Handler = int (*)(const Options&);

class Definitions {
 public:
  Definitions() {
    app_.set_version_flag("--version", "harness " HARNESS_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Exit status: 0 if the run passes; 1 if a finding fails it; 2 if the run could "
        "not be made.");
    add_project(app_, options_);
    add_sides(app_, options_);
    add_sources(app_, options_);
    add_ledger_edits(app_, options_);
    app_.add_flag("--update", options_.update,
                  "Refresh changed entries, and make gone ones entries that must agree");
    add_reports(app_, options_);
    define_replay();
    define_accept();
    define_bisect();
    define_shrink();
    define_ask();
    define_check();
    define_engines();
    define_selftest();
    define_export();
    define_merge();
#ifdef HARNESS_FUZZ
    define_fuzz();
#endif
    define_init();
    define_manual();
  }

  int run(int argc, char** argv) {
    options_.program = argc > 0 ? argv[0] : "harness";
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ExtrasError&) {
      throw unknown_word();
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      throw Error("{}; see --help", error.what());
    }
    if (handler_ != selftest_command) require_quick_checks();
    return handler_(options_);
  }

 private:
  CLI::App& command(const std::string& word, const std::string& help, Handler handler) {
    CLI::App& sub = *app_.add_subcommand(word, help);
    sub.callback([this, handler] { handler_ = handler; });
    add_project(sub, options_);
    return sub;
  }

  void define_replay() {
    CLI::App& sub = command("replay", "Run a report's stored findings again", replay_command);
    sub.add_option("REPORT", options_.report, "A JSON report")->required();
    sub.add_option("ID", options_.ids, "Only these findings");
    add_sides(sub, options_);
    add_reports(sub, options_);
  }

  void define_accept() {
    CLI::App& sub = command("accept", "Record findings of a report as known", accept_command);
    sub.add_option("REPORT", options_.report, "A JSON report")->required();
    sub.add_option("ID", options_.ids, "The findings")->required();
    sub.add_option("--reason", options_.accept,
                   "Why they are known; without it, each joins the entry that it resembles")
        ->check(not_blank());
    add_pin(sub, options_);
  }

  void define_bisect() {
    CLI::App& sub = command("bisect", "Name the commit that brought in, or fixed, each finding",
                            bisect_command);
    sub.add_option("REPORT", options_.report, "A JSON report")->required();
    sub.add_option("ID", options_.ids, "Only these findings; by default, all but the known ones");
    sub.add_option("--good", options_.good, "A commit without them; HEAD by default, with --bad")
        ->type_name("REV")
        ->check(not_blank());
    sub.add_option("--bad", options_.bad,
                   "A commit with them; the report's by default, with --good")
        ->type_name("REV")
        ->check(not_blank());
    add_list(sub, "--suite", options_.suites, "Only this suite; repeatable")->type_name("NAME");
    sub.add_option("--reference", options_.reference, "In place of the report's")
        ->type_name("NAME[@PATH]")
        ->check(not_blank());
    sub.add_option("--json", options_.json, "Write the result as JSON")->type_name("FILE");
    sub.footer(
        "Exit status: 0 if every finding was traced; 1 if one was not; 2 if an end does not "
        "build.");
  }

  void add_flags_and_subject(CLI::App& sub) {
    sub.add_option("--flags,--flag", options_.flags, "Such as ignore-case,utf or max-count=2")
        ->delimiter(',')
        ->type_name("LIST");
    sub.add_option("--operation", options_.operations, "What is asked; `match` by default")
        ->expected(1)
        ->type_name("NAME");
    sub.add_option_function<std::string>(
        "--replacement", [this](const std::string& text) { options_.replacement = text; },
        "The template of a replace, spelt as the pattern is");
    add_number(sub, "--limit", options_.limit, 0, UINT32_MAX,
               "The pieces of a split, or the characters that a region leaves out");
    add_number(sub, "--offset", options_.offset, 0, UINT32_MAX,
               "Where the search starts, in bytes");
    auto* subject = sub.add_option_function<std::string>(
        "--subject", [this](const std::string& text) { options_.subject = text; },
        "The subject, or a file's content");
    sub.add_option("--subject-file", options_.subject_file, "Read it from this file")
        ->type_name("FILE")
        ->excludes(subject);
  }

  void define_ask() {
    CLI::App& sub =
        command("ask", "Show what each regex engine and the specification answer", ask_command);
    add_list(sub, "--pattern", options_.patterns, "In PCRE's spelling")->required();
    add_flags_and_subject(sub);
    sub.add_option("--engine", options_.engine, "Only this engine")
        ->type_name("NAME[@PATH]")
        ->check(not_blank());
  }

  void define_shrink() {
    CLI::App& sub =
        command("shrink", "Minimise a difference that you already have", shrink_command);
    add_list(sub, "--pattern", options_.patterns,
             "In the engine's spelling; repeatable for a search tool or a set")
        ->required();
    add_flags_and_subject(sub);
    sub.add_option("--tree", options_.tree,
                   "A folder of files and ignore files, in place of a subject")
        ->type_name("DIR")
        ->excludes("--subject", "--subject-file");
    sub.add_option("--folder", options_.folder, "Where in the tree the search starts")
        ->type_name("PATH")
        ->needs("--tree");
    sub.add_option("--formula", options_.formula, "Over the patterns, such as '1 and not 2'")
        ->type_name("TEXT");
    add_sides(sub, options_);
    add_ledger_edits(sub, options_);
    add_reports(sub, options_);
  }

  void define_engines() {
    command("engines", "List the engines that are installed, and how to get the rest",
            engines_command)
        .add_option("--describe", options_.engine, "Question this engine, and draft its dialect")
        ->type_name("NAME[@PATH]")
        ->check(not_blank());
  }

  void define_selftest() {
    command("selftest", "Check that harness still sees differences", selftest_command)
        .add_option("--engine", options_.engine, "Check this engine's adapter instead")
        ->type_name("NAME[@PATH]")
        ->check(not_blank());
  }

  void define_export() {
    CLI::App& sub =
        command("export", "Write entries as reproducers, tests or a page", export_command);
    sub.add_option("FORMAT", options_.format,
                   "shell, pcre2test, regex-test, fcs, markdown, or a template file")
        ->required();
    sub.add_option("ID", options_.ids, "Only these entries");
    sub.add_option("--report", options_.report,
                   "Take the findings of this JSON report, not the ledger")
        ->type_name("FILE");
    sub.add_option("--engine", options_.engine, "Only this engine's entries")
        ->type_name("NAME[@PATH]");
    sub.add_option("--reference", options_.reference, "Only those against this reference")
        ->type_name("NAME[@PATH]");
    auto* output = sub.add_option("--output", options_.output, "Write this file, not stdout")
                       ->type_name("FILE")
                       ->check(not_blank());
    sub.add_flag("--check", options_.check_output, "Write nothing, and fail if the file is stale")
        ->needs(output);
  }

  void define_check() {
    CLI::App& sub = command("check", "Check a search engine on your own files", check_command);
    sub.add_option("DIR", options_.corpora, "The suite's corpus by default, or else this folder");
    add_number(sub, "--queries", options_.generate, 1, UINT64_MAX,
               "How many to make up; 200 by default");
    add_number(sub, "--seed", options_.seed, 0, UINT64_MAX,
               "Any 64-bit number; a fresh one by default");
    sub.add_flag("--no-search", options_.no_search, "Compare only the import graph");
    sub.add_flag("--no-graph", options_.no_graph, "Compare only searches");
    sub.add_option("--typescript", options_.typescript,
                   "The TypeScript package to resolve imports with, which is then run")
        ->type_name("DIR")
        ->check(CLI::ExistingPath);
    sub.add_option("--json", options_.json, "Write a JSON report")->type_name("FILE");
    add_sides(sub, options_);
    add_paging(sub, options_);
  }

  void define_merge() {
    CLI::App& sub = command("merge", "Join the reports of a run's shards", merge_command);
    sub.add_option("REPORT", options_.shard_reports, "One JSON report for each shard")->required();
    add_reports(sub, options_);
  }

#ifdef HARNESS_FUZZ
  void define_fuzz() {
    CLI::App& sub = command("fuzz", "Explore guided by coverage, with libFuzzer", fuzz_command);
    sub.add_option("--keep", options_.fuzz_folder,
                   "Where its corpus is kept; .harness-fuzz by default")
        ->type_name("DIR")
        ->check(not_blank());
    add_sides(sub, options_);
    add_exploration(sub, options_);
    sub.get_option("--generate")->description("Cases for each suite, in place of a time");
    sub.get_option("--time")->description("Explore each suite for this long; 60 by default");
    add_ledger_edits(sub, options_);
    add_reports(sub, options_);
  }
#endif

  void define_init() {
    CLI::App& sub =
        *app_.add_subcommand("init", "Write harness.toml, a starter adapter and a CI workflow");
    sub.callback([this] { handler_ = init_command; });
    sub.add_option("plugin|probe|command|http", options_.kind,
                   "How your engine is run: a C or C++ library, a library in any language, a "
                   "tool like grep, or a search server")
        ->required()
        ->check(CLI::IsMember({"plugin", "probe", "command", "http"}).description(""));
    sub.add_option("--name", options_.name, "What to call your engine; `mine` by default")
        ->type_name("NAME")
        ->check(not_blank());
    sub.add_option("--from", options_.origin, "The git repository that CI installs harness from")
        ->type_name("URL");
  }

  void define_manual() {
    CLI::App& sub =
        *app_.add_subcommand("manual", "Print the man page, or completions for a shell");
    auto* format = sub.add_option("man|bash|zsh")
                       ->required()
                       ->check(CLI::IsMember({"man", "bash", "zsh"}).description(""));
    format->description("What to print");
    sub.callback([this, format] {
      say(manual(app_, format->as<std::string>()));
      handler_ = [](const Options&) { return 0; };
    });
  }

  Error unknown_word() const {
    const CLI::App* app = app_.get_subcommands().empty() ? &app_ : app_.get_subcommands().front();
    const std::string word = app_.remaining(true).front();
    Strings choices;
    for (const CLI::App* sub : app->get_subcommands({})) choices.push_back(sub->get_name());
    if (word.starts_with('-')) choices.clear();
    for (const CLI::Option* option : app->get_options()) {
      if (word.starts_with('-') && !option->get_lnames().empty())
        choices.push_back("--" + option->get_lnames().front());
    }
    return Error("{} is not understood; {}", in_quotes(word),
                 choices.empty() ? "see --help" : suggest(word, choices));
  }

  CLI::App app_{
      "Finds the inputs on which a regex engine or a search tool differs from a reference.",
      "harness"};
  Options options_;
  Handler handler_ = run_command;
};

}  // namespace

int run_command_line(int argc, char** argv) { return Definitions().run(argc, argv); }

}  // namespace harness
