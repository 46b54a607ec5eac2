# Each plugin is built if its engine's library is installed.

function(harness_plugin name source)
  add_library(${name}_plugin MODULE ${source})
  set_target_properties(${name}_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins
    CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
  target_include_directories(${name}_plugin PRIVATE ${PROJECT_SOURCE_DIR}/oracles/include)
  # A plugin's own copy of a template, such as std::regex, must not give way to the host's.
  target_link_options(${name}_plugin PRIVATE -Wl,-Bsymbolic)
  target_link_libraries(${name}_plugin PRIVATE ${CMAKE_DL_LIBS} ${ARGN})
endfunction()

function(harness_bundled_plugin name source)
  harness_plugin(${name} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${source} ${ARGN})
  # An engine's own faults are for harness to report, not for its sanitizer build to die of.
  target_compile_options(${name}_plugin PRIVATE -fno-sanitize=all -O2)
  add_dependencies(harness ${name}_plugin)
  set_property(GLOBAL APPEND PROPERTY HARNESS_PLUGINS ${name}_plugin)
endfunction()

pkg_check_modules(PCRE2 REQUIRED libpcre2-8)
harness_bundled_plugin(pcre2 pcre2.cpp)
target_include_directories(pcre2_plugin PRIVATE ${PCRE2_INCLUDE_DIRS})
target_compile_definitions(pcre2_plugin PRIVATE HARNESS_SYSTEM_PCRE2="${PCRE2_LIBDIR}/libpcre2-8.so.0")

harness_bundled_plugin(glibc glibc.cpp)
harness_bundled_plugin(std-regex std_regex.cpp)

foreach(engine re2 oniguruma tre)
  pkg_check_modules(${engine} QUIET IMPORTED_TARGET ${engine})
  if(${engine}_FOUND)
    harness_bundled_plugin(${engine} ${engine}.cpp PkgConfig::${engine})
  endif()
endforeach()

pkg_check_modules(hyperscan QUIET IMPORTED_TARGET libhs)
if(hyperscan_FOUND)
  harness_bundled_plugin(hyperscan hyperscan.cpp PkgConfig::hyperscan)
endif()

find_package(Boost QUIET CONFIG COMPONENTS regex)
if(TARGET Boost::regex)
  harness_bundled_plugin(boost boost.cpp Boost::regex)
endif()
