# GCC 16's libstdc++ is newer than that of many systems, such as Debian 12, so the programs keep theirs in
# runtime/. Linking it statically would put two in one process, since the other libraries need the shared one.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  return()
endif()

set(libraries libstdc++.so.6 libgcc_s.so.1)
if(HARNESS_SANITIZE)
  list(APPEND libraries libasan.so.8 libubsan.so.1)
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/runtime)
foreach(library ${libraries})
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${path} path)
  file(CREATE_LINK ${path} ${PROJECT_BINARY_DIR}/runtime/${library} SYMBOLIC)
  install(FILES ${path} DESTINATION ${home}/runtime RENAME ${library})
  install(CODE "if(CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND \"${CMAKE_STRIP}\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${home}/runtime/${library}\")
  endif()")
endforeach()

set_target_properties(harness plugin-host PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/runtime)
set_target_properties(${plugins} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../runtime)
# Unlike a RUNPATH, an RPATH also holds for a preloaded sanitizer, and comes before LD_LIBRARY_PATH.
foreach(program harness plugin-host)
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
endforeach()
