lockstep_test(api SOURCES pair_test.cpp search_test.cpp typed_test.cpp builtins_test.cpp LIBS lockstep_api lockstep_builtins)
# These tests are many small templates, and quick to run.
target_compile_options(api_tests PRIVATE -O0)

add_executable(api_paste paste.cpp)
target_link_libraries(api_paste PRIVATE lockstep_api)
target_include_directories(api_paste PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(api_paste PRIVATE -O0)
if(NOT LOCKSTEP_SANITIZE)
  add_test(NAME Pair.PrintsFailuresThatCompileAndFail
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/paste.sh ${CMAKE_CXX_COMPILER} $<TARGET_FILE:api_paste>
            $<TARGET_FILE:lockstep_pair> $<TARGET_FILE:lockstep_generators> $<TARGET_FILE:lockstep_spec>)
endif()

add_test(NAME Headers.ExplainMisuse COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/misuse.sh ${CMAKE_CXX_COMPILER})
add_test(NAME Headers.ExplainMisuseToClang COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/misuse.sh ${LOCKSTEP_CLANG})

if(LOCKSTEP_FUZZERS)
  set(spec_seeds ${PROJECT_SOURCE_DIR}/problems/candy.spec ${PROJECT_SOURCE_DIR}/problems/beauty.spec)
  foreach(name rotation candy beauty spec input)
    add_test(NAME Fuzzers.${name}_fuzzer_fails_only_with_its_canary
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzzer.sh ${PROJECT_BINARY_DIR}/fuzz/${name}_fuzzer ${${name}_seeds})
  endforeach()
endif()
