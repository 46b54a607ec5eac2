# Built by scripts/fuzz-parsers. It leaves out the rest of harness/, whose own mutator would take over.
file(GLOB ledger_sources ${PROJECT_SOURCE_DIR}/harness/ledger/*.cpp)
add_executable(fuzz_parsers parsers.cpp ${ledger_sources}
  ${PROJECT_SOURCE_DIR}/harness/fuzz/codec.cpp)
target_link_libraries(fuzz_parsers PRIVATE oracles_layer causes_layer)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
target_compile_definitions(fuzz_parsers PRIVATE HARNESS_BUILD_DIR="${PROJECT_BINARY_DIR}")
