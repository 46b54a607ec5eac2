#include "oracles/adapters/probe/probe_protocol.hpp"

#include <charconv>
#include <ranges>

#include "oracles/adapters/messages.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

void choose(std::string_view key, const std::string& value, const Strings& choices) {
  if (!has(choices, value))
    throw Error("`{}` in the build line must be one of: {}", key, join(choices, ", "));
}

bool splits_character(std::string_view text, size_t offset, bool surrogates) {
  std::string_view rest = text;
  while (text.size() - rest.size() < offset) surrogates ? take_wtf8(rest) : take_character(rest);
  return text.size() - rest.size() != offset;
}

// Takes the text up to the next tab.
std::string_view take_field(std::string_view& line) {
  const std::string_view field = line.substr(0, line.find('\t'));
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  return field;
}

bool read_spans(std::string_view field, std::vector<Span>& spans) {
  for (const char* at = field.begin();;) {
    Span& span = spans.emplace_back();
    for (int64_t* place : {&span.start, &span.end}) {
      const auto [stop, error] = std::from_chars(at, field.end(), *place);
      if (error != std::errc() || (stop != field.end() && *stop != ',')) return false;
      if (stop == field.end()) return place == &span.end;
      at = stop + 1;
    }
  }
}

// Each match has a semicolon after it if it comes with its groups.
bool read_matches(std::string_view field, bool with_groups, Matches& matches) {
  if (!with_groups) return read_spans(field, matches.items);
  if (!field.ends_with(';')) return false;
  const auto each = split(field.substr(0, field.size() - 1), ";");
  for (const auto& [number, match] : std::views::enumerate(each)) {
    if (!read_spans(match, matches.items)) return false;
    if (number == 0) matches.stride = matches.items.size();
    if (matches.items.size() != matches.stride * static_cast<size_t>(number + 1)) return false;
  }
  return true;
}

bool read_pieces(std::string_view field, Pieces& pieces) {
  auto each = split(field, ";");
  if (!each.back().empty()) return false;
  each.pop_back();
  return std::ranges::all_of(each, [&](std::string_view piece) {
    return pieces.items.emplace_back(from_hex(piece)) || piece == "-";
  });
}

Strings names_in(const std::string& list) {
  return list.empty() ? Strings() : std::ranges::to<Strings>(split(list, ","));
}

void append_arguments(const Query& query, const Dialect& dialect, std::string& out) {
  if (query.limit > 0) out.append(",limit=").append(std::to_string(query.limit));
  if (query.operation == &kReplace)
    append_hex(out.append(",template="), dialect.replacement_of(query));
  if (query.operation == &kNamedGroups) out.append(",groups=").append(join(names_of(query), ":"));
}

}  // namespace

BuildLine read_build_line(std::string_view line) {
  if (take_field(line) != "build") throw Error("the first line must be the build line");
  BuildLine read;
  Build& build = read.build;
  build.offsets.clear();
  std::string flags;
  std::string offers;
  const std::map<std::string_view, std::string*> keys{
      {"version", &build.version}, {"offsets", &build.offsets}, {"unicode", &build.unicode},
      {"tables", &build.tables},   {"answers", &build.answers}, {"file", &build.file},
      {"flags", &flags},           {"offers", &offers}};
  while (!line.empty()) {
    const std::string_view field = take_field(line);
    const auto key = keys.find(field.substr(0, field.find('=')));
    if (key == keys.end() || field == key->first)
      throw Error("the build line has an unknown field {}", in_quotes(field));
    *key->second = field.substr(key->first.size() + 1);
  }
  if (build.version.empty()) throw Error("the build line needs a `version`");
  choose("offsets", build.offsets, kUnitNames);
  choose("tables", build.tables, {"unicode", "ascii"});
  choose("answers", build.answers, {"captures", "spans", "match"});
  if (!flags.empty()) read.flags = names_in(flags);
  build.offers = names_in(offers);
  return read;
}

ProbeProtocol::ProbeProtocol(const Engine& engine, const Build& build)
    : engine_(engine), unit_(unit_named(build.offsets)), only_match_(build.answers == "match") {}

bool ProbeProtocol::can_send_subject(std::string_view subject, const Query& query) const {
  return can_send(subject) || (query.flags.has(kSurrogatesFlag) &&
                               has(engine_.dialect.flags, kSurrogatesFlag) && is_wtf8(subject));
}

std::optional<size_t> ProbeProtocol::start_in(std::string_view subject, const Query& query) const {
  if (!can_send_subject(subject, query) || query.offset > subject.size()) return std::nullopt;
  if (query.offset == 0 && query.limit == 0) return 0;
  const Dialect& dialect = engine_.dialect;
  const bool utf =
      has(dialect.always, "utf") || (has(dialect.flags, "utf") && query.flags.has("utf"));
  if (!region_end(subject, query, utf)) return std::nullopt;
  // plugin-host makes this check itself, just as it is made for a plugin in the worker.
  const bool reads_characters =
      unit_ != Unit::kBytes || (utf && engine_.description.adapter != "plugin");
  if (reads_characters && splits_character(subject, query.offset, query.flags.has(kSurrogatesFlag)))
    return std::nullopt;
  return Ruler(subject.substr(0, query.offset), unit_, true).size();
}

std::optional<size_t> ProbeProtocol::start_of(const Case& question) const {
  for (const Text& text : question.texts()) {
    if (const auto start = start_in(text.content, question.query)) return start;
  }
  return std::nullopt;
}

bool ProbeProtocol::write_request(uint64_t id, const Request& request, std::string& out) const {
  const Query& query = request.question->query;
  if (!std::ranges::all_of(request.patterns,
                           [&](const std::string& pattern) { return can_send(pattern); }) ||
      (query.operation == &kReplace && !can_send(engine_.dialect.replacement_of(query))))
    return false;
  out.append(std::to_string(id)).push_back('\t');
  // plugin-host steps from match to match, so it has to know what a character is.
  if (engine_.description.adapter == "plugin" && has(engine_.dialect.always, "utf")) out += "utf";
  const Flags options = query.options();
  for (const std::string& flag : options.names()) {
    if (!has(engine_.dialect.flags, flag)) continue;
    if (out.back() != '\t') out += ',';
    out += flag;
  }
  append_arguments(query, engine_.dialect, out);
  const auto start = start_of(*request.question);
  out.append("\t").append(std::to_string(start.value_or(0))).push_back('\t');
  for (const std::string& pattern : request.patterns) {
    if (&pattern != request.patterns.data()) out += ',';
    append_hex(out, pattern);
  }
  // With no subject to send, an empty one still shows whether the pattern compiles.
  if (!start) out += '\t';
  for (const Text& text : request.question->texts()) {
    if (!start || start_in(text.content, query) != start) continue;
    out += '\t';
    append_hex(out, text.content);
  }
  out += '\n';
  return true;
}

void ProbeProtocol::read_reply(uint64_t id, std::string_view line, const Request& request,
                               Reply& reply) const {
  const auto fields = static_cast<size_t>(std::ranges::count(line, '\t'));
  const auto given = to_number(take_field(line));
  if (!given) throw Error("the line does not start with an id");
  if (*given != id)
    throw Error(
        "{} request {}",
        *given < id ? "an answer is repeated in place of the one to" : "there is no answer to", id);
  if (fields == 1 && line.starts_with("refused")) {
    read_failure(Reason::kRefused, line, request, reply.front());
    std::fill(reply.begin() + 1, reply.end(), reply.front());
    return;
  }
  const Case& question = *request.question;
  const auto start = start_of(question);
  size_t sent = start ? 0 : 1;
  for (size_t i = 0; i < reply.size(); ++i) {
    const std::string& subject = question.texts()[i].content;
    if (start && start_in(subject, question.query) == start) {
      reply[i].reset<Groups>();
      ++sent;
    } else {
      reply[i].fail(Reason::kUnsupported, {},
                    can_send_subject(subject, question.query)
                        ? "the start offset does not fit the subject"
                        : "it takes only valid UTF-8");
    }
  }
  if (fields != sent)
    throw Error("the line has {} after the id, for {}", counted(fields, "field"),
                counted(sent, "subject"));
  for (size_t i = 0; i < reply.size(); ++i) {
    if (!reply[i].is(Reason::kUnsupported))
      read_field(take_field(line), request, question.texts()[i].content, reply[i]);
  }
}

void ProbeProtocol::read_field(std::string_view field, const Request& request,
                               std::string_view subject, Answer& answer) const {
  if (field == "limit") return answer.fail(Reason::kLimit);
  if (field == "abandoned") return answer.fail(Reason::kHang);
  if (field == "unsupported") return answer.fail(Reason::kUnsupported);
  if (field.starts_with("error")) return read_failure(Reason::kError, field, request, answer);
  if (!read_result(field, request.question->query, subject, answer))
    throw Error("{} is not an answer", in_quotes(field));
  check_spans(answer, subject.size());
}

bool ProbeProtocol::read_result(std::string_view field, const Query& query,
                                std::string_view subject, Answer& answer) const {
  const Operation* operation = query.operation;
  if (operation == &kReplace || operation == &kSplit) {
    if (!field.starts_with('=')) return false;
    if (operation == &kSplit) return read_pieces(field.substr(1), answer.reset<Pieces>());
    const auto text = from_hex(field.substr(1));
    answer = {Replaced{text.value_or("")}};
    return text.has_value();
  }
  if (field == "-") return answer.reset<Groups>(), true;
  if (operation == &kPatternSet || operation == &kMatchEnds) {
    Numbers& numbers = answer.reset<Numbers>();
    numbers.noun = operation == &kMatchEnds ? Numbers::kEnds : Numbers::kPatterns;
    return std::ranges::all_of(split(field, ","), [&](std::string_view digits) {
      const auto number = to_number(digits);
      std::vector<Span> end{
          {0, static_cast<int64_t>(std::min<uint64_t>(number.value_or(0), INT32_MAX))}};
      if (operation == &kMatchEnds) to_bytes(subject, end);
      numbers.items.push_back(end[0].end + (operation == &kPatternSet ? 1 : 0));
      return number.has_value();
    });
  }
  if (only_match_ || operation == &kTest || operation == &kPrefilter) {
    answer = {YesOrNo{true}};
    if (field == "+" || !only_match_) return field == "+";
  }
  if (field == "partial" && operation == &kPartialMatch) return answer = {Partial()}, true;
  Matches* matches = operation == &kAllMatches ? &answer.reset<Matches>() : nullptr;
  std::vector<Span>& spans = matches != nullptr ? matches->items : answer.reset<Groups>().items;
  if (matches != nullptr ? !read_matches(field, query.flags.has(kWithGroups), *matches)
                         : !read_spans(field, spans))
    return false;
  to_bytes(subject, spans);
  return true;
}

void ProbeProtocol::read_failure(Reason reason, std::string_view field, const Request& request,
                                 Answer& answer) const {
  auto words = split(field, " ");
  const bool named =
      words[0] == (reason == Reason::kRefused ? "refused" : "error") && words.size() <= 3;
  words.resize(3);
  const auto message = from_hex(words[2]);
  if (!named || !message)
    throw Error("{} is not a word, a class and a message in hex", in_quotes(field));
  const bool limit = says_any(*message, engine_.description.limit_messages, request);
  answer.fail(limit ? Reason::kLimit : reason, limit ? "" : words[1], *message);
}

void ProbeProtocol::to_bytes(std::string_view subject, std::vector<Span>& spans) const {
  const Ruler ruler(subject, unit_, true);
  for (Span& span : spans) span = {ruler.in_bytes(span.start), ruler.in_bytes(span.end)};
}

}  // namespace harness
