# Pairs in this process: all that a libFuzzer target links.
lockstep_library(pair SOURCES case.cpp driver.cpp fields.cpp libfuzzer.cpp literals.cpp plan.cpp
                 LIBS lockstep_generators)
set_source_files_properties(libfuzzer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(lockstep_pair PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(lockstep_pair PUBLIC cxx_std_20)
