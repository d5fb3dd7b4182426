find_package(Threads REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

add_subdirectory(runtime)

lockstep_library(runner
  SOURCES batch.cpp builds.cpp cache.cpp checker.cpp executor.cpp files.cpp forked.cpp hosted.cpp java.cpp keeper.cpp
          language.cpp lines.cpp native.cpp posix.cpp processes.cpp program.cpp report.cpp runner.cpp
          stop.cpp tokens.cpp watchdog.cpp
  LIBS Threads::Threads ${XXHASH_LIBRARY})
# Sends the coverage of hosted functions to hosted.cpp.
target_link_options(lockstep_runner INTERFACE LINKER:--wrap=__sanitizer_cov_trace_pc)

lockstep_embed(lockstep_runner runner_keeper $<TARGET_FILE:lockstep_keeper>)
lockstep_embed(lockstep_runner runner_runtime $<TARGET_FILE:lockstep_runtime>)
lockstep_embed(lockstep_runner runner_allocation $<TARGET_FILE:lockstep_allocation>)
lockstep_embed(lockstep_runner runner_preload $<TARGET_FILE:lockstep_preload>)
lockstep_embed(lockstep_runner runner_fork_server ${CMAKE_CURRENT_SOURCE_DIR}/runtime/fork_server.py)
