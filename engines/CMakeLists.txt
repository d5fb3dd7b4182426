include(CheckLinkerFlag)
include(${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake)

add_library(lockstep_engines INTERFACE)
target_include_directories(lockstep_engines INTERFACE ${PROJECT_SOURCE_DIR})

# Loading the shared C++ library takes a good part of an engine's whole run. Sanitizers need it, though.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  check_linker_flag(CXX -static LOCKSTEP_CAN_LINK_STATIC)
endif()

set(bundles)
foreach(problem rotation candy beauty)
  add_executable(${problem}_engine ${problem}/main.cpp)
  lockstep_configure(${problem}_engine)
  set_target_properties(${problem}_engine PROPERTIES OUTPUT_NAME ${problem} CXX_STANDARD 17
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/engines)
  if(LOCKSTEP_CAN_LINK_STATIC AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_link_options(${problem}_engine PRIVATE -static)
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${problem}_engine PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()

  lockstep_amalgamate(${PROJECT_BINARY_DIR}/engines/${problem}_bundle.cpp engines/${problem}/main.cpp)
  list(APPEND bundles ${PROJECT_BINARY_DIR}/engines/${problem}_bundle.cpp)
endforeach()
add_custom_target(lockstep_bundles DEPENDS ${bundles})
