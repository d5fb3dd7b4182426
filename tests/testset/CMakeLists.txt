lockstep_test(testset SOURCES mutants_test.cpp hunt_test.cpp structure_test.cpp building_test.cpp package_test.cpp
              validator_test.cpp LIBS lockstep_testset)

add_test(NAME TestsetCommands.ExitCodesAndFilesAreAsDocumented
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
set_tests_properties(TestsetCommands.ExitCodesAndFilesAreAsDocumented PROPERTIES
                     TIMEOUT 300 ENVIRONMENT LOCKSTEP_CACHE=${PROJECT_BINARY_DIR}/test-cache)
