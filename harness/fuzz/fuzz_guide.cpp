#include "harness/fuzz/fuzz_guide.hpp"

#include <unistd.h>

#include <set>
#include <utility>

#include "generators/mutator.hpp"
#include "harness/fuzz/behaviour.hpp"
#include "harness/fuzz/codec.hpp"
#include "harness/fuzz/journal.hpp"
#include "harness/fuzz/libfuzzer.hpp"

namespace harness {
namespace {

// The greatest number that follows `label` in libFuzzer's log.
uint64_t greatest_after(const std::string& log, std::string_view label) {
  uint64_t greatest = 0;
  const auto parts = split(log, label);
  for (const std::string_view part : std::span(parts).subspan(1))
    greatest = std::max(greatest, to_number(part.substr(0, part.find(' '))).value_or(0));
  return greatest;
}

uint64_t instrumented_edges(const std::string& log) { return greatest_after(log, " modules   ("); }

class FuzzGuide : public Guide {
 public:
  FuzzGuide(const Suite& suite, Path corpus, const Path& scratch, uint64_t seed)
      : dialects_(suite.dialects()),
        mutator_(dialects_, *suite.generator),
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

  // Parses an input, caching the result: the input just run is usually the next to be mutated.
  const std::optional<Case>& read(std::string_view input) {
    if (input != last_input_) last_case_ = deserialise(last_input_ = input, dialects_);
    return last_case_;
  }

  void run(std::string_view input) {
    if (!black_box_) black_box_ = instrumented_edges(read_file(log())) == 0;
    const std::optional<Case>& question = read(input);
    if (!question || fatal_.contains(last_input_)) return;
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

  std::string mutate(std::string_view input, std::string_view donor, unsigned lot) {
    Dice dice{rc::Random(lot)};
    const std::optional<Case>& original = read(input);
    // libFuzzer asks for a crossover every other time, too often to pay, so half become mutations.
    const std::optional<Case> other =
        donor.empty() || dice.one_in(2) ? std::nullopt : deserialise(donor, dialects_);
    return serialise(!original ? mutator_.fresh(dice)
                     : other   ? mutator_.cross(dice, *original, *other)
                               : mutator_.mutate(dice, *original),
                     dialects_);
  }

  const DialectPair& dialects_;
  Mutator mutator_;
  Path corpus_;
  Scratch shared_;  // the workers' journals and logs, and the inputs that killed any
  uint64_t seed_;

  // The rest is used only in a worker.
  LibFuzzer* fuzzer_ = nullptr;
  std::optional<Journal> journal_;
  std::set<std::string> fatal_;
  std::optional<bool> black_box_;
  const Batch* batch_ = nullptr;
  uint64_t next_ = 0;
  std::optional<std::pair<Case, Comparison>> lead_;
  std::string last_input_;
  std::optional<Case> last_case_;
};

}  // namespace

std::unique_ptr<Guide> make_fuzz_guide(const Suite& suite, const Path& corpus, const Path& scratch,
                                       uint64_t seed) {
  return std::make_unique<FuzzGuide>(suite, corpus, scratch, seed);
}

}  // namespace harness
