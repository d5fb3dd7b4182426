find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(LOCKSTEP_XXHASH_DIR xxhash.h REQUIRED)

# libFuzzer without its main(), from clang's run-time libraries. It links into a g++ program too.
find_program(LOCKSTEP_CLANG NAMES clang++ REQUIRED)
execute_process(COMMAND ${LOCKSTEP_CLANG} -print-resource-dir OUTPUT_VARIABLE clang_resources
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(LOCKSTEP_LIBFUZZER REQUIRED
  NAMES clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} clang_rt.fuzzer_no_main
  HINTS ${clang_resources}/lib/linux ${clang_resources}/lib/${CMAKE_SYSTEM_PROCESSOR}-pc-linux-gnu
        ${clang_resources}/lib/${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu)

file(GLOB report_sources CONFIGURE_DEPENDS report/*.cpp)
lockstep_library(fuzz
  SOURCES setup.cpp finding.cpp files.cpp corpus.cpp run_log.cpp coverage.cpp judge.cpp confirm.cpp
          query.cpp minimiser.cpp workers.cpp causes.cpp campaign.cpp verify.cpp
          search/triage.cpp search/examiner.cpp search/guided.cpp search/worker.cpp ${report_sources}
  LIBS lockstep_generators lockstep_runner fmt::fmt Threads::Threads ${LOCKSTEP_LIBFUZZER})
target_link_libraries(lockstep_fuzz PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(lockstep_fuzz SYSTEM PRIVATE ${LOCKSTEP_XXHASH_DIR})
target_compile_definitions(lockstep_fuzz PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
include(report/report.cmake OPTIONAL)
