find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(LOCKSTEP_XXHASH_DIR xxhash.h REQUIRED)

# libFuzzer without its main(), from clang's run-time libraries. It links into a g++ program too.
lockstep_find_libfuzzer(LOCKSTEP_LIBFUZZER fuzzer_no_main)
if(NOT LOCKSTEP_LIBFUZZER)
  message(FATAL_ERROR "lockstep needs clang's libFuzzer. On Debian, install clang and libclang-rt-dev.")
endif()

file(GLOB parts CONFIGURE_DEPENDS judge/*.cpp findings/*.cpp store/*.cpp search/*.cpp report/*.cpp)
lockstep_library(fuzz
  SOURCES setup.cpp ${parts}
  LIBS lockstep_generators lockstep_runner fmt::fmt Threads::Threads ${LOCKSTEP_LIBFUZZER})
target_link_libraries(lockstep_fuzz PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(lockstep_fuzz SYSTEM PRIVATE ${LOCKSTEP_XXHASH_DIR})
target_compile_definitions(lockstep_fuzz PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
include(report/report.cmake OPTIONAL)
