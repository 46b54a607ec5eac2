if(HARNESS_FUZZ_PARSERS)
  add_subdirectory(tests/fuzz)
elseif(HARNESS_TESTS AND NOT HARNESS_SANITIZE)
  # Only compiled, so that a change to a parser's interface shows at once.
  add_library(parser_targets OBJECT tests/fuzz/parsers.cpp)
  target_link_libraries(parser_targets PRIVATE oracles_layer)
  target_compile_options(parser_targets PRIVATE -O0)
  target_compile_definitions(parser_targets PRIVATE HARNESS_BUILD_DIR="${PROJECT_BINARY_DIR}")
endif()

# `harness fuzz`, if libFuzzer is installed. It is an ordinary static library, so any compiler will do.
file(GLOB llvm_folders /usr/lib/llvm-*/lib)
find_library(HARNESS_LIBFUZZER libFuzzer.a PATHS ${llvm_folders} DOC "libFuzzer, for `harness fuzz`")
if(NOT HARNESS_LIBFUZZER)
  return()
endif()

find_package(Threads REQUIRED)
file(GLOB fuzz_sources CONFIGURE_DEPENDS harness/fuzz/*.cpp)
target_sources(harness_layer PRIVATE ${fuzz_sources})
target_compile_definitions(harness_layer PUBLIC HARNESS_FUZZ)
# The archive also replaces memcmp, strcmp and others with slow, tracing ones, which no run should pay for.
set(archive ${PROJECT_BINARY_DIR}/libFuzzer.a)
add_custom_command(OUTPUT ${archive} DEPENDS ${HARNESS_LIBFUZZER}
  COMMAND ${CMAKE_COMMAND} -E copy ${HARNESS_LIBFUZZER} ${archive}
  COMMAND ${CMAKE_AR} ds ${archive} FuzzerInterceptors.o)
add_custom_target(trimmed_libfuzzer DEPENDS ${archive})
add_dependencies(harness_layer trimmed_libfuzzer)
add_dependencies(plugin-host trimmed_libfuzzer)
set(libfuzzer ${archive} Threads::Threads)
target_link_libraries(harness_layer PUBLIC ${libfuzzer})
target_link_libraries(plugin-host PRIVATE ${libfuzzer})

# An instrumented engine calls these, in whichever program loads it. Exporting everything would let
# our copy of a template, such as std::regex, stand in for a plugin's.
foreach(program harness plugin-host)
  target_link_options(${program} PRIVATE
    LINKER:--undefined=__sanitizer_cov_8bit_counters_init
    LINKER:--export-dynamic-symbol=__sanitizer_cov_*
    LINKER:--export-dynamic-symbol=__sancov_lowest_stack)
endforeach()
