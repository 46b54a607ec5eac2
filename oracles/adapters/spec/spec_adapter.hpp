// The specification as one side of a pair, and as the judge of each side.
#pragma once

#include "oracles/adapters/adapter.hpp"
#include "oracles/spec/specification.hpp"

namespace harness {

// What a suite names as its reference to test an engine alone.
constexpr std::string_view kSpec = "spec";

// For the engine's dialect and build.
std::shared_ptr<const spec::Specification> specification_of(const Engine& engine,
                                                            const std::vector<Rule>& rules,
                                                            std::shared_ptr<const Unicode> unicode);

// The side that answers as `engine` should. Sides gives it its specification.
Engine spec_side(const Engine& engine, const std::string& version);

std::unique_ptr<Adapter> open_spec(const Engine& engine);

// In the shape of an engine's answer. To abstain is to be unsupported, with the reason.
Answer as_answer(const spec::Result& result);

}  // namespace harness
