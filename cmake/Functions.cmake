# For projects that use lockstep. In both functions, one of the sources has LOCKSTEP_MAIN(pair).

# lockstep_add_program(<name> <source>...) adds a program with the commands fuzz, minimise, replay, verify
# and report. The sources are built with coverage, which guides the search.
function(lockstep_add_program name)
  add_executable(${name} ${ARGN})
  target_compile_definitions(${name} PRIVATE LOCKSTEP_TRACE_PC)
  target_compile_options(${name} PRIVATE -fsanitize-coverage=trace-pc)
  target_link_libraries(${name} PRIVATE lockstep::lockstep)
endfunction()

# lockstep_add_fuzzer(<name> <source>...) adds a libFuzzer target with ASan and UBSan. With g++ it borrows
# clang's libFuzzer; set LOCKSTEP_LIBFUZZER_ARCHIVE if there is no clang++ to ask where that is.
function(lockstep_add_fuzzer name)
  add_executable(${name} ${ARGN})
  target_compile_definitions(${name} PRIVATE LOCKSTEP_LIBFUZZER)
  target_compile_options(${name} PRIVATE -g -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(${name} PRIVATE -fsanitize=address,undefined)
  target_link_libraries(${name} PRIVATE lockstep::pair)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    return()
  endif()

  if(NOT LOCKSTEP_LIBFUZZER_ARCHIVE)
    find_program(LOCKSTEP_CLANG NAMES clang++ clang++-14)
    execute_process(COMMAND ${LOCKSTEP_CLANG} -print-runtime-dir OUTPUT_VARIABLE runtime_dir
                    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    find_file(LOCKSTEP_LIBFUZZER_ARCHIVE NAMES libclang_rt.fuzzer.a libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a
              PATHS ${runtime_dir} NO_DEFAULT_PATH)
  endif()
  if(NOT LOCKSTEP_LIBFUZZER_ARCHIVE)
    message(FATAL_ERROR "lockstep_add_fuzzer(${name}) needs libFuzzer. On Debian, install clang and "
                        "libclang-rt-dev; or set LOCKSTEP_LIBFUZZER_ARCHIVE to libclang_rt.fuzzer*.a.")
  endif()
  target_compile_options(${name} PRIVATE -fsanitize-coverage=trace-pc)
  target_link_libraries(${name} PRIVATE lockstep::trace_pc ${LOCKSTEP_LIBFUZZER_ARCHIVE} -pthread)
endfunction()
