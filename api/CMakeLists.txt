# Pairs in this process: all that a libFuzzer target links.
lockstep_library(pair SOURCES arguments.cpp call.cpp case.cpp domains.cpp driver.cpp fields.cpp layout.cpp libfuzzer.cpp
                 literals.cpp monitors.cpp narrator.cpp plan.cpp schema.cpp session.cpp source_text.cpp transcript.cpp
                 LIBS lockstep_generators)
set_source_files_properties(libfuzzer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(lockstep_pair PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(lockstep_pair PUBLIC cxx_std_20)

find_package(rapidcheck REQUIRED)
lockstep_library(rapidcheck SOURCES rapidcheck.cpp LIBS lockstep_pair rapidcheck)

# With the search and the commands.
lockstep_library(api SOURCES check.cpp hosting.cpp commands.cpp LIBS lockstep_rapidcheck lockstep_cli)

# The names that the installed package exports.
add_library(lockstep::lockstep ALIAS lockstep_api)
add_library(lockstep::pair ALIAS lockstep_pair)
add_library(lockstep::trace_pc ALIAS lockstep_trace_pc)
