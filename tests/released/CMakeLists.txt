foreach(part Commands Files Pairs)
  if(part STREQUAL Pairs AND LOCKSTEP_SANITIZE)
    continue()
  endif()
  add_test(NAME Released.${part}StillWork
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${part})
  set_tests_properties(Released.${part}StillWork PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
                       ENVIRONMENT LOCKSTEP_CACHE=${PROJECT_BINARY_DIR}/test-cache)
endforeach()
