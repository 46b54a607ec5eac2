#include "oracles/adapters/plugin/plugin.hpp"

#include "oracles/adapters/plugin/plugin_library.hpp"

namespace harness {
namespace {

class PluginAdapter : public Adapter {
 public:
  PluginAdapter(const Engine& engine, const Strings& command, Heartbeat& heartbeat)
      : dialect_(engine.dialect),
        library_(command),
        heartbeat_(heartbeat),
        always_utf_(has(engine.dialect.always, "utf")) {}

  Build describe() override { return library_.build(); }
  // Large enough to keep an engine's code in the cache, and small enough to rerun after a crash.
  [[nodiscard]] size_t batch_size() const override { return 32; }

  void finish(std::span<const Request> requests, std::span<Reply> replies,
              Patience /*patience*/) override {
    for (size_t i = 0; i < requests.size(); ++i) {
      const Case& question = *requests[i].question;
      // A query omits flags that both sides always have, but the library needs to be told of `utf`.
      std::optional<Query> with_utf;
      if (always_utf_ && !question.query.flags.has("utf"))
        with_utf.emplace(question.query).flags.add("utf");
      const PluginArguments arguments{
          dialect_.replacement_of(question.query),
          question.query.operation == &kNamedGroups ? names_of(question.query) : Strings()};
      beat();
      library_.answer(requests[i].patterns, with_utf ? *with_utf : question.query, arguments,
                      question.texts(), replies[i]);
      beat();
      for (size_t text = 0; text < replies[i].size(); ++text)
        check_spans(replies[i][text], question.own_texts[text].content.size());
    }
  }

 private:
  // This process is the only writer, so no locked instruction is needed.
  void beat() {
    heartbeat_.beats.store(heartbeat_.beats.load(std::memory_order_relaxed) + 1,
                           std::memory_order_relaxed);
  }

  const Dialect& dialect_;
  PluginLibrary library_;
  Heartbeat& heartbeat_;
  bool always_utf_;
};

}  // namespace

std::unique_ptr<Adapter> open_plugin(const Engine& engine, const Strings& command,
                                     Heartbeat& heartbeat) {
  return std::make_unique<PluginAdapter>(engine, command, heartbeat);
}

}  // namespace harness
