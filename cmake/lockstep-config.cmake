include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(rapidcheck)
find_dependency(fmt)
find_dependency(pugixml)
find_dependency(Boost CONFIG COMPONENTS program_options)

include(${CMAKE_CURRENT_LIST_DIR}/lockstep-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Functions.cmake)
