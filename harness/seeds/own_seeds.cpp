#include "harness/seeds/own_seeds.hpp"

#include "harness/seeds/test_file.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

// Turns written tests into cases, and counts their subjects by what became of them.
class TestFitter {
 public:
  TestFitter(const DialectPair& dialects, const Operations& operations, std::vector<Case>& cases)
      : dialects_(dialects), operations_(operations), cases_(cases) {}

  void add(const TestFile& file) {
    for (const auto& [reason, subjects] : file.left_out) left_out_[reason] += subjects;
    for (const WrittenTest& test : file.tests) add(test);
  }

  [[nodiscard]] uint64_t subjects() const {
    uint64_t total = used_;
    for (const auto& [reason, subjects] : left_out_) total += subjects;
    return total;
  }

  [[nodiscard]] std::string summary() const {
    std::string text = fmt::format("{} of {} used", used_, counted(subjects(), "test subject"));
    if (altered_ > 0)
      text += fmt::format(", {} of them without a flag, offset or operation that this run lacks",
                          altered_);
    Strings reasons;
    for (const auto& [reason, subjects] : left_out_)
      reasons.push_back(fmt::format("{} {}", subjects, reason));
    return text + (reasons.empty() ? "" : "; left out: " + join(reasons, ", "));
  }

 private:
  // Any query can be compared, so an option that a side lacks is dropped and the test is kept.
  [[nodiscard]] StoredCase within_reach(const WrittenTest& test) const {
    Query query;
    query.flags = dialects_.forced;
    for (const Operation* operation : operations_) {
      if (test.options.has(operation->name)) query.operation = operation;
    }
    for (const std::string& flag : test.options.names()) {
      if (has(dialects_.flags, flag) &&
          (!belongs_to_an_operation(flag) || has(query.operation->options, flag)))
        dialects_.add_flag(query, flag);
    }
    const bool has_offset = dialects_.offsets && query.operation->takes_offset;
    return {.patterns = test.patterns,
            .flags = query.options(),
            .offset = has_offset ? test.offset : 0};
  }

  // Engines promise nothing on such a subject. Empty if there is no reason to leave it out.
  [[nodiscard]] std::string_view why_unfit(const Query& query, const std::string& subject) const {
    if (dialects_.wide(query) && !query.flags.has("invalid-utf") && !is_utf8(subject))
      return "that are not UTF-8";
    if (query.offset > subject.size() ||
        (query.offset > 0 && dialects_.wide(query) && is_continuation(subject[query.offset])))
      return "with an offset that is not at a character";
    return {};
  }

  void add(const WrittenTest& test) {
    const StoredCase stored = within_reach(test);
    Case question;
    try {
      question.query = dialects_.restore(stored).query;
    } catch (const Error&) {
      left_out_["with a pattern that is too long or too deep"] += test.subjects.size();
      return;
    }
    if (!dialects_.admits(question.query) ||
        (dialects_.wide(question.query) && !std::ranges::all_of(test.patterns, is_utf8))) {
      left_out_["with a pattern that the two sides cannot both express"] += test.subjects.size();
      return;
    }
    Strings fit;
    for (const std::string& subject : test.subjects) {
      const std::string_view reason = why_unfit(question.query, subject);
      reason.empty() ? fit.push_back(subject) : void(++left_out_[std::string(reason)]);
    }
    if (fit.empty()) return;
    used_ += fit.size();
    const auto kept = [&](const std::string& option) {
      return stored.flags.has(option) || dialects_.constant.has(option);
    };
    if (stored.offset != test.offset || !std::ranges::all_of(test.options.names(), kept))
      altered_ += fit.size();
    if (dialects_.search()) {
      question.own_texts = {{join(fit, "\n") + "\n", std::string(kPlainFileName)}};
    } else {
      for (std::string& subject : fit) question.own_texts.push_back({std::move(subject)});
    }
    cases_.push_back(std::move(question));
  }

  const DialectPair& dialects_;
  const Operations& operations_;
  std::vector<Case>& cases_;
  uint64_t used_ = 0;
  uint64_t altered_ = 0;
  std::map<std::string, uint64_t> left_out_;
};

}  // namespace

Strings seed_files_in(const Strings& names) {
  Strings files;
  for (const std::string& name : names) {
    if (!std::filesystem::is_directory(name)) {
      files.push_back(name);
      continue;
    }
    const FolderListing listing = list_folder(name);
    if (!listing.problems.empty()) throw Error("{}", listing.problems.front());
    std::ranges::copy_if(listing.files, std::back_inserter(files), is_named_as_tests);
  }
  return files;
}

OwnSeeds read_own_seeds(const Strings& names, const DialectPair& dialects,
                        const Operations& operations) {
  OwnSeeds seeds;
  for (const std::string& name : names) {
    TestFitter fitter(dialects, operations, seeds.tests);
    bool has_list = false;
    for (const std::string& file : seed_files_in({name})) {
      if (const auto tests = read_test_file(file)) {
        fitter.add(*tests);
      } else {
        seeds.patterns.append_range(read_list(file));
        has_list = true;
      }
    }
    if (fitter.subjects() > 0) {
      seeds.notes.push_back(name + ": " + fitter.summary());
    } else if (!has_list) {
      throw Error(
          "{} holds no test; tests are read from files named testinput*, *.pcre2test, *.toml and "
          "*.dat",
          name);
    }
  }
  return seeds;
}

}  // namespace harness
