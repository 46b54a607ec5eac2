// The command line. Help, and anything else that lists the options, comes from these definitions.
#pragma once

namespace harness {

// Gives the exit status. Throws Error if the run cannot be made.
int run_command_line(int argc, char** argv);

}  // namespace harness
