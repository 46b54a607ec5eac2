cmake_minimum_required(VERSION 4.4)
project(harness VERSION 0.1.0 LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "harness needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}. See docs/install.md.")
endif()

option(HARNESS_TESTS "Build the tests" OFF)
option(HARNESS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Most of a fresh build goes on reading the same headers again, so files are compiled in batches.
# When editing, -DCMAKE_UNITY_BUILD=OFF rebuilds less.
option(CMAKE_UNITY_BUILD "Compile files in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "Files in a batch, or 0 for a whole folder")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# In C++23, GCC 16.2 destroys a temporary that a range-based for never made, as in `for (x : {a || T().b()})`.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-range-for-ext-temps>)
if(HARNESS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -Og -g1)
  # These check every use of a pointer, which takes a third of the build's time, and add little to ASan.
  add_compile_options(-fno-sanitize=null,alignment,vptr,object-size,pointer-overflow)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

# One library for each folder. What a folder may include is what it links to.
function(harness_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  # Programs and plugins are targets of their own, and harness/fuzz needs libFuzzer.
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/(oracles/plugins|harness/fuzz)/[^/]*$")
  add_library(${folder}_layer STATIC ${sources})
  target_link_libraries(${folder}_layer PUBLIC ${ARGN})
endfunction()

harness_layer(support fmt::fmt tomlplusplus::tomlplusplus PkgConfig::UTF8PROC)
target_link_libraries(support_layer PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(support_layer PUBLIC ${PROJECT_SOURCE_DIR})
harness_layer(model support_layer)
harness_layer(generators model_layer rapidcheck)
harness_layer(shrinkers model_layer)
harness_layer(causes shrinkers_layer)
harness_layer(oracles model_layer ${CMAKE_DL_LIBS})
# Only libcurl's headers: the library is loaded when a run has a server to talk to.
target_include_directories(oracles_layer SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(oracles_layer PRIVATE simdjson::simdjson)
target_include_directories(oracles_layer PUBLIC oracles/include)
harness_layer(harness
  generators_layer causes_layer oracles_layer CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(harness_layer PUBLIC HARNESS_VERSION="${PROJECT_VERSION}")
# This folder is the slowest to compile, and a run spends little of its time there.
target_compile_options(harness_layer PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${HARNESS_SANITIZE}>>>:-O1>)

# The linker keeps the first copy of each inline function, so the fully optimised ones come first.
add_executable(harness harness/main.cpp $<TARGET_OBJECTS:model_layer> $<TARGET_OBJECTS:generators_layer>
  $<TARGET_OBJECTS:oracles_layer> $<TARGET_OBJECTS:shrinkers_layer> $<TARGET_OBJECTS:causes_layer>)
target_link_libraries(harness PRIVATE harness_layer)
add_executable(plugin-host oracles/adapters/plugin/host/main.cpp)
target_link_libraries(plugin-host PRIVATE oracles_layer)
add_dependencies(harness plugin-host)

# The program finds its data beside itself, here as in an installed tree.
foreach(data oracles/engines oracles/probes oracles/suites.toml seeds)
  cmake_path(GET data FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${data} ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
endforeach()

include(oracles/plugins/plugins.cmake)
include(scripts/cmake/fuzz.cmake)
include(scripts/cmake/install.cmake)
if(HARNESS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
