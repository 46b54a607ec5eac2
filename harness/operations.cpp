#include "harness/operations.hpp"

#include "model/operations/search.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

Strings offered_only_by(const Engine& side, const Engine& other, const DialectPair& dialects) {
  Strings names;
  for (const Operation* operation : kOperations) {
    if (has(side.dialect.flags, operation->name) && !has(other.dialect.flags, operation->name) &&
        !has(dialects.operations, operation))
      names.emplace_back(operation->name);
  }
  return names;
}

}  // namespace

const Strings& operation_names() {
  static const Strings kNames = [] {
    Strings names;
    for (const Operation* operation : kOperations) names.emplace_back(operation->name);
    names.emplace_back(kLinesOperation);
    return names;
  }();
  return kNames;
}

std::string fault_in_operations(const Strings& names) {
  for (const std::string& name : names) {
    if (!has(operation_names(), name))
      return fmt::format("there is no operation `{}`; {}", name, suggest(name, operation_names()));
  }
  return "";
}

Operations chosen_operations(const Strings& names, const Sides& sides) {
  Operations chosen = sides.dialects.operations;
  if (names.empty()) return chosen;
  std::erase_if(chosen, [&](const Operation* operation) {
    return !has(names, operation->name) &&
           (operation != &kFirstMatch || !has(names, kLinesOperation));
  });
  for (const std::string& name : names) {
    if (name == kLinesOperation || has(chosen, operation_named(name))) continue;
    if (!has(sides.engine.dialect.flags, name) || has(sides.reference.dialect.flags, name))
      throw Error("`{}` does not offer the operation `{}`", sides.engine.label, name);
    throw Error("`{}` does not offer the operation `{}`; --reference spec does",
                sides.reference.label, name);
  }
  return chosen;
}

Strings notes_on_operations(const Sides& sides) {
  Strings notes;
  if (const Strings ours = offered_only_by(sides.engine, sides.reference, sides.dialects);
      !ours.empty())
    notes.push_back(fmt::format(
        "operations not asked, since the reference lacks them: {}; --reference spec has them all",
        join(ours, ", ")));
  if (const Strings theirs = offered_only_by(sides.reference, sides.engine, sides.dialects);
      !theirs.empty())
    notes.push_back("operations not asked, since the engine lacks them: " + join(theirs, ", "));
  return notes;
}

WrittenOptions written_options(const StoredCase& stored) {
  const Operation* operation = query_with(stored.flags.names()).operation;
  WrittenOptions written{
      std::string(stored.text.name.empty() || operation != &kFirstMatch ? operation->name
                                                                        : kLinesOperation),
      stored.flags.names()};
  if (!is_implied(written.operation)) std::erase(written.flags, written.operation);
  return written;
}

bool is_implied(std::string_view operation) {
  return operation == kFirstMatch.name || operation == kLinesOperation ||
         operation == kAllMatches.name;
}

void add_operation(const std::string& operation, Strings& flags) {
  if (const Operation* named = operation_named(operation);
      named != nullptr && named != &kFirstMatch)
    flags.push_back(operation);
}

std::string fault_in_number(std::string_view flag, uint64_t number) {
  if (!has(kNumberedFlags, flag)) return fmt::format("the flag `{}` takes no number", flag);
  return number > 0 && number <= INT32_MAX
             ? ""
             : fmt::format("`{}` takes a number from 1 to {}", flag, INT32_MAX);
}

std::string fault_in_arguments(const StoredCase& stored, bool has_replacement) {
  const Query query = query_with(stored.flags.names());
  const Operation* operation = query.operation;
  const auto misfit = [&](std::string_view what) {
    return fmt::format("{} does not go with the operation `{}`", what, operation->name);
  };
  for (const std::string& flag : stored.flags.names()) {
    if (belongs_to_an_operation(flag) && flag != operation->name &&
        !(has(operation->options, flag) && query.flags.has(flag)))
      return misfit("`" + flag + "`");
  }
  if (has_replacement != (operation == &kReplace))
    return has_replacement ? misfit("a replacement")
                           : "the operation `replace` needs a replacement";
  if (stored.formula.empty() == (operation == &kBoolean))
    return stored.formula.empty() ? "the operation `boolean` needs a formula" : misfit("a formula");
  try {
    if (operation == &kBoolean) parse_formula(stored.formula, stored.patterns.size());
  } catch (const Error& error) {
    return error.what();
  }
  if (!stored.folder.empty() && operation != &kFiles) return misfit("a folder");
  if (stored.folder.starts_with('/') || has(split(stored.folder, "/"), ".."))
    return "the folder to start in must lie inside the tree";
  if (stored.limit > 0 && !has(std::array{&kSplit, &kRegionMatch, &kMatchEnds}, operation))
    return misfit("a limit");
  if (stored.limit == 1 && operation == &kSplit) return "the limit of a split is 2 or more";
  return stored.offset > 0 && !operation->takes_offset ? misfit("an offset") : "";
}

StoredCase typed_case(const Options& options, std::string_view command) {
  if (!options.subject && options.subject_file.empty() && options.tree.empty())
    throw Error("{} needs --subject or --subject-file", command);
  if (const std::string fault = fault_in_operations(options.operations); !fault.empty())
    throw Error("--operation: {}", fault);
  Strings flags;
  for (const std::string& flag : options.flags) flags.emplace_back(split(flag, "=").front());
  for (const std::string& operation : options.operations) add_operation(operation, flags);
  if (options.replacement && options.operations.empty()) flags.emplace_back(kReplace.name);
  if (!options.formula.empty() && options.operations.empty()) flags.emplace_back(kBoolean.name);
  if (!options.tree.empty() && options.operations.empty()) flags.emplace_back(kFiles.name);
  StoredCase typed{.patterns = options.patterns,
                   .flags = Flags(flags),
                   .offset = options.offset,
                   .text = {options.subject_file.empty() ? options.subject.value_or("")
                                                         : read_input(options.subject_file)},
                   .replacement = options.replacement.value_or(""),
                   .limit = options.limit,
                   .folder = (Path(options.folder) / "x").lexically_normal().parent_path().string(),
                   .formula = options.formula};
  for (const std::string& flag : options.flags) {
    const auto parts = split(flag, "=");
    if (parts.size() == 1) continue;
    const uint64_t number = to_number(parts.back()).value_or(0);
    if (const std::string fault = fault_in_number(parts[0], number); !fault.empty())
      throw Error("--flags: {}", fault);
    typed.flags.set_number(parts[0], number);
  }
  if (const std::string fault = fault_in_arguments(typed, options.replacement.has_value());
      !fault.empty())
    throw Error("{}", fault);
  if (typed.offset > typed.text.content.size())
    throw Error("--offset lies past the end of the subject");
  return typed;
}

}  // namespace harness
