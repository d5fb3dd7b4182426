# The libFuzzer targets are a project of their own, because they need clang whatever builds the rest.
# lockstep's build runs it (see ../CMakeLists.txt), and so does .clusterfuzzlite/build.sh. Each passes the
# sanitizers in CMAKE_CXX_FLAGS.
cmake_minimum_required(VERSION 3.22)
project(lockstep_fuzzers CXX)

set(FUZZING_ENGINE -fsanitize=fuzzer CACHE STRING "What a target links to get its main function")
set(PLAIN_LIBRARIES "" CACHE STRING "lockstep_pair and its dependencies, if they are built already")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
get_filename_component(root ${PROJECT_SOURCE_DIR}/../../.. ABSOLUTE)
include(${root}/cmake/Embed.cmake)
include_directories(${root} ${root}/include)

file(GLOB_RECURSE spec_sources CONFIGURE_DEPENDS ${root}/spec/*.cpp)
file(GLOB generator_sources CONFIGURE_DEPENDS ${root}/generators/*.cpp ${root}/generators/profiles/*.cpp)
list(FILTER generator_sources EXCLUDE REGEX "/(rapidcheck|libfuzzer|enumerator|reach)\\.cpp$")
add_library(spec OBJECT ${spec_sources})
add_library(generators OBJECT ${generator_sources})
set_target_properties(spec generators PROPERTIES UNITY_BUILD ON)

# A problem's target tests its engine, so it runs faster with a mutator that is not instrumented.
if(PLAIN_LIBRARIES)
  add_library(pair INTERFACE)
  target_link_libraries(pair INTERFACE ${PLAIN_LIBRARIES})
else()
  file(GLOB sources CONFIGURE_DEPENDS ${root}/api/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(check|commands|hosting|rapidcheck)\\.cpp$")
  add_library(pair STATIC ${sources} ${root}/generators/libfuzzer.cpp)
  set_target_properties(pair PROPERTIES UNITY_BUILD ON)
  set_source_files_properties(${root}/api/libfuzzer.cpp ${root}/generators/libfuzzer.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(pair PRIVATE spec generators)
endif()

add_library(problems STATIC problems.cpp)
target_link_libraries(problems PUBLIC pair)

function(add_fuzzer name source)
  add_executable(${name}_fuzzer ${source})
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN} ${FUZZING_ENGINE})
  # Under vm.mmap_rnd_bits=32, a position-independent program may land on older sanitizers' memory.
  target_link_options(${name}_fuzzer PRIVATE -no-pie)
endfunction()

foreach(problem rotation candy beauty)
  lockstep_embed(problems ${problem}_spec ${root}/problems/${problem}.spec)
  add_fuzzer(${problem} problem_fuzzer.cpp problems)
  target_compile_definitions(${problem}_fuzzer PRIVATE LOCKSTEP_LIBFUZZER LOCKSTEP_PROBLEM=${problem})
endforeach()
add_fuzzer(spec spec_fuzzer.cpp spec generators)
add_fuzzer(input input_fuzzer.cpp spec generators problems)

include(${root}/cmake/DraftLibraries.cmake)
file(GLOB_RECURSE draft_sources CONFIGURE_DEPENDS ${root}/draft/*.cpp)
add_library(draft OBJECT ${draft_sources})
set_target_properties(draft PROPERTIES UNITY_BUILD ON)
target_link_libraries(draft PUBLIC LibXml2::LibXml2 ${LOCKSTEP_RE2} ${LOCKSTEP_MD4C})
add_fuzzer(statement statement_fuzzer.cpp draft spec generators)
