# Each folder is one section of scripts/bench: a `run` script, and the programs that it needs.
file(GLOB sections CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(section ${sections})
  get_filename_component(section ${section} DIRECTORY)
  add_subdirectory(${section})
endforeach()
