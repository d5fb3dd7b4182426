find_package(fmt REQUIRED)

lockstep_library(scaffold
  SOURCES scaffold.cpp counts.cpp names.cpp plan.cpp formula.cpp source.cpp python_reading.cpp python_frame.cpp
          cpp_reading.cpp cpp_frame.cpp
  LIBS lockstep_spec fmt::fmt)
target_compile_options(lockstep_scaffold PRIVATE $<$<CONFIG:Release>:-O1>)
