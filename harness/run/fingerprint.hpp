// Detects that an engine was rebuilt since a checkpoint, even if its version is the same. Digests
// of its files are the surest sign. A change with no file to read, such as in a module that a probe
// imports or a server that is already running, shows only in the answers to sample cases.
#pragma once

#include "harness/reports/report.hpp"
#include "harness/suite.hpp"

namespace harness {

// This reads each side's files and runs the sample cases, so call it only for checkpointed runs.
Fingerprints take_fingerprints(const Project& project, const Suite& suite, uint64_t seed);

// What has changed, such as "the engine's file /src/probe.py has changed"; empty if nothing has.
std::string build_change(const Fingerprints& then, const Fingerprints& now);

}  // namespace harness
