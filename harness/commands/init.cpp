#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"

namespace harness {
namespace {

constexpr const char* kWorkflowFile = ".github/workflows/harness.yml";

struct Starter {
  Path file;
  Path from;
};

// A template is a folder, laid out as the user's repository will be.
void add_folder(const Path& from, const Path& to, std::vector<Starter>& starters) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(from)) {
    if (entry.is_regular_file())
      starters.push_back({to / entry.path().lexically_relative(from), entry.path()});
  }
}

std::vector<Starter> starters_for(const std::string& kind) {
  const Path ci = program_home() / "ci";
  std::vector<Starter> starters{{kWorkflowFile, ci / "workflow.yml"}};
  add_folder(ci / "starters" / kind, "", starters);
  add_folder(ci / "steps", ".github/harness", starters);
  std::ranges::sort(starters, {}, &Starter::file);
  return starters;
}

// The values of these options go into TOML and YAML unescaped.
void require_plain(std::string_view option, const std::string& value,
                   std::string_view punctuation) {
  const auto plain = [&](unsigned char byte) {
    return isalnum(byte) != 0 || holds(punctuation, byte);
  };
  if (value.starts_with('-') || !std::ranges::all_of(value, plain))
    throw Error("{} takes letters, digits and any of {}, not {}", option, punctuation,
                in_quotes(value));
}

}  // namespace

int init_command(const Options& options) {
  const std::string origin = options.origin.empty() ? HARNESS_ORIGIN : options.origin;
  require_plain("--name", options.name, "_-");
  require_plain("--from", origin, "_-./:@~+%");
  if (options.name == kSelf || options.name == kSpec ||
      has(Catalog(program_home()).engine_names(), options.name))
    throw Error("`{0}` is built in: run `harness --engine {0}@PATH`, or choose another --name",
                options.name);
  const std::vector<Starter> starters = starters_for(options.kind);
  for (const Starter& starter : starters) {
    if (std::filesystem::exists(std::filesystem::symlink_status(starter.file)))
      throw Error("{} is already there, so nothing was written", starter.file.string());
  }
  const bool search = options.kind != "plugin" && options.kind != "probe";
  // Versions are filled in only in the workflow. In starter code, {VERSION} must stay as written.
  const Values name{{"NAME", options.name}};
  const Values pins{{"ORIGIN", origin},
                    {"VERSION", HARNESS_VERSION},
                    {"REFERENCE", search ? "ripgrep=13.0.0-*" : "libpcre2-8-0=10.42-*"}};
  for (const auto& [file, from] : starters) {
    if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path());
    write_file(file, expand(read_file(from), file == kWorkflowFile ? pins : name));
    std::filesystem::permissions(
        file, std::filesystem::status(from).permissions() | std::filesystem::perms::owner_write);
    say(fmt::format("wrote {}\n", file.string()));
  }
  say("\nNext, connect your engine where the files say EDIT, and run `harness`.\n");
  if (origin.empty())
    say("In .github/workflows/harness.yml, set HARNESS_ORIGIN to the git URL that CI should "
        "install harness from.\n");
  return 0;
}

}  // namespace harness
