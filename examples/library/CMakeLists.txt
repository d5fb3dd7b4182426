# A project that uses lockstep: an installed copy, or with -DLOCKSTEP_GIT=<url> one that it fetches.
cmake_minimum_required(VERSION 3.22)
project(structures CXX)

set(LOCKSTEP_GIT "" CACHE STRING "A git URL to fetch lockstep from")
set(LOCKSTEP_TAG main CACHE STRING "The revision to fetch")
if(LOCKSTEP_GIT)
  include(FetchContent)
  FetchContent_Declare(lockstep GIT_REPOSITORY ${LOCKSTEP_GIT} GIT_TAG ${LOCKSTEP_TAG})
  FetchContent_MakeAvailable(lockstep)
else()
  find_package(lockstep 0.1 REQUIRED)
endif()

foreach(pair segment_tree ordered_set lru_cache)
  lockstep_add_program(${pair} ${pair}.cpp)
  lockstep_add_fuzzer(${pair}_fuzzer ${pair}.cpp)
endforeach()

find_package(GTest REQUIRED)
add_executable(tests tests.cpp)
target_link_libraries(tests PRIVATE lockstep::lockstep GTest::gtest_main)
enable_testing()
add_test(NAME tests COMMAND tests)
