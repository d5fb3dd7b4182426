find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_library(LOCKSTEP_LIBEVENT event REQUIRED)

file(GLOB command_sources CONFIGURE_DEPENDS commands/*.cpp contest/*.cpp)
lockstep_library(cli
  SOURCES cli.cpp options.cpp invocation.cpp problem.cpp programs.cpp inputs.cpp outputs.cpp format.cpp junit.cpp replayer.cpp
          ${command_sources}
  LIBS lockstep_fuzz lockstep_testset lockstep_scaffold lockstep_draft ${LOCKSTEP_LIBEVENT} Boost::program_options pugixml::pugixml)
target_link_libraries(lockstep_cli PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Nothing here is on a hot path, and the JSON library is slow to optimise.
target_compile_options(lockstep_cli PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(lockstep main.cpp)
lockstep_configure(lockstep)
target_link_libraries(lockstep PRIVATE lockstep_cli lockstep_builtins)
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
