// One function for each command. Each gives the exit status, or throws Error for status 2.
#pragma once

#include "harness/options.hpp"

namespace harness {

int run_command(const Options& options);
int replay_command(const Options& options);
int accept_command(const Options& options);
int bisect_command(const Options& options);
int merge_command(const Options& options);
int init_command(const Options& options);
int fuzz_command(const Options& options);
int engines_command(const Options& options);
int selftest_command(const Options& options);
int export_command(const Options& options);
int check_command(const Options& given);
int shrink_command(const Options& options);
int ask_command(const Options& options);

}  // namespace harness
