include(${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
# Debian's CMake package for libzip asks for programs that libzip-dev does not install.
find_library(LOCKSTEP_LIBZIP zip REQUIRED)
find_library(LOCKSTEP_YAML_CPP yaml-cpp REQUIRED)

file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
list(FILTER parts EXCLUDE REGEX "_main.cpp$")
lockstep_library(testset
  SOURCES ${parts} source_tokens.cpp mutants.cpp brood.cpp cores.cpp recipes.cpp pool.cpp stream.cpp opponent.cpp
          cover.cpp delicate.cpp selection.cpp gather.cpp attack.cpp groups.cpp probing.cpp testset.cpp
  LIBS lockstep_fuzz ${LOCKSTEP_LIBZIP} ${LOCKSTEP_YAML_CPP} pugixml::pugixml)
target_link_libraries(lockstep_testset PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# The time goes to the generators and to users' programs.
target_compile_options(lockstep_testset PRIVATE $<$<CONFIG:Release>:-O1>)

# A package's validator is spec/ itself, less what only builds cases.
get_target_property(reading lockstep_spec SOURCES)
list(FILTER reading EXCLUDE REGEX "^(builder|recount|printer)")
list(TRANSFORM reading PREPEND spec/)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/validator_bundle.cpp)
lockstep_amalgamate(${bundle} ${reading} testset/package/validator_main.cpp)
lockstep_embed(lockstep_testset validator_bundle ${bundle})
# One for an ordinary spec is written for that spec, and needs only this.
set(small_bundle ${CMAKE_CURRENT_BINARY_DIR}/small_validator_bundle.cpp)
lockstep_amalgamate(${small_bundle} testset/package/small_validator.hpp testset/package/validator_arguments.hpp)
lockstep_embed(lockstep_testset small_validator_bundle ${small_bundle})
lockstep_embed(lockstep_testset default_checker ${CMAKE_CURRENT_SOURCE_DIR}/package/default_checker_main.cpp)
lockstep_embed(lockstep_testset hydro_prelude ${CMAKE_CURRENT_SOURCE_DIR}/package/hydro_prelude.h)
lockstep_embed(lockstep_testset hydro_wrapper ${CMAKE_CURRENT_SOURCE_DIR}/package/hydro_wrapper.py)
