find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
# A library of their own, so that they are compiled without waiting for the program.
add_library(test_objects OBJECT ${test_sources})
target_link_libraries(test_objects PUBLIC harness_layer GTest::gtest)
# Tests spend their time in the program and the engines, so optimising them only slows the build.
target_compile_options(test_objects PRIVATE -O0)
target_compile_definitions(test_objects PRIVATE
  HARNESS_BUILD_DIR="${PROJECT_BINARY_DIR}" HARNESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_executable(harness_tests)
# The main of GoogleTest comes before that of libFuzzer.
target_link_libraries(harness_tests PRIVATE GTest::gtest_main test_objects)
add_dependencies(harness_tests harness)
gtest_discover_tests(harness_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

harness_plugin(planted tools/planted.cpp)
target_include_directories(planted_plugin PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(planted_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(harness_tests planted_plugin)

# The rest is for benchmarks, which mean nothing under the sanitizers.
if(HARNESS_SANITIZE)
  return()
endif()
add_executable(bare_loop tools/bare_loop.cpp)
target_link_libraries(bare_loop PRIVATE harness_layer)
# Beside the program, where the engines' descriptions are.
set_target_properties(bare_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
