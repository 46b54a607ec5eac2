# Installation and packages. The program finds everything beside its real file, so all of it goes in
# one folder, and the tree can be moved.
set(HARNESS_ORIGIN "" CACHE STRING "The git URL that workflows from `harness init` install harness from")
target_compile_definitions(harness_layer PRIVATE HARNESS_ORIGIN="${HARNESS_ORIGIN}")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/ci ${PROJECT_BINARY_DIR}/ci SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/oracles/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

set(home lib/harness)
set(made ${PROJECT_BINARY_DIR}/made)
file(MAKE_DIRECTORY ${made})
get_property(plugins GLOBAL PROPERTY HARNESS_PLUGINS)

install(TARGETS harness EXPORT harness DESTINATION ${home})
install(TARGETS plugin-host DESTINATION ${home})
install(TARGETS ${plugins} DESTINATION ${home}/plugins)
include(${CMAKE_CURRENT_LIST_DIR}/runtime.cmake)
install(DIRECTORY oracles/engines oracles/include oracles/probes seeds ci DESTINATION ${home} USE_SOURCE_PERMISSIONS
  REGEX "/oracles/probes/(.*/)?(__pycache__|target)$" EXCLUDE)
install(FILES oracles/suites.toml DESTINATION ${home})
file(CREATE_LINK ../${home}/harness ${made}/harness SYMBOLIC)
install(FILES ${made}/harness DESTINATION bin)
install(DIRECTORY docs/ DESTINATION share/doc/harness)
install(FILES README.md LICENSE CHANGELOG.md DESTINATION share/doc/harness)

# The man page and the completions are written by the program, from its own options. They are part of its
# target, so that a tree in which only that target was built can be installed.
function(harness_manual format file destination)
  add_custom_command(TARGET harness POST_BUILD COMMAND harness manual ${format} > ${made}/${file} BYPRODUCTS ${made}/${file})
  install(FILES ${made}/${file} DESTINATION ${destination})
endfunction()
harness_manual(man harness.1 share/man/man1)
harness_manual(bash harness.bash share/bash-completion/completions)
harness_manual(zsh _harness share/zsh/vendor-completions)

# find_package(harness) gives harness::harness, the program, and harness::plugin, the header.
add_library(plugin INTERFACE)
install(TARGETS plugin EXPORT harness INCLUDES DESTINATION include)
install(DIRECTORY oracles/include/ DESTINATION include)
install(EXPORT harness NAMESPACE harness:: FILE harness-config.cmake DESTINATION lib/cmake/harness)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${made}/harness-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${made}/harness-config-version.cmake DESTINATION lib/cmake/harness)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The harness project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Differential fuzzer for regex engines and search tools")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Finds the inputs on which an engine differs from a reference,\nand reports each cause once, in its smallest form.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The engines of the built-in suites. PCRE2 and libcurl are opened at run time, so they are not among the linked libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, libcurl4, libpcre2-8-0, ripgrep")
include(CPack)
