#include "harness/suite.hpp"

#include <set>

#include "generators/axes.hpp"
#include "harness/builds/engine_files.hpp"
#include "harness/operations.hpp"
#include "harness/run/tally.hpp"
#include "harness/search/query_set.hpp"
#include "harness/seeds/own_seeds.hpp"
#include "oracles/adapters/indexed/service.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"

namespace harness {
namespace {

Sides sides_of(Project& project, const SuiteSpec& spec) {
  const bool self = spec.reference == kSelf;
  const Engine& engine = project.engine(spec.engine);
  Engine reference = spec.reference == kSpec ? spec_side(engine, HARNESS_VERSION)
                                             : project.engine(self ? spec.engine : spec.reference);
  reference.needs_own_process = takes_library_of(reference, engine);
  return {engine, std::move(reference), project.catalog().rules(), project.unicode(spec.unicode),
          self};
}

// A tool that fails on everything is a broken set-up, not five hundred findings.
void require_an_answer(Engine& engine, const DialectPair& dialects, const Workspace& workspace) {
  if (engine.served != nullptr) return;
  const Case trivial = trivial_case(dialects);
  Side side(engine, workspace);
  const auto opened = Clock::now();
  const Answer& answer = side.ask(trivial, {"b"}, Patience::kLong).front();
  if (answer.decided()) {
    // Time a second search, since the first included the engine's start-up.
    const auto started = Clock::now();
    side.ask(trivial, {"b"}, Patience::kLong);
    engine.trivial_time = Clock::now() - started;
    engine.start_time = started - opened - engine.trivial_time;
    return;
  }
  throw Error("engine `{}` cannot search for `b` in \"abc\": it answers `{}`\n{}", engine.label,
              show(answer), answer.message);
}

std::vector<Node> seeds_for(const Project& project, const Suite& suite, const Strings& listed) {
  std::vector<Node> seeds;
  for (const std::string& pattern : read_list(project.catalog().home() / "seeds/patterns.txt")) {
    Node seed = parse(pattern, project.catalog().notation());
    // What PCRE's notation leaves as raw text would mean something else in another dialect.
    if (!has_construct(seed, Construct::kRaw)) seeds.push_back(std::move(seed));
  }
  Strings own = suite.sides.engine.description.additions.seeds;
  own.append_range(listed);
  // Repeat the project's few seeds, so that they are drawn about as often as the bundled ones.
  const size_t copies = own.empty() ? 0 : std::max<size_t>(1, seeds.size() / own.size());
  for (const std::string& pattern : own)
    seeds.insert(seeds.end(), copies, parse(pattern, suite.dialects().engine.syntax));
  return seeds;
}

void load_fixed(Suite& suite) {
  const DialectPair& dialects = suite.dialects();
  if (dialects.search() || dialects.self) return;
  if (suite.uses("axes")) {
    const AxisLists lists = axis_lists(suite.sides.engine.description.additions.axes);
    check_axis_shape(lists);
    suite.fixed.push_back({"axes", axis_cases(dialects, lists)});
  }
  if (suite.uses("characters")) {
    CharacterCases made = character_cases(dialects);
    suite.fixed.push_back({"characters", std::move(made.cases)});
    if (made.held_back > 0)
      suite.notes.push_back(counted(made.held_back, "character") +
                            " held back, as newer than one side's Unicode");
  }
}

// Runs the tests of the suite's seed files as they are written, and gives all that those files
// hold.
OwnSeeds load_own_seeds(const Options& options, const Operations& operations, Suite& suite) {
  if (!suite.uses("seeds") && !suite.uses("tests")) return {};
  OwnSeeds own = read_own_seeds(suite.spec.seed_files, suite.dialects(), operations);
  suite.notes.append_range(own.notes);
  // Against itself, an engine needs a law for each case, which only the generator chooses.
  if (!suite.uses("tests") || suite.dialects().self) return own;
  // The command that replays a listed case has no --operation, so its number cannot depend on one.
  if (!options.operations.empty() && !own.tests.empty()) {
    suite.notes.emplace_back("under --operation, tests are only mutated, and not run as written");
    return own;
  }
  FixedSource tests{.name = "tests", .cases = {}, .exact = false};
  std::ranges::copy_if(own.tests, std::back_inserter(tests.cases),
                       [&](const Case& test) { return has(operations, test.query.operation); });
  if (!tests.cases.empty()) suite.fixed.push_back(std::move(tests));
  return own;
}

void load_enumeration(const Operations& operations, Suite& suite) {
  if (!suite.generator->empty()) {
    throw Error(
        "the source `exhaustive` takes the whole budget, so run `grammar`, `seeds`, `corpus` and "
        "`history` without it");
  }
  if (suite.spec.operations.size() > 1)
    throw Error("the source `exhaustive` asks one operation, so name only one");
  Enumeration enumeration(suite.dialects(), suite.spec.exhaustive, *operations.front());
  suite.notes.push_back(enumeration.describe());
  suite.generator->use_enumeration(std::move(enumeration));
}

// A server that is already running has indexed one folder, and can be asked about nothing else.
void attach(Project& project, SuiteSpec& spec, Engine& engine) {
  if (engine.description.url.empty()) return;
  if (spec.corpora.size() != 1) {
    throw Error("engine `{}` is already running: name the one folder it has indexed with --corpus",
                engine.label);
  }
  engine.served = &project.corpus(spec.corpora.front());
  if (spec.sources.empty()) spec.sources = {"regressions", "queries", "corpus"};
}

void choose_paging_checks(const Options& options, Suite& suite) {
  Engine& engine = suite.sides.engine;
  PagingChecks& checks = engine.paging_checks;
  checks = {options.check_paging, options.check_defaults,
            options.defaults_max_hits.value_or(checks.most_hits)};
  const Service* service = engine.description.service.get();
  if ((checks.growing || checks.defaults) && (service == nullptr || service->paging.size == 0))
    suite.notes.emplace_back("no pages were checked: the engine's description has no `paging`");
}

void add_build_notes(const Project& project, const Engine& side, Suite& suite) {
  for (const std::string& note : project.notes_on(side)) {
    if (!has(suite.notes, note)) suite.notes.push_back(note);
  }
}

// `origin` ends the note that names the base.
void use_base(Project& project, const std::string& label, std::string_view origin, Suite& suite) {
  Engine base = project.engine(label);
  attach(project, suite.spec, base);
  base.needs_own_process =
      takes_library_of(base, suite.sides.engine) || takes_library_of(base, suite.sides.reference);
  base.paging_checks = suite.sides.engine.paging_checks;
  require_an_answer(base, suite.dialects(), project.workspace());
  const auto commit = revision_in(base.label);
  suite.notes.push_back(
      fmt::format("the base is {}{}{}", base.label,
                  commit ? " (" + project.repository().subject(*commit) + ")" : "", origin));
  add_build_notes(project, base, suite);
  suite.sides.base = std::move(base);
}

void use_default_base(Project& project, const std::vector<Entry>& entries, Suite& suite) {
  std::set<std::string> accepted_at;
  for (const Entry& entry : entries) accepted_at.insert(entry.commit);
  accepted_at.erase("");
  if (accepted_at.empty()) return;
  const auto go_without = [&](std::string_view why) {
    suite.notes.push_back(
        fmt::format("there is no base, so differences are judged by proof alone: {}", why));
  };
  if (suite.commit.empty())
    return go_without("the engine does not come from a git repository here");
  const auto commit =
      project.repository().newest_ancestor({accepted_at.begin(), accepted_at.end()}, suite.commit);
  if (!commit) {
    return go_without(
        "no `commit` of the ledger is in this history, as in a shallow clone or after a squash");
  }
  const std::string label = label_at(suite.sides.engine.name, *commit);
  try {
    use_base(project, label, ", the ledger's newest commit", suite);
  } catch (const std::runtime_error& error) {  // also a cache that cannot be written
    go_without(fmt::format("{}; --base {} shows more", split(error.what(), "\n").front(), label));
  }
}

void host_corpora(const Project& project, Suite& suite) {
  const Sides& sides = suite.sides;
  for (const Engine* side :
       {&sides.engine, &sides.reference, sides.base ? &*sides.base : nullptr}) {
    if (side == nullptr || !side->description.service) continue;
    Adapter& host = *suite.hosts.emplace_back(open_adapter(*side, project.workspace()));
    for (const Corpus* corpus : suite.corpora)
      std::ranges::move(host.host(*corpus), std::back_inserter(suite.notes));
  }
}

}  // namespace

const Strings& source_names() {
  static const Strings kNames{
      "regressions", "axes",    "characters", "grammar", "seeds",
      "corpus",      "queries", "history",    "tests",   std::string(kExhaustive)};
  return kNames;
}

std::vector<const Corpus*> corpora_of(Project& project, const Strings& folders) {
  std::vector<const Corpus*> corpora;
  for (const std::string& folder : folders) corpora.push_back(&project.corpus(folder));
  if (corpora.empty())
    corpora.push_back(&project.corpus(project.catalog().home() / "seeds/corpus"));
  return corpora;
}

Suite::Suite(Project& project, SuiteSpec suite_spec)
    : spec(std::move(suite_spec)), sides(sides_of(project, spec)) {
  commit = project.commit_of(sides.engine);
  spec.engine = sides.engine.label;
  if (revision_in(spec.reference)) spec.reference = sides.reference.label;
  choose_paging_checks(project.options(), *this);
  for (Engine* side : {&sides.engine, &sides.reference}) {
    attach(project, spec, *side);
    add_build_notes(project, *side, *this);
    require_an_answer(*side, dialects(), project.workspace());
  }
}

void Suite::load_base(Project& project, const std::vector<Entry>& entries) {
  if (spec.base == kNoBase) return;
  if (spec.base.empty()) return use_default_base(project, entries, *this);
  use_base(project, spec.base, "", *this);
  if (sides.base->label == spec.engine)
    notes.emplace_back("--base is the engine itself, so no difference can be a regression");
}

void Suite::load_sources(Project& project) {
  const Operations operations = chosen_operations(spec.operations, sides);
  if (has(operations, &kFirstMatch)) load_fixed(*this);
  if (spec.operations.empty() && !uses(kExhaustive)) notes.append_range(notes_on_operations(sides));
  std::vector<Origin> origins;
  if (uses("grammar")) origins.push_back(Origin::kGrammar);
  if (uses("seeds")) origins.push_back(Origin::kSeeds);
  if (uses("corpus")) origins.push_back(Origin::kCorpus);
  if (uses("history")) origins.push_back(Origin::kHistory);
  if (has(spec.sources, "history") && dialects().search() && sides.engine.dialect.events.empty())
    notes.emplace_back("no files were edited: the engine's description has no `history`");
  const bool queries = uses("queries") && dialects().search() && !dialects().self;
  if (uses("corpus") || queries) corpora = corpora_of(project, spec.corpora);
  for (const Corpus* corpus : corpora) {
    if (corpus->left_out > 0)
      notes.push_back(fmt::format("{} left out of {}, as unreadable or too large",
                                  counted(corpus->left_out, "file"), corpus->root.string()));
  }
  if (queries) {
    std::vector<Path> files(spec.query_files.begin(), spec.query_files.end());
    if (files.empty()) files = files_in(project.catalog().home() / "seeds/queries", ".toml");
    fixed.push_back(load_queries(files, project.catalog().notation(), *this));
  }
  host_corpora(project, *this);
  OwnSeeds own = load_own_seeds(project.options(), operations, *this);
  generator.emplace(dialects(), origins,
                    uses("seeds") ? seeds_for(project, *this, own.patterns) : std::vector<Node>(),
                    corpora, operations);
  generator->use_examples(std::move(own.tests));
  if (uses(kExhaustive)) load_enumeration(operations, *this);
  if (generator->empty()) generator.reset();
}

void Suite::count_size(uint64_t number, Tally& tally) const {
  const std::optional<Enumeration>& enumeration = generator->enumeration();
  if (!enumeration) return;
  const size_t size = enumeration->size_at(number);
  tally.sizes[size] = {tally.sizes[size].run + 1, enumeration->patterns_of_size(size)};
}

}  // namespace harness
