# For projects that use lockstep. In both lockstep_add_ functions, one of the sources has LOCKSTEP_MAIN(pair).

# lockstep_find_libfuzzer(<variable> <name>) finds clang's libclang_rt.<name>, unless the variable is set.
# -print-runtime-dir would not do: it can name a folder that does not exist.
function(lockstep_find_libfuzzer variable name)
  find_program(LOCKSTEP_CLANG NAMES clang++ clang++-14)
  if(LOCKSTEP_CLANG AND NOT ${variable})
    execute_process(COMMAND ${LOCKSTEP_CLANG} -print-resource-dir OUTPUT_VARIABLE resources
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(GLOB folders ${resources}/lib/linux ${resources}/lib/${CMAKE_SYSTEM_PROCESSOR}-*-linux-gnu)
    find_file(${variable} NAMES libclang_rt.${name}-${CMAKE_SYSTEM_PROCESSOR}.a libclang_rt.${name}.a
              PATHS ${folders} NO_DEFAULT_PATH)
  endif()
endfunction()

function(_lockstep_hook_comparisons name)
  foreach(hook cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 cmpf cmpd switch)
    target_link_options(${name} PRIVATE LINKER:--wrap=__sanitizer_cov_trace_${hook})
  endforeach()
endfunction()

# lockstep_add_program(<name> <source>...) adds a program with the commands fuzz, minimise, replay, verify
# and report. The sources are built with coverage, which guides the search.
function(lockstep_add_program name)
  add_executable(${name} ${ARGN})
  target_compile_definitions(${name} PRIVATE LOCKSTEP_TRACE_PC)
  target_compile_options(${name} PRIVATE -fsanitize-coverage=trace-pc,trace-cmp)
  _lockstep_hook_comparisons(${name})
  target_link_libraries(${name} PRIVATE lockstep::lockstep)
endfunction()

# lockstep_add_fuzzer(<name> <source>...) adds a libFuzzer target with ASan and UBSan. With g++ it borrows
# clang's libFuzzer; set LOCKSTEP_LIBFUZZER_ARCHIVE if there is no clang++ to ask where that is.
function(lockstep_add_fuzzer name)
  add_executable(${name} ${ARGN})
  target_compile_definitions(${name} PRIVATE LOCKSTEP_LIBFUZZER)
  target_compile_options(${name} PRIVATE -g -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Under vm.mmap_rnd_bits=32, a position-independent program may land on older sanitizers' memory.
  target_link_options(${name} PRIVATE -fsanitize=address,undefined -no-pie)
  target_link_libraries(${name} PRIVATE lockstep::pair lockstep::trace_pc)
  _lockstep_hook_comparisons(${name})
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    return()
  endif()

  lockstep_find_libfuzzer(LOCKSTEP_LIBFUZZER_ARCHIVE fuzzer)
  if(NOT LOCKSTEP_LIBFUZZER_ARCHIVE)
    message(FATAL_ERROR "lockstep_add_fuzzer(${name}) needs libFuzzer. On Debian, install clang and "
                        "libclang-rt-dev; or set LOCKSTEP_LIBFUZZER_ARCHIVE to libclang_rt.fuzzer*.a.")
  endif()
  target_compile_options(${name} PRIVATE -fsanitize-coverage=trace-pc,trace-cmp)
  target_link_libraries(${name} PRIVATE ${LOCKSTEP_LIBFUZZER_ARCHIVE} -pthread)
endfunction()
