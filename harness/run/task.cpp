#include "harness/run/task.hpp"

#include "harness/reports/json.hpp"

namespace harness {

void to_json(Json& json, const SlowCase& slow_case) {
  json = Json::array({slow_case.features, slow_case.seconds});
}
void from_json(const Json& json, SlowCase& slow_case) { slow_case = {json[0], json[1]}; }

void to_json(Json& json, const RepeatCount& count) {
  json = Json::array({count.hits, count.cases});
}
void from_json(const Json& json, RepeatCount& count) { count = {json[0], json[1]}; }

std::string write_task(const Task& task) {
  return dump(Json::array({task.phase, task.begin, task.end, task.again, task.careful, task.death,
                           task.exploring, task.hangs, task.examines_hangs, task.odds,
                           task.of_other_shards, task.common, task.waits_for_hangs}));
}

Task read_task(const std::string& text) {
  const Json json = Json::parse(text);
  return {json[0], json[1], json[2], json[3],  json[4],  json[5], json[6],
          json[7], json[8], json[9], json[10], json[11], json[12]};
}

std::string write_result(const TaskResult& result) {
  Json replayed = Json::array();
  for (const Replayed& each : result.replayed)
    replayed.push_back(Json::array({each.state, each.evidence, each.why_no_answer}));
  return dump(Json::array({result.tally, result.forms, result.known, replayed,
                           result.on_hangs.count(), result.exploring.count(), result.slow_cases,
                           result.unexplained, result.repeats}));
}

TaskResult read_result(const std::string& text) {
  const Json json = Json::parse(text);
  TaskResult result{
      json[0], json[1], json[2], {}, Seconds(json[4].get<double>()), Seconds(json[5].get<double>()),
      json[6], json[7], json[8]};
  for (const Json& each : json[3]) result.replayed.push_back({each[0], each[1], each[2]});
  return result;
}

}  // namespace harness
