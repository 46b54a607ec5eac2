#include "oracles/adapters/indexed/service.hpp"

#include "model/operations/search.hpp"
#include "oracles/adapters/indexed/templates.hpp"

namespace harness {
namespace {

void read_pointer(Fields& fields, std::string_view key, std::string& pointer) {
  if (fields.read(key, pointer) && !pointer.empty() && pointer[0] != '/')
    throw fields.error(key,
                       fmt::format("`{}` is a JSON pointer, such as \"/results/*/path\"", key));
}

void read_tests(Fields& fields, std::string_view key, ReplyTests& tests) {
  Strings written;
  if (!fields.read(key, written)) return;
  tests.clear();
  for (const std::string& test : written) {
    const auto words = split(test, " ");
    const bool compares = words.size() == 3 && has(Strings{"==", "!=", "<", ">"}, words[1]);
    if (!test.starts_with('/') || (words.size() != 1 && !compares)) {
      throw fields.error(key, fmt::format("{} is not a test: write a JSON pointer, alone or with "
                                          "==, !=, < or > and a value, as in \"/left > 0\"",
                                          in_quotes(test)));
    }
    tests.push_back({std::string(words[0]), std::string(compares ? words[1] : ""),
                     std::string(compares ? words[2] : "")});
  }
}

void read_call(Fields& engine, std::string_view key, Call& call) {
  auto fields = engine.table(key);
  if (!fields) return;
  fields->read("path", call.path);
  if (!call.path.empty() && call.path[0] != '/')
    throw fields->error("path",
                        "`path` starts with a slash; the server's address is put before it");
  fields->read("params", call.params);
  if (const auto json = fields->table("json")) call.json = json->source();
  if (key == "ready" || key == "caught_up") {
    read_tests(*fields, "when", call.when);
    read_tests(*fields, "unless", call.unless);
  }
  if (key == "indexed" || key == "not_indexed" || key == "imports") {
    read_pointer(*fields, "files", call.files);
    if (call && call.files.empty()) fields->required("files");
  }
  fields->finish();
}

void read_spans(Fields& fields, ReplyShape& shape, Dialect& dialect) {
  read_pointer(fields, "start", shape.start);
  read_pointer(fields, "end", shape.end);
  read_pointer(fields, "length", shape.length);
  if (!shape.start.empty()) dialect.offer(std::string(kColumn));
  const std::string& extent = shape.end.empty() ? shape.length : shape.end;
  if (extent.empty()) return;
  const size_t star = shape.start.rfind("/*");
  if (star == std::string::npos || !extent.starts_with(shape.start.substr(0, star + 2)))
    throw fields.error("start",
                       "`end` or `length` needs a `start` in the same list of a line's matches");
  dialect.offer(std::string(kOnlyMatching));
}

void read_shape(Fields& fields, ReplyShape& shape, Dialect& dialect) {
  read_spans(fields, shape, dialect);
  read_pointer(fields, "path", shape.path);
  read_pointer(fields, "line", shape.line);
  const size_t star = shape.path.rfind("/*");
  if (star == std::string::npos || !shape.line.starts_with(shape.path.substr(0, star + 2))) {
    throw fields.error("line",
                       "`path` needs a * for the list of hits or files, and `line` must start as "
                       "`path` does, up to its last *");
  }
  fields.read("path_prefix", shape.path_prefix);
  fields.read("first_line", shape.first_line);
  read_pointer(fields, "error", shape.error);
  read_pointer(fields, "total", shape.total);
  read_tests(fields, "more", shape.more);
  read_tests(fields, "crashed", shape.crashed);
  read_tests(fields, "partial", shape.partial);
  fields.finish();
}

void read_paging(Fields& fields, Paging& paging) {
  fields.read("size", paging.size);
  if (paging.size == 0) throw fields.error("size", "`paging` needs the `size` of a page");
  fields.read("grow_to", paging.grow_to);
  fields.read("offset", paging.offset);
  fields.read("repeats", paging.repeats);
  fields.read("modes", paging.modes);
  if (paging.modes.empty()) throw fields.error("modes", "`modes` cannot be empty");
  fields.read("all_files_mode", paging.all_files_mode);
  fields.finish();
}

void read_values(Fields& fields, Values& values) {
  for (const std::string& key : fields.keys()) fields.read(key, values[key]);
}

void read_server(Fields& fields, Service& service, Dialect& dialect) {
  fields.read("config", service.config);
  for (const auto& [file, content] : service.config) {
    if (has(file, '/')) throw fields.error("config", "a key of `config` is a plain file name");
  }
  if (auto values = fields.table("values")) read_values(*values, service.values);
  auto with = fields.table("with");
  for (const std::string& flags : with ? with->keys() : Strings()) {
    Fields values = *with->table(flags);
    read_values(values, service.values_with[flags]);
    for (const std::string_view flag : split(flags, " ")) {
      if (!has(dialect.flags, flag)) dialect.flags.emplace_back(flag);
    }
  }
  fields.read("trimmed", service.trimmed);
  fields.read("operators", service.operators);
  fields.read("stands_for", service.stands_for);
  service.takes_globs |= fields.read("glob_separator", service.glob_separator);
  read_call(fields, "ready", service.ready);
  read_call(fields, "request", service.search);
  read_call(fields, "page", service.page);
  read_call(fields, "indexed", service.indexed);
  read_call(fields, "not_indexed", service.not_indexed);
  read_call(fields, "has_file", service.has_file);
  read_call(fields, "imports", service.imports);
  read_call(fields, "refresh", service.refresh);
  read_call(fields, "caught_up", service.caught_up);
  if (auto reply = fields.table("reply")) read_shape(*reply, service.reply, dialect);
  if (auto narrow = fields.table("narrow")) {
    service.narrow.file = narrow->required("file");
    service.narrow.folder = narrow->required("folder");
    service.narrow.separator = narrow->required("separator");
    narrow->read("all", service.narrow.all);
    narrow->finish();
  }
}

// A misspelt placeholder would be sent as it stands, and every query would seem to miss.
std::string unknown_placeholder(const Service& service) {
  Values known;
  for (const char* word : {"pattern", "include", "exclude", "within", "size", "offset", "mode",
                           "file", "root", "root_name", "index", "query", "formula"})
    known[word];
  Strings templates{service.reply.path_prefix};
  const auto take = [&](const Values& values) {
    for (const auto& [key, text] : values) {
      known[key];
      templates.push_back(text);
    }
  };
  take(service.values);
  for (const auto& [flags, values] : service.values_with) take(values);
  for (const Call* call :
       {&service.ready, &service.search, &service.page, &service.indexed, &service.not_indexed,
        &service.has_file, &service.imports, &service.refresh, &service.caught_up}) {
    for (const auto& [key, text] : call->params) templates.push_back(text);
    if (call->json) templates.push_back(fill_json(*call->json, {}));
  }
  for (const std::string& text : templates) {
    if (std::string left = first_placeholder(expand(text, known)); !left.empty()) return left;
  }
  return {};
}

}  // namespace

void read_service(Fields& fields, Description& description, Dialect& dialect) {
  if (description.adapter != "http" && description.adapter != "search-probe") return;
  if (!description.service) description.service = std::make_shared<Service>();
  Service& service = *description.service;
  dialect.search = true;
  fields.read("syntax", service.syntax);
  if (auto paging = fields.table("paging")) read_paging(*paging, service.paging);
  if (auto caps = fields.table("caps")) {
    caps->read("hits", service.caps.hits);
    caps->read("lines_per_file", service.caps.lines_per_file);
    caps->read("files", service.caps.files);
    caps->read("unchecked_percent", service.caps.unchecked_percent);
    caps->finish();
  }
  if (description.adapter != "http") return void(fields.read("takes_globs", service.takes_globs));
  fields.read("url", description.url);
  read_server(fields, service, dialect);
}

std::string service_problem(const Description& description) {
  if (description.adapter != "http") return {};
  const Service& service = *description.service;
  if (!service.search || service.reply.path.empty()) return "needs a `request` and a `reply` table";
  if (const std::string word = unknown_placeholder(service); !word.empty())
    return fmt::format("uses {}, which is neither a placeholder nor one of its `values`", word);
  if (!description.url.empty())
    return is_url(description.url) ? "" : "needs a `url` that starts with http:// or https://";
  std::string settings = join(description.command, " ");
  for (const auto& [file, content] : service.config) settings += content;
  for (const auto& [variable, value] : description.environment) settings += value;
  if (settings.find("{port}") == std::string::npos)
    return "must tell its server to listen on 127.0.0.1:{port}, in `command`, `config` or "
           "`environment`";
  return service.ready ? "" : "needs a `ready` request, which says when it has indexed everything";
}

}  // namespace harness
