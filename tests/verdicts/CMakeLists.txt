find_package(nlohmann_json REQUIRED)
lockstep_test(verdicts SOURCES scheduler_test.cpp judge_test.cpp simulation_test.cpp LIBS lockstep_cli nlohmann_json::nlohmann_json)
