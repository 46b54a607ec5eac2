#include "oracles/adapters/command/invocation.hpp"

#include "model/operations/search.hpp"

namespace harness {
namespace {

// With a byte order mark, unless the text starts with one.
std::string as_utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto add = [&](char32_t unit) {
    const auto high = static_cast<char>(unit >> 8U);
    const auto low = static_cast<char>(unit);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  };
  if (!text.starts_with(kByteOrderMark)) add(0xfeff);
  for (const char32_t character : decode(text)) {
    if (character > 0xffff) add(lead_surrogate(character));
    add(character > 0xffff ? trail_surrogate(character) : character);
  }
  return bytes;
}

Strings option_arguments(const Engine& engine, const Query& query, const Path& pattern_file) {
  const CommandLine& line = engine.description.command_line;
  const Flags options = query.options();
  Values values{{"replacement", engine.dialect.replacement_of(query)}, {"file", pattern_file}};
  Strings arguments;
  for (const auto& [flag, on] : line.options) {
    values["number"] = std::to_string(query.flags.number(flag));
    if (options.has(flag) && !(flag == kCount.name && lists_files(query)))
      arguments.append_range(expand(on, values));
  }
  for (const auto& [flag, off] : line.options_off) {
    const bool of_another = belongs_to_an_operation(flag) && operation_named(flag) == nullptr &&
                            !has(query.operation->options, flag);
    if (!options.has(flag) && !of_another) arguments.append_range(off);
  }
  for (const std::string& glob : query.globs)
    arguments.append_range(expand(line.glob, {{"glob", glob}}));
  return arguments;
}

Strings pattern_arguments(const Engine& engine, const Request& request) {
  const Query& query = request.question->query;
  if (query.flags.has(kPatternFile) || query.flags.has(kNoPatterns)) return {};
  Strings patterns = request.patterns;
  if (query.operation == &kBoolean) {
    const FormulaSyntax& syntax = engine.dialect.formulas;
    patterns = print(parse_formula(query.formula, patterns.size()), syntax, patterns);
    if (syntax.term.size() > 1) return patterns;
    patterns = {join(patterns, "")};
  }
  Strings arguments;
  for (const std::string& pattern : patterns)
    arguments.append_range(expand(engine.description.command_line.pattern, {{"pattern", pattern}}));
  return arguments;
}

}  // namespace

Strings search_arguments(const Engine& engine, Strings command, const Request& request,
                         const Strings& named, const Path& pattern_file) {
  const Query& query = request.question->query;
  const bool replaces_folder = command.back() == "." && (!named.empty() || query.flags.has(kStdin));
  if (query.operation == &kFiles) {
    command.resize(1);
    command.append_range(engine.description.command_line.files);
  } else if (replaces_folder) {
    command.pop_back();
  }
  Strings arguments;
  for (const std::string& argument : command) {
    if (argument == "{options}") {
      arguments.append_range(option_arguments(engine, query, pattern_file));
    } else if (argument == "{patterns}") {
      arguments.append_range(pattern_arguments(engine, request));
    } else if (argument == "{folder}") {
      // As people type it, unless it would be taken for an option.
      const bool dotted = query.folder.empty() || query.folder.starts_with('-');
      arguments.push_back(dotted ? "./" + query.folder : query.folder);
    } else {
      arguments.push_back(argument);
    }
  }
  if (replaces_folder && !query.flags.has(kStdin)) arguments.append_range(named);
  return arguments;
}

std::string pattern_file_content(const Request& request) {
  return request.question->query.flags.has(kNoPatterns) ? "" : join(request.patterns, "\n") + "\n";
}

bool is_searched_alone(const Query& query) {
  return query.flags.has(kStdin) || (query.operation != &kFiles && !query.other_files.empty());
}

Strings names_in_order(const Query& query, const Text& text) {
  Strings names;
  for (const Text& file : query.other_files) names.push_back("./" + file.name);
  names.push_back("./" + text.name);
  return names;
}

std::optional<std::vector<Text>> files_on_disk(const Case& question) {
  const Query& query = question.query;
  std::vector<Text> files = question.own_texts;
  for (Text& file : files) {
    if (query.flags.has(kUtf16)) file.content = as_utf16(file.content, query.flags.has(kBigEndian));
  }
  files.append_range(query.other_files);
  // Some tools follow ignore files only inside a repository.
  if (query.operation == &kFiles)
    files.insert(files.end(), {{"ref: refs/heads/main\n", ".git/HEAD"},
                               {"", ".git/objects/keep"},
                               {"", ".git/refs/keep"}});
  const auto is_inside = [&](const Text& file) {
    return file.name.starts_with(query.folder + "/");
  };
  if (!query.folder.empty() && std::ranges::none_of(files, is_inside))
    files.push_back({"", query.folder + "/keep"});
  std::ranges::sort(files, {}, &Text::name);
  for (auto file = files.begin(); file != files.end(); ++file) {
    const auto below = std::ranges::lower_bound(files, file->name + "/", {}, &Text::name);
    if ((file != files.begin() && file[-1].name == file->name) ||
        (below != files.end() && below->name.starts_with(file->name + "/")))
      return std::nullopt;
  }
  return files;
}

}  // namespace harness
