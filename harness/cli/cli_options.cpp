#include "harness/cli/cli_options.hpp"

#include "harness/operations.hpp"
#include "harness/suite.hpp"

namespace harness {
namespace {

Shard read_shard(const std::string& text) {
  const auto parts = split(text, "/");
  const Shard shard{to_number(parts.front()).value_or(0), to_number(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.number < 1 || shard.number > shard.count)
    throw Error("--shard takes K/N with K from 1 to N, not {}", in_quotes(text));
  return shard;
}

}  // namespace

CLI::Option* add_list(CLI::App& app, const std::string& flag, Strings& target,
                      const std::string& help) {
  return app
      .add_option_function<std::string>(
          flag, [&target](const std::string& item) { target.push_back(item); }, help)
      ->trigger_on_parse();
}

CLI::Validator not_blank() {
  return {[](const std::string& text) {
            return text.find_first_not_of(' ') == std::string::npos ? "it cannot be empty" : "";
          },
          ""};
}

void add_project(CLI::App& app, Options& options) {
  app.add_option("--config", options.config, "The project file; ./harness.toml by default")
      ->type_name("FILE");
  app.add_option("--regressions", options.regressions,
                 "The ledger, or `none`; regressions/ by default")
      ->type_name("DIR")
      ->check(not_blank());
}

void add_sides(CLI::App& app, Options& options) {
  app.add_option("--engine", options.engine,
                 "The engine under test; NAME@git:REV builds that commit")
      ->type_name("NAME[@PATH]")
      ->check(not_blank());
  app.add_option(
         "--reference", options.reference,
         "What it is compared with; `spec` for the specification, `self` for equivalent patterns")
      ->type_name("NAME[@PATH]")
      ->check(not_blank());
  add_list(app, "--suite", options.suites, "Only this suite; repeatable")->type_name("NAME");
  add_number(app, "--jobs", options.jobs, 1, 1024,
             "Worker processes; one for each core by default");
}

void add_exploration(CLI::App& app, Options& options) {
  add_number(app, "--generate", options.generate, 0, UINT64_MAX,
             "Generated cases for each suite; 500 by default");
  const auto read_time = [&options](double seconds) {
    if (!(seconds > 0 && seconds < 1e8)) throw Error("--time takes a number of seconds above 0");
    options.time = seconds;
  };
  app.add_option_function<double>("--time", read_time, "Or explore each suite for this long")
      ->type_name("SECONDS");
  add_number(app, "--seed", options.seed, 0, UINT64_MAX,
             "Any 64-bit number; a fresh one by default");
  app.add_option("--source", options.sources, "Only these of: " + join(source_names(), ", "))
      ->delimiter(',')
      ->type_name("LIST");
  app.add_option("--operation", options.operations,
                 "Only these of: " + join(operation_names(), ", "))
      ->delimiter(',')
      ->type_name("LIST");
  add_list(app, "--seed-file", options.seed_files,
           "Patterns or an engine's own tests, to start from; repeatable")
      ->type_name("FILE");
  add_list(app, "--corpus", options.corpora, "Real files to take queries from; repeatable")
      ->type_name("DIR");
  app.add_option("--only", options.only, "Only patterns that contain this text")
      ->type_name("TEXT")
      ->check(not_blank());
  app.add_option("--base", options.base,
                 "Fail only on differences that this older build does not have: NAME@PATH, "
                 "NAME@git:REV, git:REV for each of your engines, or `none`")
      ->type_name("BUILD")
      ->check(not_blank());
  app.add_option("--fail-on", options.fail_on,
                 "Whether a difference that the base build shares fails the run if the ledger "
                 "lacks it; `regression` with --base, and otherwise `unlisted`")
      ->type_name("regression|unlisted")
      ->check(CLI::IsMember({"regression", "unlisted"}).description(""));
  app.add_option("--checkpoint", options.checkpoint,
                 "Keep findings here as the run goes, and resume from here if it exists")
      ->type_name("FILE")
      ->check(not_blank());
}

void add_paging(CLI::App& app, Options& options) {
  app.add_flag("--check-paging", options.check_paging,
               "Load ever longer lists, which must show every match once");
  auto* defaults = app.add_flag("--check-defaults", options.check_defaults,
                                "Walk through the pages under a server's default limits");
  add_number(app, "--defaults-max-hits", options.defaults_max_hits, 1, UINT32_MAX,
             "Walk only queries with at most this many hits; 20000 by default")
      ->needs(defaults);
}

void add_sources(CLI::App& app, Options& options) {
  add_list(app, "--query-file", options.query_files, "A query set to run; repeatable")
      ->type_name("FILE");
  add_paging(app, options);
  add_exploration(app, options);
  auto* one_case = add_number(app, "--case", options.one_case, 0, UINT64_MAX - 1,
                              "Replay this one case of the seed");
  app.add_option("--found-with", options.found_with,
                 "What that case depended on, as a finding prints it")
      ->type_name("STAMP")
      ->needs(one_case);
  app.add_option_function<std::string>(
         "--shard", [&options](const std::string& text) { options.shard = read_shard(text); },
         "Only this share of the cases")
      ->type_name("K/N");
}

void add_pin(CLI::App& app, Options& options) {
  app.add_flag("--pin-versions", options.pin_versions,
               "Limit new entries to the versions that were run");
}

void add_ledger_edits(CLI::App& app, Options& options) {
  auto* save = app.add_flag("--save", options.save,
                            "Add new findings to the ledger, as entries that must agree");
  app.add_option("--accept", options.accept, "Add new findings to the ledger as known")
      ->type_name("REASON")
      ->check(not_blank())
      ->excludes(save);
  add_pin(app, options);
}

void add_reports(CLI::App& app, Options& options) {
  app.add_option("--json", options.json, "Write a JSON report")->type_name("FILE");
  app.add_option("--markdown", options.markdown, "Write a Markdown report")->type_name("FILE");
  app.add_option("--junit", options.junit, "Write a JUnit XML report")->type_name("FILE");
  app.add_option("--html", options.html, "Write a report as one HTML page")->type_name("FILE");
  app.add_flag("--no-opinions", options.no_opinions,
               "Do not ask other installed engines about findings");
  app.add_flag("--verbose", options.verbose,
               "Also show known findings in full, and what was exercised");
}

}  // namespace harness
