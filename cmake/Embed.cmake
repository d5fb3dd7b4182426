# lockstep_embed(<target> <name> <file>) compiles a file's bytes into a target, so that an installed
# program needs no data files. Code declares them as
#   namespace lockstep::embedded { std::string_view <name>(); }
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(WRITE ${OUTPUT} "#include <string_view>\nnamespace lockstep::embedded {\n"
       "std::string_view ${NAME}() {\n  static const char bytes[] = \"${bytes}\";  // NOLINT\n"
       "  return {bytes, sizeof bytes - 1};\n}\n}\n")
  return()
endif()

function(lockstep_embed target name file)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
  add_custom_command(OUTPUT ${output} DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
