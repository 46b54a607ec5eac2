#include "oracles/adapters/indexed/searcher.hpp"

#include "model/operations/search.hpp"
#include "oracles/adapters/hits.hpp"
#include "oracles/adapters/indexed/gather.hpp"

namespace harness {
namespace {

// The marks of a file, as a command would print them.
Answer as_printed(std::vector<Page::Mark> marks, std::string_view content, const Query& query,
                  const Engine& engine) {
  const bool strips = query.flags.has("strip-bom") || has(engine.dialect.always, "strip-bom");
  if (strips) content = without_byte_order_mark(content);
  const auto lines = lines_of(content);
  std::ranges::sort(marks);
  Printed printed;
  std::string_view line;
  std::optional<Ruler> ruler;
  for (size_t measured = SIZE_MAX; const Page::Mark& mark : marks) {
    // A long line may have many thousands of matches.
    if (std::exchange(measured, mark.line) != mark.line) {
      line = split(line_at(lines, mark.line).value_or(""), "\n").front();
      ruler = column_ruler(line, engine.description.command_line);
    }
    const int64_t start = ruler->in_bytes(mark.start);
    Printed::Record record{static_cast<int64_t>(mark.line)};
    if (query.flags.has(kColumn)) record.column = start + 1;
    if (query.flags.has(kOnlyMatching)) {
      if (start < 0 || start > std::ssize(line) || mark.end < mark.start)
        return {Reason::kInvalid, "span", fmt::format("a match lies outside line {}", mark.line)};
      record.match = line.substr(start, ruler->in_bytes(mark.end) - start);
    }
    const bool is_first = printed.records.empty() || printed.records.back().line != record.line;
    // Line 0 is a hit on the file's name.
    if (mark.line > 0 && (query.flags.has(kOnlyMatching) ? !record.match.empty() : is_first))
      printed.records.push_back(std::move(record));
  }
  return {std::move(printed)};
}

}  // namespace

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

void search_texts(Searcher& searcher, const Engine& engine, const Request& request,
                  const std::string& prefix, const TimeLimit& limit, Reply& reply) {
  if (!std::ranges::all_of(request.patterns, is_utf8))
    throw UnansweredError(Reason::kUnsupported, {}, "it takes only valid UTF-8");
  const Service& service = *engine.description.service;
  const Case& question = *request.question;
  if (!question.query.globs.empty() && question.query.native.empty() && !service.takes_globs)
    throw UnansweredError(Reason::kUnsupported, {}, "it takes no globs");
  Pace slowest = Pace::kPrompt;
  std::map<std::string, std::vector<Page::Mark>> marks;
  gather({question.texts(), prefix, service.caps, searcher.can_narrow(question.query),
          [&](const Strings& within) {
            Page page = searcher.search({&request, within}, limit);
            slowest = std::max(slowest, page.pace);
            for (auto& [path, own] : page.marks) marks[path] = std::move(own);
            return page;
          }},
         reply);
  for (size_t i = 0; i < reply.size() && question.query.operation == &kSpans; ++i) {
    const Text& file = question.texts()[i];
    reply[i] = reply[i].through() == kWholeFile
                   ? as_printed(marks[prefix + file.name], file.content, question.query, engine)
                   : Answer(Reason::kUnsupported, {}, "a declared limit cut the answer short");
  }
  set_pace(reply, slowest);
}

}  // namespace harness
