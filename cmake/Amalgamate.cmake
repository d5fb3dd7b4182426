# Joins source files into one. Each #include "..." that names a file under ROOT, or next to the file
# that includes it, is replaced by that file the first time and dropped after that. Conditions are not
# evaluated, so such an include must not stand inside an #if.
#
#   cmake -DROOT=<dir> -DENTRIES=<file>[;<file>...] [-DOUTPUT=<file>] -P Amalgamate.cmake
#
# prints to stdout without OUTPUT; entries may be relative to ROOT. In a project that includes this file,
#
#   lockstep_amalgamate(<output> <entry>...)
#
# adds the rule that makes <output>, again whenever one of the joined files changes.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(lockstep_amalgamate output)
    string(REPLACE ";" "$<SEMICOLON>" entries "${ARGN}")
    add_custom_command(OUTPUT ${output} DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_FILE} DEPFILE ${output}.d VERBATIM
      COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DENTRIES=${entries} -DOUTPUT=${output}
              -DDEPFILE=${output}.d -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  endfunction()
  return()
endif()

cmake_minimum_required(VERSION 3.22)

# Source text is only ever used in quotes, which keeps its semicolons and brackets from being read as lists.
function(append_file path)
  file(REAL_PATH "${path}" path BASE_DIRECTORY "${ROOT}")
  get_property(seen GLOBAL PROPERTY joined_files)
  if(path IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY joined_files "${path}")
  get_filename_component(folder "${path}" DIRECTORY)

  file(READ "${path}" rest)
  string(REPLACE "\n#pragma once\n" "\n" rest "\n${rest}")
  while(rest MATCHES "\n#include \"([^\"\n]+)\"[^\n]*")
    set(directive "${CMAKE_MATCH_0}")
    set(name "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "${directive}" start)
    string(LENGTH "${directive}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    set_property(GLOBAL APPEND_STRING PROPERTY joined_text "${before}")
    if(EXISTS "${folder}/${name}")
      append_file("${folder}/${name}")
    elseif(EXISTS "${ROOT}/${name}")
      append_file("${ROOT}/${name}")
    else()
      set_property(GLOBAL APPEND_STRING PROPERTY joined_text "${directive}")
    endif()
  endwhile()
  set_property(GLOBAL APPEND_STRING PROPERTY joined_text "${rest}")
endfunction()

if(NOT ROOT OR NOT ENTRIES)
  message(FATAL_ERROR "usage: cmake -DROOT=<dir> -DENTRIES=<files> [-DOUTPUT=<file>] -P Amalgamate.cmake")
endif()
file(REAL_PATH "${ROOT}" ROOT)
foreach(entry IN LISTS ENTRIES)
  append_file("${entry}")
endforeach()
get_property(text GLOBAL PROPERTY joined_text)
string(STRIP "${text}" text)

if(OUTPUT)
  file(WRITE "${OUTPUT}" "${text}\n")
else()
  # A script has no command that prints plain text to stdout, and an argument holds only 128 KB.
  string(LENGTH "${text}" size)
  foreach(start RANGE 0 ${size} 65536)
    string(SUBSTRING "${text}\n" ${start} 65536 piece)
    execute_process(COMMAND ${CMAKE_COMMAND} -E echo_append "${piece}" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()

if(DEPFILE)
  get_property(files GLOBAL PROPERTY joined_files)
  list(PREPEND files "${OUTPUT}:")
  list(TRANSFORM files REPLACE " " "\\\\ ")
  list(JOIN files " " rule)
  file(WRITE "${DEPFILE}" "${rule}\n")
endif()
