# Gives a target of ours the warnings and the include root.
function(lockstep_configure target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                         $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

# lockstep_library(<folder> SOURCES ... [LIBS ...]) adds the static library lockstep_<folder>.
function(lockstep_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBS")
  add_library(lockstep_${folder} STATIC ${arg_SOURCES})
  lockstep_configure(lockstep_${folder})
  target_link_libraries(lockstep_${folder} PUBLIC ${arg_LIBS})
endfunction()

# lockstep_test(<name> SOURCES ... [LIBS ...]) adds the GoogleTest program <name>_tests.
function(lockstep_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBS")
  add_executable(${name}_tests ${arg_SOURCES})
  lockstep_configure(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O1)
  target_compile_definitions(${name}_tests PRIVATE LOCKSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             LOCKSTEP_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBS} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300 ENVIRONMENT LOCKSTEP_CACHE=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

# lockstep_bench(<name> SOURCES ... [LIBS ...]) adds bench/<name>, which scripts/bench builds on demand.
function(lockstep_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBS")
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  lockstep_configure(bench_${name})
  target_compile_definitions(bench_${name} PRIVATE LOCKSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(bench_${name} PRIVATE ${arg_LIBS})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endfunction()
