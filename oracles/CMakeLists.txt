add_library(lockstep_oracles INTERFACE)
target_include_directories(lockstep_oracles INTERFACE ${PROJECT_SOURCE_DIR})
