# These are embedded in lockstep and end up in users' programs, so the flags of the surrounding build
# (sanitizers, coverage, link-time optimisation) must not reach them.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(CMAKE_CXX_FLAGS "")
set(CMAKE_CXX_FLAGS_${build_type} "")
set(CMAKE_EXE_LINKER_FLAGS "")
set(CMAKE_MODULE_LINKER_FLAGS "")
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" LINK_OPTIONS "")
add_compile_options(-O2 -fno-exceptions -fno-rtti -fno-stack-protector -U_FORTIFY_SOURCE -fvisibility=hidden)
add_link_options(-s LINKER:--as-needed)

add_library(lockstep_runtime STATIC start.cpp sys.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(lockstep_runtime PRIVATE snapshot.cpp kernel.cpp pages.cpp)
endif()
set_target_properties(lockstep_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
# The fork server alone, for executables that lockstep did not link.
add_library(lockstep_preload MODULE start.cpp sys.cpp)
add_executable(lockstep_keeper keeper_main.cpp)
foreach(target lockstep_runtime lockstep_preload lockstep_keeper)
  lockstep_configure(${target})
endforeach()
