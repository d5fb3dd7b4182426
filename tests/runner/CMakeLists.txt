lockstep_test(runner
  SOURCES builds_test.cpp checker_test.cpp coverage_test.cpp habits_test.cpp hosted_subject.cpp
          hosted_test.cpp languages_test.cpp start_up_test.cpp lifetime_test.cpp verdicts_test.cpp
  LIBS lockstep_runner)
set_source_files_properties(hosted_subject.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-fsanitize-coverage=trace-pc;-fsanitize=signed-integer-overflow")
target_link_options(runner_tests PRIVATE -fsanitize=signed-integer-overflow)
