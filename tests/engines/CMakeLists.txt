find_package(rapidcheck REQUIRED)

lockstep_test(engines SOURCES agreement_test.cpp io_test.cpp programs_test.cpp structures_test.cpp
              LIBS lockstep_engines lockstep_oracles rapidcheck)
target_compile_definitions(engines_tests PRIVATE LOCKSTEP_CXX="${CMAKE_CXX_COMPILER}")
add_dependencies(engines_tests rotation_engine candy_engine beauty_engine lockstep_bundles)
