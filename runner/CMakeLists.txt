find_package(Threads REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

add_subdirectory(runtime)

# A sanitizer would pad the counters, which libFuzzer reads as one block.
lockstep_library(trace_pc SOURCES trace_pc.cpp)
target_compile_options(lockstep_trace_pc PRIVATE -O2 -fno-sanitize=all)
target_link_options(lockstep_trace_pc INTERFACE LINKER:--wrap=__sanitizer_cov_trace_pc)

lockstep_library(runner
  SOURCES batch.cpp builds.cpp cache.cpp checker.cpp debugger.cpp executor.cpp files.cpp forked.cpp hosted.cpp java.cpp keeper.cpp
          language.cpp lines.cpp native.cpp one_core.cpp posix.cpp processes.cpp program.cpp prologue.cpp report.cpp
          jury.cpp runner.cpp stop.cpp tokens.cpp watchdog.cpp dialogue/dialogue.cpp dialogue/transcript.cpp dialogue/wire.cpp
  LIBS lockstep_trace_pc Threads::Threads ${XXHASH_LIBRARY})

lockstep_embed(lockstep_runner runner_keeper $<TARGET_FILE:lockstep_keeper>)
lockstep_embed(lockstep_runner runner_runtime $<TARGET_FILE:lockstep_runtime>)
lockstep_embed(lockstep_runner runner_allocation $<TARGET_FILE:lockstep_allocation>)
lockstep_embed(lockstep_runner runner_preload $<TARGET_FILE:lockstep_preload>)
lockstep_embed(lockstep_runner runner_fork_server ${CMAKE_CURRENT_SOURCE_DIR}/runtime/fork_server.py)
lockstep_embed(lockstep_runner runner_first_read ${CMAKE_CURRENT_SOURCE_DIR}/runtime/first_read.py)
lockstep_embed(lockstep_runner runner_debug ${CMAKE_CURRENT_SOURCE_DIR}/runtime/debug.py)
lockstep_embed(lockstep_runner runner_java_host ${CMAKE_CURRENT_SOURCE_DIR}/runtime/Host.java)
