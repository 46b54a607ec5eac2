#include "oracles/adapters/command/command.hpp"

#include "model/operations/search.hpp"
#include "oracles/adapters/command/invocation.hpp"
#include "oracles/adapters/command/pack.hpp"
#include "oracles/adapters/command/printout.hpp"
#include "oracles/adapters/hits.hpp"
#include "oracles/adapters/messages.hpp"
#include "oracles/adapters/stage.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

// The most bytes of file names on one command line, well within the system's limit.
constexpr size_t kMostNamedBytes = 64 << 10;

std::string version_in(std::string_view output) {
  for (size_t start = 0;
       (start = output.find_first_of("0123456789", start)) != std::string_view::npos;) {
    const std::string_view number =
        output.substr(start, output.find_first_not_of("0123456789.", start) - start);
    if (number.find('.') < number.size() - 1) return std::string(number);
    start += number.size();
  }
  return "unknown";
}

class CommandAdapter : public Adapter {
 public:
  CommandAdapter(const Engine& engine, const Workspace& workspace)
      : engine_(engine),
        line_(engine.description.command_line),
        workspace_(workspace),
        stage_(workspace.scratch),
        deadline_(kShortestSearchDeadline, engine) {
    for_each_match_.unchecked.emplace_back("order");
  }

  Build describe() override { return ask_version(engine_); }

  // One index serves a whole batch. Without one, each request is a process of its own anyway.
  [[nodiscard]] size_t batch_size() const override {
    return line_.index.empty() ? 1 : indexed_batch(engine_);
  }

  void finish(std::span<const Request> requests, std::span<Reply> replies,
              Patience patience) override {
    std::vector<Case> on_disk(requests.size());
    std::vector<Request> staged;
    for (size_t i = 0; i < requests.size(); ++i) {
      const Case& question = *requests[i].question;
      on_disk[i] = {{}, files_on_disk(question).value_or({}), question.corpus};
      staged.push_back({&on_disk[i], {}});
    }
    const std::vector<Path> folders = stage_.set(staged);
    const Path own_index = stage_.scratch() / "index";
    if (!line_.index.empty() && stage_.changed()) build_index(stage_.root(), own_index);
    for (size_t i = 0; i < requests.size(); ++i) {
      const Case& question = *requests[i].question;
      const TimeLimit limit = deadline_.limit(patience, question);
      if (question.corpus != nullptr) {
        search_corpus(requests[i], limit, replies[i]);
        continue;
      }
      if (on_disk[i].own_texts.empty()) {
        fail_all(replies[i], Reason::kUnsupported, {}, "its files do not make a tree");
        continue;
      }
      const auto started = Clock::now();
      search_own(requests[i], {question.own_texts, folders[i], own_index}, limit, replies[i]);
      if (replies[i].front().decided()) deadline_.observe(Clock::now() - started);
      leave_out(files_skipped(engine_, question.own_texts), replies[i]);
    }
  }

 private:
  struct Target {
    std::span<const Text> texts;
    Path root;
    Path index;
    Strings named{};  // if not empty, the files to search in place of the whole folder
    Path input{};     // if not empty, the file that comes on stdin
  };
  // What has been worked out about a corpus.
  struct Known {
    std::vector<std::string_view> skipped;
    std::optional<Pack> pack;
  };

  [[nodiscard]] Command in_folder(const Strings& arguments, const Path& root,
                                  const Path& index) const {
    Command command = engine_.command(arguments, {{"root", root}, {"index", index}});
    command.folder = root;
    // Neither the user's locale nor their own settings may change an answer.
    command.environment.insert(
        {{"LC_ALL", "C.UTF-8"}, {"HOME", stage_.scratch()}, {"XDG_CONFIG_HOME", stage_.scratch()}});
    return command;
  }

  void build_index(const Path& root, const Path& index) const {
    std::filesystem::remove_all(index);
    std::filesystem::create_directories(index);
    run_step(in_folder(line_.index, root, index),
             fmt::format("indexing for engine `{}`", engine_.label));
  }

  // An index or a pack is made once in a run, by whichever worker needs it first.
  void search_corpus(const Request& request, const TimeLimit& limit, Reply& reply) {
    const Corpus& corpus = *request.question->corpus;
    const Path folder = shared_folder(workspace_, engine_, corpus);
    const auto [place, fresh] = known_.try_emplace(&corpus);
    Known& known = place->second;
    if (fresh) known.skipped = files_skipped(engine_, corpus.files);
    if (fresh && !line_.index.empty()) {
      const Descriptor lock = lock_folder(folder);
      if (!std::filesystem::exists(folder / "done")) build_index(corpus.root, folder / "index");
      write_file(folder / "done", "");
    }
    if (request.packed && line_.index.empty()) {
      if (!known.pack) known.pack.emplace(corpus, folder);
      search_pack(request, *known.pack, limit, reply);
    } else if (!request.again.empty() && line_.index.empty()) {
      search_among(request, request.again, limit, reply);
    } else {
      search(request, {corpus.files, corpus.root, folder / "index"}, limit, reply);
    }
    leave_out(known.skipped, reply);
  }

  void search_pack(const Request& request, const Pack& pack, const TimeLimit& limit, Reply& reply) {
    const auto ask = [&](const Request& asked) {
      packed_.resize(pack.texts().size());
      search(asked, {pack.texts(), pack.root(), {}}, limit, packed_);
      pack.unpack(packed_, reply);
    };
    const Case& question = *request.question;
    if (is_line_by_line(question.query)) return ask(request);
    Case sieve = question;
    sieve.query.flags.add("fixed");
    const bool sieved = line_.options.contains("fixed");
    if (sieved) ask({&sieve, {sieve_for(question.query)}});
    std::vector<size_t> files;
    for (size_t i = 0; i < reply.size(); ++i) {
      if (!sieved || !reply[i].is_no_match()) files.push_back(i);
    }
    // Search at least one file, so that the tool can still refuse the pattern.
    if (files.empty()) files.push_back(0);
    search_among(request, files, limit, reply);
  }

  // Searches some of a corpus's real files. The other answers stand, unless the tool fails.
  void search_among(const Request& request, std::span<const size_t> files, const TimeLimit& limit,
                    Reply& reply) const {
    const Corpus& corpus = *request.question->corpus;
    std::vector<Text> texts;
    Strings named;
    for (const size_t file : files) {
      texts.push_back({"", corpus.files[file].name});
      named.push_back("./" + texts.back().name);
    }
    if (join(named, " ").size() > kMostNamedBytes) named.clear();
    Reply some(files.size());
    search(request, {texts, corpus.root, {}, std::move(named)}, limit, some);
    if (!some.front().decided()) return void(std::ranges::fill(reply, some.front()));
    for (size_t i = 0; i < files.size(); ++i) reply[files[i]] = std::move(some[i]);
  }

  void search_own(const Request& request, const Target& target, const TimeLimit& limit,
                  Reply& reply) const {
    const Query& query = request.question->query;
    if (is_searched_alone(query)) {
      for (size_t i = 0; i < reply.size(); ++i) reply[i] = search_alone(request, target, i, limit);
    } else {
      search(request, target, limit, reply);
    }
    for (size_t i = 0; i < reply.size() && query.flags.has(kUtf16); ++i) {
      if (!is_utf8(target.texts[i].content))
        reply[i].fail(Reason::kUnsupported, {}, "UTF-16 cannot hold a stray byte");
    }
  }

  [[nodiscard]] Answer search_alone(const Request& request, const Target& target, size_t number,
                                    const TimeLimit& limit) const {
    const Query& query = request.question->query;
    Text text = target.texts[number];
    Target alone{{&text, 1}, target.root, target.index, names_in_order(query, text)};
    if (query.flags.has(kStdin)) {
      alone.input = target.root / std::exchange(text.name, line_.stdin_name);
      // A recursive search may take in the current folder as well.
      alone.root = stage_.scratch() / "empty";
      std::filesystem::create_directories(alone.root);
    }
    Reply one(1);
    search(request, alone, limit, one);
    return std::move(one[0]);
  }

  [[nodiscard]] Command command_for(const Request& request, const Target& target) const {
    Command command = in_folder(engine_.description.command, target.root, target.index);
    const Path pattern_file = stage_.scratch() / "patterns";
    if (request.question->query.flags.has(kPatternFile)) {
      std::filesystem::remove(pattern_file);
      write_file(pattern_file, pattern_file_content(request));
    }
    command.arguments =
        search_arguments(engine_, command.arguments, request, target.named, pattern_file);
    if (!target.input.empty()) command.input = target.input;
    return command;
  }

  void search(const Request& request, const Target& target, const TimeLimit& limit,
              Reply& reply) const {
    if (!request.question->query.globs.empty() && line_.glob.empty())
      return fail_all(reply, Reason::kUnsupported, {}, "it takes no globs");
    if (std::ranges::any_of(request.patterns,
                            [](const std::string& pattern) { return has(pattern, '\0'); })) {
      return fail_all(reply, Reason::kUnsupported, {}, "a command line cannot hold a NUL");
    }
    const Query& query = request.question->query;
    Finished finished;
    Outcome outcome;
    if (query.operation == &kFirstMatch || query.operation == &kBoolean) {
      // The hits on a corpus may be millions, so they are read as they come.
      Hits hits(target.texts, target.root, reply);
      HitReader reader(query.flags.has(kFirstLineFlag) ? for_each_match_ : line_, hits);
      finished = run(command_for(request, target), limit,
                     [&](std::string& output) { reader.consume(output); });
      if (!finished.output.empty()) reader.consume(finished.output += '\n');
      outcome = reader.finish();
      outcome.garbage += finished.output;
    } else {
      finished = run(command_for(request, target), limit);
      outcome = read_printout(finished.output, query, line_, target.texts, target.root, reply);
    }
    judge_ending(request, target.texts, finished, outcome, reply);
    set_pace(reply, finished.pace);
  }

  // Puts a failure in place of the hits, if the way in which the tool ended shows one.
  void judge_ending(const Request& request, std::span<const Text> texts, const Finished& finished,
                    const Outcome& outcome, Reply& reply) const {
    const std::string& said = finished.errors;
    const auto says = [&](const Strings& phrases) { return says_any(said, phrases, request); };
    // An unreadable corpus file makes a tool exit with an error, though it searches all the rest.
    const Corpus* corpus = request.question->corpus;
    const bool only_unreadable =
        corpus != nullptr && corpus->left_out > 0 && says({"ermission denied"});
    const bool refusing =
        line_.refusal_status > 0 && finished.code == static_cast<int>(line_.refusal_status);
    const bool failed = (finished.code > 1 && !only_unreadable) || says(line_.refusal_messages);
    // Rust exits with 101 on a panic, and a shell with 128 plus the signal that killed its child.
    const bool died = !finished.code || finished.code == 101 || finished.code > 128;
    const bool crashed = (died && !refusing) || reports_crash(said, request);
    if (finished.timed_out) return fail_all(reply, Reason::kHang, {}, said);
    if (says(engine_.description.limit_messages)) return fail_all(reply, Reason::kLimit, {}, said);
    if (crashed) return fail_all(reply, Reason::kCrash, finished.status, said);
    if (failed)
      return fail_all(reply, outcome.printed ? Reason::kError : Reason::kRefused, {}, said);

    const bool odd_names = line_.separator[0] != '\0' && mark_unreadable_names(texts, reply);
    const std::string& garbage = outcome.garbage;
    if (garbage.find_first_not_of('\n') != std::string::npos && !odd_names)
      return fail_all(reply, Reason::kInvalid, "output", "not a hit: " + in_quotes(garbage));
    if (!only_unreadable && !odd_names && outcome.matched == (finished.code != 0) &&
        !has(line_.unchecked, "status"))
      fail_all(reply, Reason::kInvalid, "status",
               fmt::format("it printed {}, and ended with {}",
                           finished.code != 0 ? "hits" : "no hits", finished.status));
  }

  static bool mark_unreadable_names(std::span<const Text> texts, Reply& reply) {
    bool marked = false;
    for (size_t i = 0; i < texts.size(); ++i) {
      if (!has(texts[i].name, '\n')) continue;
      reply[i].fail(Reason::kUnsupported, {},
                    "its output cannot hold a file name with a line feed");
      marked = true;
    }
    return marked;
  }

  const Engine& engine_;
  const CommandLine& line_;
  // Under `first-line`, a line on which several matches start is printed for each of them.
  CommandLine for_each_match_ = line_;
  Workspace workspace_;
  Stage stage_;
  Deadline deadline_;
  std::map<const Corpus*, Known> known_;
  Reply packed_;
};

}  // namespace

Build ask_version(const Engine& engine) {
  Strings arguments = engine.description.command_line.version;
  if (arguments.empty()) return {"", "unknown"};
  arguments.insert(arguments.begin(), engine.description.command[0]);
  return {"", version_in(run_step(engine.command(arguments),
                                  fmt::format("asking engine `{}` for its version", engine.label),
                                  Seconds(30)))};
}

std::unique_ptr<Adapter> open_command(const Engine& engine, const Workspace& workspace) {
  for (const std::string placeholder : {"{patterns}", "{options}"}) {
    const bool needed =
        placeholder == "{patterns}" || !engine.description.command_line.options.empty();
    if (needed && !has(engine.description.command, placeholder))
      throw Error("the command of engine `{}` needs an argument \"{}\"", engine.name, placeholder);
  }
  return std::make_unique<CommandAdapter>(engine, workspace);
}

}  // namespace harness
