#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

Ran finish(const Command& command) {
  Finished finished = run(command, Seconds(240));
  return {finished.code.value_or(-1), std::move(finished.output), std::move(finished.errors), {}};
}

Sides live_sides(const std::string& engine, const std::string& reference,
                 const Workspace& workspace) {
  const bool self = reference == "self";
  return {prepare_engine(catalog(), engine, workspace),
          prepare_engine(catalog(), self ? engine : reference, workspace), catalog().rules(),
          unicode(), self};
}

}  // namespace

const Catalog& catalog() {
  static const Catalog kCatalog(HARNESS_BUILD_DIR);
  return kCatalog;
}

std::shared_ptr<const Unicode> unicode() {
  static const auto kTable =
      std::make_shared<const Unicode>(catalog().home() / "seeds/unicode.txt");
  return kTable;
}

DialectPair dialects_of(const std::string& engine, const std::string& reference) {
  return {catalog().engine(engine).dialect,
          catalog().engine(reference).dialect,
          catalog().rules(),
          unicode(),
          {}};
}

Live::Live(const std::string& engine, const std::string& reference)
    : sides(live_sides(engine, reference, {scratch.path()})), pair(sides, {scratch.path()}) {}

Json Ran::findings(const std::string& with_status) const {
  Json chosen = Json::array();
  for (const Json& finding : suite().at("findings")) {
    if (with_status.empty() || finding.at("status") == with_status) chosen.push_back(finding);
  }
  return chosen;
}

std::ostream& operator<<(std::ostream& stream, const Ran& run) {
  return stream << "exit " << run.status << "\n" << run.out << run.errors;
}

void Folder::write(const std::string& file, const std::string& content) const {
  std::filesystem::create_directories((path() / file).parent_path());
  write_file(path() / file, content);
}

Command Folder::command(Strings arguments) const {
  arguments.insert(arguments.begin(), HARNESS_BUILD_DIR "/harness");
  return {std::move(arguments), {}, path()};
}

Ran Folder::harness(Strings arguments) const { return finish(command(std::move(arguments))); }

Ran Folder::report(Strings arguments) const {
  std::filesystem::remove(path() / "report.json");
  Ran done = harness(std::move(arguments) + Strings{"--no-opinions", "--json", "report.json"});
  if (std::filesystem::exists(path() / "report.json"))
    done.report = Json::parse(read("report.json"));
  return done;
}

Ran Folder::shell(const std::string& line) const {
  return finish({{"bash", "-c", line},
                 {{"PATH", std::string(HARNESS_BUILD_DIR ":") + std::getenv("PATH")}},
                 path()});
}

Strings operator+(Strings left, const Strings& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

::testing::AssertionResult says(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "`" << part << "` is not in:\n" << text;
}

}  // namespace harness::test
