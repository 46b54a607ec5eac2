// An adapter puts cases to one engine. Whatever the engine does, crashing and hanging included,
// comes back as an answer; an exception means that the run cannot be made.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/answer.hpp"
#include "model/case.hpp"
#include "oracles/adapters/deadline.hpp"
#include "oracles/descriptions/description.hpp"
#include "support/error.hpp"

namespace harness {

class Catalog;

struct Request {
  const Case* question = nullptr;
  Strings patterns;             // in this side's spelling
  bool packed = false;          // the corpus may be searched as a Pack
  std::vector<size_t> again{};  // if not empty, only these files of the corpus are searched again
};

// One answer for each of the case's texts.
using Reply = std::vector<Answer>;

// What an engine's pages showed, beyond its answer to a query.
struct PagingResult {
  std::vector<Difference> faults;
  Strings unchecked;
  bool walked = false;  // some walk through the pages showed every hit
};

// The files that each file imports.
using ImportGraph = std::map<std::string, Strings>;

// How many cases share one index, to spread the cost of building it.
constexpr size_t kIndexedBatch = 16;
// The same for an engine that takes over `kSlowStart` to index a few files and start.
constexpr size_t kSlowStartBatch = 128;
constexpr Seconds kSlowStart{1};
inline size_t indexed_batch(const Engine& engine) {
  return engine.start_time > kSlowStart ? kSlowStartBatch : kIndexedBatch;
}

class Adapter {
 public:
  Adapter() = default;
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  virtual ~Adapter() = default;

  virtual Build describe() = 0;
  // How many requests to send in one batch.
  [[nodiscard]] virtual size_t batch_size() const = 0;
  // May start on the requests without waiting, so that both sides work at once. `finish` follows.
  virtual void start(std::span<const Request> /*requests*/) {}
  // Fills in `replies`. The caller has sized each to hold one answer for each text.
  virtual void finish(std::span<const Request> requests, std::span<Reply> replies,
                      Patience patience) = 0;

  // The rest is for engines that answer from an index.

  // Indexes the corpus and serves it to the run's workers, for as long as this adapter lives. Gives
  // notes on the files that are left out.
  virtual Strings host(const Corpus& /*corpus*/) { return {}; }
  // The result of the paging checks on request `number` of the last batch, or null.
  [[nodiscard]] virtual const PagingResult* paging_result(size_t /*number*/) const {
    return nullptr;
  }
  // The imports of each of the files that it has indexed. Nothing if it keeps no graph.
  virtual std::optional<ImportGraph> imports(const Corpus& /*corpus*/, const Strings& /*files*/) {
    return std::nullopt;
  }
};

// Shared with a supervisor, which can then tell when a plugin in this process is stuck.
struct Heartbeat {
  std::atomic<uint64_t> beats{0};  // odd while inside an engine
};

struct Workspace {
  Path scratch;  // shared by all the workers of a run, and removed after it
  Heartbeat* heartbeat =
      nullptr;  // null if no supervisor is watching, so a plugin needs its own process
};

std::unique_ptr<Adapter> open_adapter(const Engine& engine, const Workspace& workspace);

enum class Building : uint8_t { kFirst, kNever };
// The folder for a corpus's index or pack, which one process makes and every worker uses.
Path shared_folder(const Workspace& workspace, const Engine& engine, const Corpus& corpus);

struct BuildFailed : Error {
  using Error::Error;
};
// Runs the engine's build command, if it has one, without the variables in `unset`.
void build_engine(const Engine& engine, const Strings& unset = {});
// Finds the engine's program, and asks it about itself.
Engine start_engine(const Catalog& catalog, Engine engine, const Workspace& workspace);
// Both of those, for NAME or NAME@PATH.
Engine prepare_engine(const Catalog& catalog, const std::string& label, const Workspace& workspace,
                      Building building = Building::kFirst);
// The first program that building the engine needs and that is not there; empty if all are.
std::string missing_tool(const Engine& engine);

// Gives every text the same failure.
void fail_all(Reply& reply, Reason reason, std::string_view type = {},
              std::string_view message = {});

void set_pace(Reply& reply, Pace pace);
// Turns spans that cannot be right into an invalid answer.
void check_spans(Answer& answer, size_t subject_size);

}  // namespace harness
