#include "oracles/adapters/spec/spec_adapter.hpp"

namespace harness {
namespace {

Answer as_reference(const spec::Result& result) {
  const auto* open = std::get_if<spec::Abstention>(&result);
  if (open == nullptr || open->leeway == spec::Abstention::kNone) return as_answer(result);
  Answer exact = open->allowed[0];
  exact.or_else = open->allowed[1].value;
  return exact;
}

class SpecAdapter : public Adapter {
 public:
  explicit SpecAdapter(const Engine& engine) : engine_(engine) {}

  Build describe() override { return engine_.build; }
  [[nodiscard]] size_t batch_size() const override { return 1; }

  void finish(std::span<const Request> requests, std::span<Reply> replies,
              Patience /*patience*/) override {
    for (size_t i = 0; i < requests.size(); ++i) {
      const Case& question = *requests[i].question;
      const auto results = engine_.specification->answer(question.query, question.texts());
      for (size_t text = 0; text < results.size(); ++text)
        replies[i][text] = as_reference(results[text]);
    }
  }

 private:
  const Engine& engine_;
};

}  // namespace

std::shared_ptr<const spec::Specification> specification_of(
    const Engine& engine, const std::vector<Rule>& rules, std::shared_ptr<const Unicode> unicode) {
  auto properties = std::make_shared<const spec::Properties>(Path(engine.values.at("home")) /
                                                             "seeds/properties.txt");
  return std::make_shared<const spec::Specification>(
      spec::Language{engine.dialect, std::move(unicode), std::move(properties),
                     parse_version(engine.build.unicode), engine.build.tables == "ascii"},
      rules);
}

Engine spec_side(const Engine& engine, const std::string& version) {
  Engine side;
  side.name = side.label = side.description.adapter = kSpec;
  side.values = {{"home", engine.values.at("home")},
                 {"program", engine.values.at("home") + "/harness"}};
  side.build = {.file = "the dialect " + engine.dialect.name,
                .version = version,
                .unicode = engine.build.unicode,
                .tables = engine.build.tables};
  side.dialect = engine.dialect;
  // Under another name it is sent no malformed patterns, on which it could only abstain.
  side.dialect.name += " as specified";
  return side;
}

std::unique_ptr<Adapter> open_spec(const Engine& engine) {
  return std::make_unique<SpecAdapter>(engine);
}

Answer as_answer(const spec::Result& result) {
  if (const auto* refusal = std::get_if<spec::Refusal>(&result))
    return {Reason::kRefused, "", refusal->reason};
  if (const auto* abstention = std::get_if<spec::Abstention>(&result))
    return {Reason::kUnsupported, "", abstention->reason};
  return std::get<Answer>(result);
}

}  // namespace harness
