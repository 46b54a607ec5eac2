// plugin-host PLUGIN [ARGUMENT...] serves a plugin over the probe protocol, so that the probe
// adapter's handling of crashes and hangs serves plugins too. It is also the program to run under a
// debugger.
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "oracles/adapters/plugin/plugin_library.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

std::string field_for(const Answer& answer) {
  if (answer.is_no_match()) return "-";
  if (answer.is(Reason::kInvalid)) return "-2,-2";
  if (answer.is(Reason::kLimit) || answer.is(Reason::kUnsupported)) return show(answer);
  if (!answer.decided())
    return fmt::format("{} {} {}", answer.is(Reason::kRefused) ? "refused" : "error", answer.type(),
                       to_hex(answer.message));
  Strings spans;
  for (const auto& [start, end] : answer.spans()) spans.push_back(fmt::format("{},{}", start, end));
  return join(spans, ",");
}

std::string serve(PluginLibrary& library, const std::string& request) {
  const auto fields = split(request, "\t");
  if (fields.size() < 5)
    throw Error("a request needs an id, flags, an offset, a pattern and a subject");
  Query query{.offset = to_number(fields[2]).value()};
  for (const std::string_view option : split(fields[1], ",")) query.turn_on(option);
  std::vector<Text> subjects;
  for (const std::string_view subject : std::span(fields).subspan(4))
    subjects.push_back({from_hex(subject).value()});
  std::vector<Answer> answers(subjects.size());
  library.answer(from_hex(fields[3]).value(), query, subjects, answers);
  if (answers.front().is(Reason::kRefused)) answers.resize(1);
  std::string reply(fields[0]);
  for (const Answer& answer : answers) reply += '\t' + field_for(answer);
  return reply + '\n';
}

void host(const Strings& command) {
  if (command.empty()) throw Error("usage: plugin-host PLUGIN [ARGUMENT...]");
  // What the engine prints must not be taken for an answer.
  const Descriptor out(::dup(STDOUT_FILENO));
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  PluginLibrary library(command);
  const Build& build = library.build();
  std::string reply =
      fmt::format("build\tversion={}\tunicode={}\toffsets=bytes\tfile={}\tflags=all,{}\n",
                  build.version, build.unicode, build.file, join(library.flags(), ","));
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
