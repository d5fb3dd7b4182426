# Other projects would have to link the sanitizers too.
if(LOCKSTEP_SANITIZE)
  return()
endif()

function(install_test name script)
  add_test(NAME Install.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(Install.${name} PROPERTIES TIMEOUT 1200 LABELS "${ARGN}"
                       ENVIRONMENT LOCKSTEP_CACHE=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

install_test(EveryCommandWorksFromAMovedCopy program)
install_test(TheExampleProjectCatchesItsSlips consumer)
install_test(SanitizerReportsAreMinimisedAndSaved sanitized)
install_test(NoTestLibraryIsNeeded without_tests)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  install_test(TheDebHasItsDependencies deb)
endif()
# These two build the libraries again.
install_test(TheExampleProjectCanFetchLockstep fetch slow)
install_test(TheClusterFuzzLiteScriptBuildsEveryTarget clusterfuzzlite slow)
