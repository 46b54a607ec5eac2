// plugin-host PLUGIN [ARGUMENT...] serves a plugin over the probe protocol, so that the probe
// adapter's handling of crashes and hangs serves plugins too. It is also the program to run under a
// debugger.
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <ranges>

#include "oracles/adapters/plugin/plugin_library.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

std::string field_for(const Answer& answer, const Query& query) {
  if (answer.is_no_match()) return "-";
  if (answer.is(Reason::kInvalid)) return "-2,-2";
  if (answer.is(Reason::kLimit) || answer.is(Reason::kUnsupported)) return show(answer);
  if (!answer.decided())
    return fmt::format("{} {} {}", answer.is(Reason::kRefused) ? "refused" : "error", answer.type(),
                       to_hex(answer.message));
  if (answer.is_bare_match()) return "+";
  if (answer.as<Partial>() != nullptr) return "partial";
  if (const auto* replaced = answer.as<Replaced>()) return "=" + to_hex(replaced->text);
  std::string field;
  if (const auto* pieces = answer.as<Pieces>()) {
    for (const auto& piece : pieces->items) field += (piece ? to_hex(*piece) : "-") + ";";
    return "=" + field;
  }
  if (const auto* numbers = answer.as<Numbers>()) {
    for (const int64_t number : numbers->items)
      field += fmt::format("{},", number - (numbers->noun == Numbers::kPatterns ? 1 : 0));
  }
  for (const auto& [number, span] : std::views::enumerate(answer.spans())) {
    const bool ends_match = query.flags.has(kWithGroups) &&
                            static_cast<size_t>(number + 1) % answer.as<Matches>()->stride == 0;
    field += fmt::format("{},{}{}", span.start, span.end, ends_match ? ';' : ',');
  }
  if (field.ends_with(',')) field.pop_back();
  return field;
}

void read_option(std::string_view option, Query& query, PluginArguments& arguments) {
  const auto parts = split(option, "=");
  if (parts.size() == 1) {
    query.turn_on(option);
  } else if (parts[0] == "limit") {
    query.limit = to_number(parts[1]).value();
  } else if (parts[0] == "template") {
    arguments.replacement = from_hex(parts[1]).value();
  } else if (!parts[1].empty()) {
    arguments.names = std::ranges::to<Strings>(split(parts[1], ":"));
  }
}

std::string serve(PluginLibrary& library, const std::string& request) {
  const auto fields = split(request, "\t");
  if (fields.size() < 5)
    throw Error("a request needs an id, flags, an offset, a pattern and a subject");
  Query query{.offset = to_number(fields[2]).value()};
  PluginArguments arguments;
  for (const std::string_view option : split(fields[1], ",")) read_option(option, query, arguments);
  Strings patterns;
  for (const std::string_view pattern : split(fields[3], ","))
    patterns.push_back(from_hex(pattern).value());
  std::vector<Text> subjects;
  for (const std::string_view subject : std::span(fields).subspan(4))
    subjects.push_back({from_hex(subject).value()});
  std::vector<Answer> answers(subjects.size());
  library.answer(patterns, query, arguments, subjects, answers);
  if (answers.front().is(Reason::kRefused)) answers.resize(1);
  std::string reply(fields[0]);
  for (const Answer& answer : answers) reply += '\t' + field_for(answer, query);
  return reply + '\n';
}

void host(const Strings& command) {
  if (command.empty()) throw Error("usage: plugin-host PLUGIN [ARGUMENT...]");
  // What the engine prints must not be taken for an answer.
  const Descriptor out(::dup(STDOUT_FILENO));
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  PluginLibrary library(command);
  const Build& build = library.build();
  std::string reply = fmt::format(
      "build\tversion={}\tunicode={}\toffsets=bytes\tfile={}\tflags=all,{}\toffers={}\n",
      build.version, build.unicode, build.file, join(library.flags(), ","),
      join(build.offers, ","));
  std::ios::sync_with_stdio(false);
  for (std::string request; out.write(reply) && std::getline(std::cin, request);)
    reply = serve(library, request);
}

}  // namespace
}  // namespace harness

int main(int argc, char** argv) {
  try {
    harness::host({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
