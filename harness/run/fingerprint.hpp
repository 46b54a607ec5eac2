// Tells a rebuilt engine from the one that a checkpoint was made with, when its version is the
// same. Its files are the surest sign. What has no file to read, such as a module that a probe
// imports or a server that is already running, shows only in the answers to a sample of cases.
#pragma once

#include "harness/reports/report.hpp"
#include "harness/suite.hpp"

namespace harness {

// Reads each side's files and asks it the sample, so it is only for runs that keep a checkpoint.
Fingerprints take_fingerprints(const Project& project, const Suite& suite, uint64_t seed);

// What has changed, such as "the engine's file /src/probe.py has changed"; empty if nothing has.
std::string build_change(const Fingerprints& then, const Fingerprints& now);

}  // namespace harness
