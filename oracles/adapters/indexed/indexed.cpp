#include "oracles/adapters/indexed/indexed.hpp"

#include <unordered_set>

#include "oracles/adapters/hits.hpp"
#include "oracles/adapters/indexed/paging.hpp"
#include "oracles/adapters/indexed/searcher.hpp"
#include "oracles/adapters/indexed/service.hpp"
#include "oracles/adapters/stage.hpp"

namespace harness {
namespace {

// An engine with an index of some files.
struct CorpusIndex {
  std::unique_ptr<Searcher> searcher;
  std::vector<std::string_view> left_out;  // for each file, the declared reason, if there is one
  std::vector<size_t> lost{};  // the files that the engine's own list lacks for no such reason
};

// Whether the engine's list of indexed files must include this one. Only a declared reason excuses
// a file, or an indexer could pass by dropping files. An empty file has nothing to find.
bool must_be_listed(const Text& file, std::string_view declared_reason) {
  return declared_reason.empty() && !file.content.empty();
}

// Fails a file that the index lacks, alike for any query, so that all such files make one finding.
void mark_lost(const Text& file, Answer& answer) {
  if (!answer.decided()) return;
  answer.fail(
      Reason::kInvalid, kUnindexed,
      fmt::format(
          "the engine's own list lacks {}. If it skips such files by design, declare that with {}",
          in_quotes(file.name), kFileFilterKeys));
}

bool has_failed(const Reply& reply) {
  return std::ranges::any_of(reply, [](const Answer& answer) {
    return !answer.decided() && !answer.is(Reason::kRefused) && !answer.is(Reason::kUnsupported);
  });
}

class IndexedAdapter : public Adapter {
 public:
  IndexedAdapter(const Engine& engine, const Workspace& workspace)
      : engine_(engine),
        service_(*engine.description.service),
        workspace_(workspace),
        stage_(workspace.scratch),
        deadline_(kShortestSearchDeadline, engine) {}

  Build describe() override { return open_searcher(engine_, workspace_)->describe(); }
  [[nodiscard]] size_t batch_size() const override { return indexed_batch(engine_); }

  Strings host(const Corpus& corpus) override {
    CorpusIndex& indexed = index_or_error(corpus);
    std::map<std::string_view, uint64_t> counts;
    for (const std::string_view reason : indexed.left_out) ++counts[reason];
    if (counts[""] == indexed.lost.size()) {
      throw Error("engine `{}` has indexed none of the files in {}: {}", engine_.label,
                  corpus.root.string(),
                  indexed.lost.empty() ? counts.rbegin()->first : "its own list has none");
    }
    counts.erase("");
    Strings notes;
    if (!indexed.lost.empty()) {
      notes.push_back(fmt::format(
          "{} of {} in {} lost by {}, for no declared reason; the first is {}", indexed.lost.size(),
          counted(corpus.files.size(), "file"), corpus.root.string(), engine_.name,
          in_quotes(corpus.files[indexed.lost.front()].name)));
    }
    for (const auto& [reason, count] : counts) {
      notes.push_back(fmt::format("{} of {} in {} left out for {}: {}", count,
                                  counted(corpus.files.size(), "file"), corpus.root.string(),
                                  engine_.name, reason));
    }
    if (!indexed.searcher->share()) corpus_indexes_.erase(&corpus);
    return notes;
  }

  void finish(std::span<const Request> requests, std::span<Reply> replies,
              Patience patience) override {
    paging_result_.assign(requests.size(), {});
    for (size_t i = 0; i < requests.size(); ++i) {
      if (requests[i].question->corpus != nullptr)
        answering(replies[i],
                  [&] { search_corpus(requests[i], patience, replies[i], paging_result_[i]); });
    }
    if (!engine_.description.url.empty()) return search_in_place(requests, replies);
    search_staged(requests, replies, patience);
    if (stage_.sets() > 1) blame_failures(requests, replies, patience);
  }

  [[nodiscard]] const PagingResult* paging_result(size_t number) const override {
    return &paging_result_[number];
  }

  std::optional<ImportGraph> imports(const Corpus& corpus, const Strings& files) override {
    CorpusIndex& indexed = index_or_error(corpus);
    const std::unordered_set<std::string_view> wanted(files.begin(), files.end());
    ImportGraph graph;
    for (size_t i = 0; i < corpus.files.size(); ++i) {
      const std::string& file = corpus.files[i].name;
      if (!indexed.left_out[i].empty() || std::ranges::binary_search(indexed.lost, i) ||
          !wanted.contains(file))
        continue;
      auto imported =
          or_error("give the imports of " + file, [&] { return indexed.searcher->imports(file); });
      if (!imported) return std::nullopt;
      graph[file] = std::move(*imported);
    }
    return graph;
  }

 private:
  template <typename Work>
  static void answering(Reply& reply, const Work& work) {
    try {
      work();
    } catch (const UnansweredError& failure) {
      std::ranges::fill(reply, failure.answer);
    }
  }

  template <typename Work>
  std::invoke_result_t<Work> or_error(const std::string& purpose, const Work& work) const {
    try {
      return work();
    } catch (const UnansweredError& failure) {
      throw Error("engine `{}` cannot {}: it answers `{}`\n{}", engine_.label, purpose,
                  show(failure.answer), failure.answer.message);
    }
  }

  CorpusIndex& index_or_error(const Corpus& corpus) {
    return *or_error("index " + corpus.root.string(), [&] { return &index_of(corpus); });
  }

  // Whichever process comes first indexes the corpus and lists its files, for all of them.
  CorpusIndex& index_of(const Corpus& corpus) {
    if (const auto found = corpus_indexes_.find(&corpus); found != corpus_indexes_.end())
      return found->second;
    const Path folder = shared_folder(workspace_, engine_, corpus);
    CorpusIndex indexed{open_searcher(engine_, workspace_), files_skipped(engine_, corpus.files)};
    Descriptor lock = lock_folder(folder);
    const bool first = !std::filesystem::exists(folder / "listed");
    first ? index_afresh(engine_, corpus.root, folder) : void(lock = {});
    indexed.searcher->open(corpus.root, folder);
    if (first) {
      std::string listed;
      for (const bool known : indexed.searcher->indexed(paths_of(corpus.files, "")))
        listed += known ? '1' : '0';
      write_file(folder / "listed", listed);
    }
    const std::string listed = read_file(folder / "listed");
    for (size_t i = 0; i < listed.size(); ++i) {
      if (listed[i] == '0' && must_be_listed(corpus.files[i], indexed.left_out[i]))
        indexed.lost.push_back(i);
    }
    return corpus_indexes_[&corpus] = std::move(indexed);
  }

  static Strings paths_of(std::span<const Text> texts, const std::string& prefix) {
    Strings paths;
    for (const Text& text : texts) paths.push_back(lossy(prefix + text.name));
    return paths;
  }

  void search_corpus(const Request& request, Patience patience, Reply& reply,
                     PagingResult& paging_result) {
    const Case& question = *request.question;
    const CorpusIndex& indexed = index_of(*question.corpus);
    const TimeLimit limit = deadline_.limit(patience, question);
    search_texts(*indexed.searcher, engine_, request, "", limit, reply);
    leave_out(indexed.left_out, reply);
    const auto fetch = [&](uint64_t size, uint64_t offset, const std::string& mode) {
      return indexed.searcher->search({&request, {}, size, offset, mode}, limit);
    };
    paging_result = check_pages({question, reply, fetch}, service_.paging, engine_.paging_checks);
    for (const size_t file : indexed.lost) mark_lost(question.corpus->files[file], reply[file]);
  }

  // A server that was already running has only its own files, so only the query can be shrunk.
  void search_in_place(std::span<const Request> requests, std::span<Reply> replies) {
    const Corpus& corpus = *engine_.served;
    for (size_t i = 0; i < requests.size(); ++i) {
      const Case& question = *requests[i].question;
      if (question.corpus != nullptr) continue;
      const auto real =
          std::ranges::lower_bound(corpus.files, question.text().name, {}, &Text::name);
      answering(replies[i], [&] {
        if (replies[i].size() > 1 || real == corpus.files.end() || *real != question.text())
          throw UnansweredError(Reason::kUnsupported, {},
                                "a running server cannot index new files");
        const CorpusIndex& indexed = index_of(corpus);
        search_texts(*indexed.searcher, engine_, requests[i], "",
                     deadline_.limit(Patience::kLong, {question.query, {}, &corpus}).stop,
                     replies[i]);
        const auto file = static_cast<size_t>(real - corpus.files.begin());
        leave_out({&indexed.left_out[file], 1}, replies[i]);
        if (has(indexed.lost, file)) mark_lost(*real, replies[i].front());
      });
    }
  }

  void search_staged(std::span<const Request> requests, std::span<Reply> replies,
                     Patience patience) {
    const std::vector<Path> folders = stage_.set(requests);
    if (stage_.changed() || stage_failure_) index_stage();
    for (size_t i = 0; i < requests.size(); ++i) {
      if (requests[i].question->corpus != nullptr) continue;
      answering(replies[i], [&] {
        if (stage_failure_) throw UnansweredError(*stage_failure_);
        const std::string prefix = folders[i].filename() / "";
        const auto started = Clock::now();
        search_texts(*staged_, engine_, requests[i], prefix,
                     deadline_.limit(patience, *requests[i].question, std::exchange(start_up_, {})),
                     replies[i]);
        deadline_.observe(Clock::now() - started);
        account_for_staged(requests[i].question->own_texts, prefix, replies[i]);
      });
    }
  }

  // The files of many cases share the index, and one case's files may have made the engine fail on
  // another's query. So a failure that repeats is tried again on the case's own files. One that
  // does not repeat stands, since it was seen.
  void blame_failures(std::span<const Request> requests, std::span<Reply> replies,
                      Patience patience) {
    const auto ask_again = [&](size_t number) {
      Reply again = replies[number];
      search_staged(requests.subspan(number, 1), {&again, 1}, patience);
      return again;
    };
    std::vector<size_t> failed;
    for (size_t i = 0; i < requests.size(); ++i) {
      if (requests[i].question->corpus == nullptr && has_failed(replies[i])) failed.push_back(i);
    }
    std::erase_if(failed, [&](size_t number) { return !has_failed(ask_again(number)); });
    if (failed.empty()) return;

    const Reply first = replies[failed.front()];
    for (const size_t number : failed) {
      stage_.clear();
      replies[number] = ask_again(number);
    }
    // One case's large file may rightly make another's query give up, but must never crash it.
    const bool explained =
        std::ranges::any_of(failed, [&](size_t number) { return has_failed(replies[number]); });
    if (!explained && patience == Patience::kExploring && !first.front().gave_up())
      replies[failed.front()] = first;
  }

  // A server that is slow to start is kept, if it can follow the stage's edits. Any other gets a
  // fresh index, which cannot be stale.
  bool update_stage() {
    const Strings& events = engine_.dialect.events;
    if (!staged_ || stage_failure_ || engine_.start_time <= kSlowStart ||
        engine_.description.adapter != "http" || !has(events, "write") || !has(events, "delete"))
      return false;
    try {
      staged_->update({});
      return true;
    } catch (const UnansweredError& failure) {
      if (failure.answer.is(Reason::kCrash)) throw;
      return false;
    }
  }

  void restart_stage() {
    if (!staged_) staged_ = open_searcher(engine_, workspace_);
    index_afresh(engine_, stage_.root(), stage_.scratch());
    const auto started = Clock::now();
    staged_->open(stage_.root(), stage_.scratch());
    start_up_ = 2 * (Clock::now() - started);
  }

  void index_stage() {
    try {
      if (!update_stage()) restart_stage();
      stage_failure_.reset();
      const Strings files = stage_.files();
      const std::vector<bool> known = staged_->indexed(files);
      unindexed_.clear();
      for (size_t i = 0; i < files.size(); ++i) {
        if (!known[i]) unindexed_.insert(files[i]);
      }
    } catch (const UnansweredError& failure) {
      stage_failure_ = failure;
    }
  }

  void account_for_staged(std::span<const Text> texts, const std::string& prefix,
                          Reply& reply) const {
    const std::vector<std::string_view> reasons = files_skipped(engine_, texts);
    leave_out(reasons, reply);
    for (size_t i = 0; i < texts.size(); ++i) {
      if (must_be_listed(texts[i], reasons[i]) && unindexed_.contains(prefix + texts[i].name))
        mark_lost(texts[i], reply[i]);
    }
  }

  const Engine& engine_;
  const Service& service_;
  Workspace workspace_;
  Stage stage_;
  Deadline deadline_;
  Seconds start_up_{};  // extra time allowed for the first search of a new index
  std::map<const Corpus*, CorpusIndex> corpus_indexes_;
  std::unique_ptr<Searcher> staged_;
  std::optional<UnansweredError> stage_failure_;
  std::unordered_set<std::string> unindexed_;
  std::vector<PagingResult> paging_result_;
};

}  // namespace

std::unique_ptr<Adapter> open_indexed(const Engine& engine, const Workspace& workspace) {
  return std::make_unique<IndexedAdapter>(engine, workspace);
}

}  // namespace harness
