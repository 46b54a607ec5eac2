#include "harness/fuzz/fuzz_guide.hpp"

#include <unistd.h>

#include <set>
#include <unordered_map>
#include <utility>

#include "generators/axes.hpp"
#include "generators/mutator.hpp"
#include "harness/fuzz/behaviour.hpp"
#include "harness/fuzz/codec.hpp"
#include "harness/fuzz/journal.hpp"
#include "harness/fuzz/libfuzzer.hpp"

namespace harness {
namespace {

constexpr size_t kMostParsed = 20000;

// The greatest number that follows `label` in libFuzzer's log.
uint64_t greatest_after(const std::string& log, std::string_view label) {
  uint64_t greatest = 0;
  const auto parts = split(log, label);
  for (const std::string_view part : std::span(parts).subspan(1))
    greatest = std::max(greatest, to_number(part.substr(0, part.find(' '))).value_or(0));
  return greatest;
}

uint64_t instrumented_edges(const std::string& log) { return greatest_after(log, " modules   ("); }

// The patterns that every seeded run asks as they stand, which hold each kind of syntax once.
std::vector<Node> parts_for(const Suite& suite) {
  // Many are malformed, and a law need not keep what such a pattern means.
  if (suite.dialects().self) return {};
  const AxisLists lists = axis_lists(suite.sides.engine.description.additions.axes);
  std::vector<Node> parts;
  for (const char* axis : {"groups", "anchors", "references", "classes"}) {
    for (const std::string& pattern : lists.at(axis)) {
      Node part = parse(pattern, suite.dialects().engine.syntax);
      if (suite.dialects().admits(part)) parts.push_back(std::move(part));
    }
  }
  return parts;
}

class FuzzGuide : public Guide {
 public:
  FuzzGuide(const Suite& suite, Path corpus, const Path& scratch, uint64_t seed)
      : dialects_(suite.dialects()),
        mutator_(dialects_, *suite.generator, parts_for(suite)),
        corpus_(std::move(corpus)),
        shared_(scratch),
        seed_(seed) {}

  void explore(const Batch& batch) override {
    batch_ = &batch;
    next_ = batch.begin;
    if (fuzzer_ == nullptr) start();
    journal_->open_batch(batch.begin, batch.opens_task);
    while (has_room()) {
      fuzzer_->resume();
      // Shrink while libFuzzer is paused, so that shrinking's coverage is credited to no input.
      if (const auto lead = std::exchange(lead_, std::nullopt))
        batch.examine(next_ - 1, lead->first, lead->second);
    }
  }

  std::vector<Case> left_behind(uint64_t begin) override {
    const Strings inputs = Journal::take(shared_.path(), begin);
    std::vector<Case> cases;
    for (const std::string& input : inputs) {
      if (auto question = deserialise(input, dialects_)) cases.push_back(std::move(*question));
    }
    // Mark the fatal input to be skipped: a build that survived it may have put it in the corpus.
    if (!inputs.empty())
      replace_file(shared_.path() / fmt::format("{}.fatal", digest(inputs.back())), inputs.back());
    return cases;
  }

  [[nodiscard]] std::string summary() const override {
    std::string logs;
    for (const Path& file : files_in(shared_.path(), ".log")) logs += read_file(file);
    const uint64_t edges = instrumented_edges(logs);
    const auto kept = std::distance(std::filesystem::directory_iterator(corpus_), {});
    return fmt::format("{}; {} kept in {}",
                       edges == 0 ? "guided by behaviour, since no instrumented code was loaded"
                                  : fmt::format("guided by coverage: {} of {} edges",
                                                greatest_after(logs, " cov: "), edges),
                       counted(static_cast<uint64_t>(kept), "case"), corpus_.string());
  }

 private:
  [[nodiscard]] Path log() const { return shared_.path() / fmt::format("{}.log", ::getpid()); }

  [[nodiscard]] bool has_room() const {
    return next_ < batch_->end && Clock::now() < batch_->last_start && !interrupted();
  }

  void start() {
    journal_.emplace(shared_.path());
    for (const Path& file : files_in(shared_.path(), ".fatal")) fatal_.insert(read_file(file));
    // Each worker starts on its own batch, so seeds differ. Avoid 0, which means "use the clock".
    const uint64_t seed = 1 + digest(fmt::format("{} {}", seed_, next_)) % INT32_MAX;
    // With thousands of features, the entropic schedule takes as long as all the rest. Counting how
    // often an edge is taken fills the corpus with long, slow cases.
    fuzzer_ = &LibFuzzer::start(
        {fmt::format("-seed={}", seed), fmt::format("-max_len={}", kLargestFuzzInput),
         "-len_control=0", "-reload=3", "-entropic=0", "-use_counters=0",
         "-artifact_prefix=" + (shared_.path() / "").string(), std::filesystem::absolute(corpus_)},
        log(),
        {[this](std::string_view input) { run(input); },
         [this](std::string_view input, std::string_view donor, unsigned lot) {
           return mutate(input, donor, lot);
         },
         [this] { return lead_ || !has_room(); }});
  }

  // The case behind an input, or null. Parsing costs as much as running, so the latest mutant is
  // kept as it was made, and each input of the corpus is parsed once.
  const Case* read(std::string_view input) {
    if (mutant_ && input == mutant_bytes_) return &*mutant_;
    const auto [place, is_new] = parsed_.try_emplace(std::string(input));
    if (is_new) place->second = deserialise(input, dialects_);
    return place->second ? &*place->second : nullptr;
  }

  void run(std::string_view input) {
    if (!black_box_) black_box_ = instrumented_edges(read_file(log())) == 0;
    const Case* question = read(input);
    if (question == nullptr || fatal_.contains(input)) return;
    ++next_;
    if (!batch_->wanted(*question)) return;
    journal_->hold(input);
    Comparison& comparison = batch_->pair.run(*question, Patience::kExploring);
    batch_->tally.count(question->query, comparison);
    if (*black_box_)
      record_behaviour(question->query, batch_->pair.engine_reply(0), LibFuzzer::extra_counters());
    if (comparison.differences.empty() && !comparison.under_rule) return;
    journal_->keep();
    lead_.emplace(*question, comparison);
  }

  // A parser compares each character with those that mean something in its place, so traced
  // comparisons lead to syntax that no description lists.
  Case with_edited_bytes(Dice& dice, const Case& original) const {
    const Syntax& syntax = dialects_.engine.syntax;
    std::string bytes = LibFuzzer::edit_bytes(print(original.query.patterns.front(), syntax));
    // An operand is put in as an integer, of which a character is the low byte.
    std::erase_if(bytes, [](char byte) { return byte == 0; });
    if (bytes.size() > kDeepestNesting || std::ranges::any_of(decode(bytes), is_stray))
      return mutator_.mutate(dice, original);
    return mutator_.with_pattern(dice, original, parse(bytes, syntax));
  }

  Case next_case(Dice& dice, std::string_view input, std::string_view donor) {
    // Mutation stays near the corpus, and many bugs lie on edges that it has covered already.
    const Case* original = dice.one_in(4) ? nullptr : read(input);
    if (original == nullptr) return mutator_.fresh(dice);
    // libFuzzer asks for a crossover every other time, too often to pay, so half become mutations.
    if (const Case* other = !donor.empty() && dice.one_in(2) ? read(donor) : nullptr)
      return mutator_.cross(dice, *original, *other);
    const bool takes_any_bytes = dialects_.same_dialect && !dialects_.self && !dialects_.search();
    if (takes_any_bytes && dice.one_in(16)) return with_edited_bytes(dice, *original);
    return mutator_.mutate(dice, *original);
  }

  std::string mutate(std::string_view input, std::string_view donor, unsigned lot) {
    if (parsed_.size() > kMostParsed) parsed_.clear();
    Dice dice{rc::Random(lot)};
    Case mutant = next_case(dice, input, donor);
    if (!can_ask(mutant.query, dialects_)) return "";
    mutant_bytes_ = serialise(mutant, dialects_);
    // The codec names a search tool's files, and leaves out its trees.
    mutant_ = dialects_.search() ? deserialise(mutant_bytes_, dialects_) : std::move(mutant);
    return mutant_bytes_;
  }

  const DialectPair& dialects_;
  Mutator mutator_;
  Path corpus_;
  Scratch shared_;  // the workers' journals and logs, and the inputs that killed any
  uint64_t seed_;

  // The rest is used only in a worker.
  LibFuzzer* fuzzer_ = nullptr;
  std::optional<Journal> journal_;
  std::set<std::string, std::less<>> fatal_;
  std::optional<bool> black_box_;
  const Batch* batch_ = nullptr;
  uint64_t next_ = 0;
  std::optional<std::pair<Case, Comparison>> lead_;
  std::unordered_map<std::string, std::optional<Case>> parsed_;
  std::string mutant_bytes_;
  std::optional<Case> mutant_;
};

}  // namespace

std::unique_ptr<Guide> make_fuzz_guide(const Suite& suite, const Path& corpus, const Path& scratch,
                                       uint64_t seed) {
  return std::make_unique<FuzzGuide>(suite, corpus, scratch, seed);
}

}  // namespace harness
