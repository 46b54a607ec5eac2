// JSON for the values that workers send and reports hold. Only the few files that need it include
// this, since the library is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/reports/report.hpp"

namespace harness {

using Json = nlohmann::ordered_json;

// Invalid UTF-8 in a message or a path becomes U+FFFD. Cases keep their exact bytes, in hex.
std::string dump(const Json& json, int indent = -1);
// Leaves out an empty value.
void put_text(Json& json, const char* key, const std::string& value);

void to_json(Json& json, const Evidence& evidence);
void from_json(const Json& json, Evidence& evidence);
void to_json(Json& json, const Feature& feature);
void from_json(const Json& json, Feature& feature);
void to_json(Json& json, const Cover& cover);
void from_json(const Json& json, Cover& cover);
void to_json(Json& json, const Form& form);
void from_json(const Json& json, Form& form);
void to_json(Json& json, const Tally& tally);
void from_json(const Json& json, Tally& tally);

}  // namespace harness
