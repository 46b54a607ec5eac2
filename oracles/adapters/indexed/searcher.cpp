#include "oracles/adapters/indexed/searcher.hpp"

#include "oracles/adapters/indexed/gather.hpp"

namespace harness {

std::unique_ptr<Searcher> open_searcher(const Engine& engine, const Workspace& workspace) {
  return engine.description.adapter == "http" ? open_server(engine, workspace)
                                              : open_search_probe(engine);
}

void run_indexer(const Engine& engine, const Strings& arguments, const Path& root,
                 const Path& folder) {
  if (arguments.empty() || !engine.description.url.empty()) return;
  Command command = engine.command(arguments, {{"root", root}, {"index", folder / "index"}});
  command.folder = folder;
  const Finished finished = run(command, kIndexingLimit);
  if (finished.code != 0)
    throw UnansweredError(Reason::kCrash, finished.status, "while indexing: " + finished.errors);
}

void index_afresh(const Engine& engine, const Path& root, const Path& folder) {
  std::filesystem::remove_all(folder / "index");
  std::filesystem::create_directories(folder / "index");
  run_indexer(engine, engine.description.command_line.index, root, folder);
}

void search_texts(Searcher& searcher, const Service& service, const Request& request,
                  const std::string& prefix, const TimeLimit& limit, Reply& reply) {
  if (!std::ranges::all_of(request.patterns, is_utf8))
    throw UnansweredError(Reason::kUnsupported, {}, "it takes only valid UTF-8");
  const Case& question = *request.question;
  if (!question.query.globs.empty() && question.query.native.empty() && !service.takes_globs)
    throw UnansweredError(Reason::kUnsupported, {}, "it takes no globs");
  Pace slowest = Pace::kPrompt;
  gather({question.texts(), prefix, service.caps, searcher.can_narrow(question.query),
          [&](const Strings& within) {
            Page page = searcher.search({&request, within}, limit);
            slowest = std::max(slowest, page.pace);
            return page;
          }},
         reply);
  set_pace(reply, slowest);
}

}  // namespace harness
