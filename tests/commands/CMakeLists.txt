# Black-box tests of the lockstep program: each function test_* of a *_test.sh file is one test.
file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
foreach(script ${scripts})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  get_filename_component(suite ${script} NAME)
  string(REPLACE "_test.sh" "" suite ${suite})
  file(STRINGS ${script} functions REGEX "^test_[a-z0-9_]+\\(\\) {$")
  foreach(function ${functions})
    string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name "${function}")
    add_test(NAME commands.${suite}.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${suite} ${name})
    set_tests_properties(commands.${suite}.${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
                         ENVIRONMENT LOCKSTEP_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endforeach()
