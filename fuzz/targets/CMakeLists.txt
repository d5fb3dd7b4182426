lockstep_library(builtins SOURCES builtin.cpp LIBS lockstep_pair)
add_dependencies(lockstep_builtins lockstep_bundles)

# embed_cases(NAME GLOB...) compiles the matching cases in as one text.
function(embed_cases name)
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(script ${PROJECT_SOURCE_DIR}/cmake/JoinSeeds.cmake)
  file(GLOB cases CONFIGURE_DEPENDS ${ARGN})
  # The list is a file so that a deleted case also makes the result stale.
  list(JOIN cases "\n" paths)
  file(GENERATE OUTPUT ${joined}.list CONTENT "${paths}\n")
  add_custom_command(OUTPUT ${joined} DEPENDS ${cases} ${joined}.list ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DLIST=${joined}.list -DOUTPUT=${joined} -P ${script})
  lockstep_embed(lockstep_builtins ${name} ${joined})
endfunction()

foreach(problem rotation candy beauty)
  set(corpus ${PROJECT_SOURCE_DIR}/corpus/${problem})
  lockstep_embed(lockstep_builtins ${problem}_spec ${PROJECT_SOURCE_DIR}/problems/${problem}.spec)
  lockstep_embed(lockstep_builtins ${problem}_bundle ${PROJECT_BINARY_DIR}/engines/${problem}_bundle.cpp)
  embed_cases(${problem}_seeds ${corpus}/samples/*.in ${corpus}/coverage/*.in ${corpus}/findings/*.in)
  embed_cases(${problem}_samples ${corpus}/samples/*.in)
endforeach()

if(NOT LOCKSTEP_FUZZERS)
  return()
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(LOCKSTEP_CLANG ${CMAKE_CXX_COMPILER})
endif()
find_program(LOCKSTEP_CLANG NAMES clang++ clang++-14)
if(NOT LOCKSTEP_CLANG)
  message(FATAL_ERROR "The libFuzzer targets need clang++. Install it, or pass -DLOCKSTEP_FUZZERS=OFF.")
endif()

# Flags of this build, such as another sanitizer, could make its libraries unfit for that one.
if(NOT CMAKE_CXX_FLAGS AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
  set(libraries lockstep_pair lockstep_generators lockstep_spec)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
  list(JOIN libraries | libraries)
else()
  set(libraries "")
endif()

include(ExternalProject)
set(flags "-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all")
ExternalProject_Add(lockstep_fuzzers
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/libfuzzer
  BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR}/libfuzzer
  DEPENDS lockstep_pair
  LIST_SEPARATOR |
  CMAKE_ARGS -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=${LOCKSTEP_CLANG} -DCMAKE_CXX_FLAGS=${flags}
             -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} -DPLAIN_LIBRARIES=${libraries}
             -DCMAKE_RUNTIME_OUTPUT_DIRECTORY=${PROJECT_BINARY_DIR}/fuzz
  BUILD_ALWAYS ON
  INSTALL_COMMAND "")
