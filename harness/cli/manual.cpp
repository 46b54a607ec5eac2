#include "harness/cli/manual.hpp"

#include <CLI/CLI.hpp>

#include "harness/reports/report.hpp"
#include "harness/suite.hpp"

namespace harness {
namespace {

struct Parameter {
  Strings flags;      // empty for a positional one
  std::string value;  // what it takes, such as FILE; empty for a switch
  std::string help;
  bool required;
  bool many;
};

std::vector<Parameter> parameters_of(const CLI::App& app) {
  std::vector<Parameter> parameters;
  for (const CLI::Option* option : app.get_options()) {
    Strings flags;
    for (const std::string& word : option->get_lnames()) flags.push_back("--" + word);
    const std::string type = option->get_type_name();
    parameters.push_back({flags,
                          flags.empty()                           ? option->get_name(true)
                          : option->get_items_expected_max() == 0 ? ""
                                                                  : type.substr(0, type.find(':')),
                          option->get_description(), option->get_required(),
                          option->get_items_expected_max() > 1});
  }
  return parameters;
}

// Escapes text for roff. The zero-width \& keeps a leading dot from being read as a roff request.
std::string roff(std::string_view text) { return "\\&" + backslashed(text, "\\-"); }

std::string roff_usage(const CLI::App& app) {
  std::string usage = app.get_parent() == nullptr ? "harness" : "harness " + app.get_name();
  for (const Parameter& each : parameters_of(app)) {
    const std::string word = each.value + (each.many ? "..." : "");
    if (each.flags.empty()) usage += each.required ? " " + word : " [" + word + "]";
    if (!each.flags.empty() && each.required) usage += " " + each.flags.front() + " " + word;
  }
  return roff(usage + " [OPTION...]");
}

// Options that the main command also has are listed by name, without their help text.
std::string roff_parameters(const CLI::App& app) {
  const auto described =
      app.get_parent() == nullptr ? std::vector<Parameter>() : parameters_of(*app.get_parent());
  std::string text;
  Strings shared;
  for (const Parameter& each : parameters_of(app)) {
    const auto same = [&](const Parameter& other) {
      return other.flags == each.flags && other.help == each.help;
    };
    if (std::ranges::any_of(described, same)) {
      shared.push_back(each.flags.front());
    } else {
      text += fmt::format(".TP\n\\fB{}\\fP{}\\fI{}\\fP\n{}\n", roff(join(each.flags, ", ")),
                          each.flags.empty() ? "" : " ", roff(each.value), roff(each.help));
    }
  }
  return text + (shared.empty() ? "" : ".PP\n" + roff("As above: " + join(shared, ", ")) + "\n");
}

std::string man_page(const CLI::App& app) {
  std::string synopsis = roff_usage(app) + "\n";
  std::string commands;
  for (const CLI::App* sub : app.get_subcommands({})) {
    synopsis += ".br\n" + roff_usage(*sub) + "\n";
    commands += fmt::format(".SS {}\n{}\n{}", roff(sub->get_name()),
                            roff(sub->get_description() + "."), roff_parameters(*sub));
  }
  return fmt::format(
      ".TH HARNESS 1 \"\" \"harness " HARNESS_VERSION
      "\"\n.nh\n.ad l\n"
      ".SH NAME\nharness \\- differential fuzzer for regex engines and search tools\n"
      ".SH SYNOPSIS\n{}.SH DESCRIPTION\n{}\n.PP\n{}\n.SH OPTIONS\n{}.SH COMMANDS\n{}"
      ".SH SEE ALSO\nThe manual in share/doc/harness, under the prefix that harness is installed "
      "in.\n",
      synopsis, roff(app.get_description()), roff(app.get_footer()), roff_parameters(app),
      commands);
}

// The words that a value can be, if they are known.
std::string choices_for(const Parameter& parameter) {
  if (parameter.value.starts_with("NAME[@"))
    return join(Catalog(program_home()).engine_names(), " ");
  if (has(parameter.flags, "--source")) return join(source_names(), " ");
  return has(parameter.value, '|') ? join(CLI::detail::split(parameter.value, '|'), " ") : "";
}

// With no words to offer, bash offers file names.
std::string bash_arms(const CLI::App& app) {
  const std::string command = app.get_parent() == nullptr ? "*" : app.get_name();
  std::string arms;
  Strings flags;
  for (const Parameter& each : parameters_of(app)) {
    for (const std::string& flag : each.flags) {
      flags.push_back(flag);
      if (!each.value.empty())
        arms +=
            fmt::format("    {}:{}:*) words={} ;;\n", command, flag, shell_word(choices_for(each)));
    }
  }
  arms += fmt::format("    {}:*:-*) words={} ;;\n", command, shell_word(join(flags, " ")));
  return arms + fmt::format("    {}:*) ;;\n", command);
}

std::string bash_completion(const CLI::App& app) {
  std::string arms;
  Strings commands;
  for (const CLI::App* sub : app.get_subcommands({})) {
    arms += bash_arms(*sub);
    commands.push_back(sub->get_name());
  }
  return fmt::format(
      "_harness() {{\n  local words=\n  case ${{COMP_WORDS[1]}}:$3:$2 in\n{}{}  esac\n"
      "  [[ $COMP_CWORD == 1 && $2 != -* ]] && words={}\n"
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}}\ncomplete -o default -F "
      "_harness harness\n",
      arms, bash_arms(app), shell_word(join(commands, " ")));
}

std::string zsh_arguments(const CLI::App& app) {
  std::string call = "_arguments";
  for (const Parameter& each : parameters_of(app)) {
    const std::string choices = choices_for(each);
    const std::string value =
        each.value.empty()
            ? ""
            : fmt::format(":{}:{}", each.value, choices.empty() ? "_files" : "(" + choices + ")");
    if (each.flags.empty()) call += " " + shell_word((each.many ? "*" : "") + value);
    for (const std::string& flag : each.flags)
      call +=
          " " + shell_word(fmt::format("*{}[{}]{}", flag, backslashed(each.help, "\\[]:"), value));
  }
  return call;
}

std::string zsh_completion(const CLI::App& app) {
  std::string arms;
  Strings commands;
  for (const CLI::App* sub : app.get_subcommands({})) {
    arms += fmt::format("  {}) shift words; ((CURRENT--)); {} ;;\n", sub->get_name(),
                        zsh_arguments(*sub));
    commands.push_back(shell_word(sub->get_name() + ":" + sub->get_description()));
  }
  return fmt::format(
      "#compdef harness\nlocal -a names=({})\nif [[ $CURRENT == 2 && $PREFIX != -* ]]; then\n"
      "  _describe command names\n  return\nfi\ncase $words[2] in\n{}  *) {} ;;\nesac\n",
      join(commands, " "), arms, zsh_arguments(app));
}

}  // namespace

std::string manual(const CLI::App& app, const std::string& format) {
  return format == "man"    ? man_page(app)
         : format == "bash" ? bash_completion(app)
                            : zsh_completion(app);
}

}  // namespace harness
