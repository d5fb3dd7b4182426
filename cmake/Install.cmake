# The installed product, and its .deb. The program needs no data files: they are compiled into it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(manual ${PROJECT_BINARY_DIR}/manual)
file(MAKE_DIRECTORY ${manual})
add_executable(lockstep_manual cli/manual.cpp)
lockstep_configure(lockstep_manual)
target_link_libraries(lockstep_manual PRIVATE lockstep_cli lockstep_builtins)
set_target_properties(lockstep_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${manual})
add_custom_command(OUTPUT ${manual}/lockstep.1 ${manual}/lockstep.bash DEPENDS lockstep_manual VERBATIM
  COMMAND lockstep_manual ${manual}/lockstep.1 ${manual}/lockstep.bash)
add_custom_target(lockstep_manual_files ALL DEPENDS ${manual}/lockstep.1 ${manual}/lockstep.bash)

install(TARGETS lockstep)
install(FILES ${manual}/lockstep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/lockstep.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME lockstep)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs problems examples TYPE DOC PATTERN .lockstep EXCLUDE PATTERN build EXCLUDE)

set(libraries)
foreach(name spec scaffold generators draft runner fuzz testset cli pair rapidcheck trace_pc api)
  if(TARGET lockstep_${name})
    set_target_properties(lockstep_${name} PROPERTIES EXPORT_NAME ${name})
    list(APPEND libraries lockstep_${name})
  endif()
endforeach()
set_target_properties(lockstep_api PROPERTIES EXPORT_NAME lockstep)
install(TARGETS ${libraries} EXPORT lockstep ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/lockstep
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lockstep TYPE INCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
install(EXPORT lockstep NAMESPACE lockstep:: FILE lockstep-targets.cmake DESTINATION ${package})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/lockstep-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES cmake/lockstep-config.cmake cmake/Functions.cmake
              ${PROJECT_BINARY_DIR}/package/lockstep-config-version.cmake DESTINATION ${package})

# The shared libraries are found by dpkg-shlibdeps. g++ builds users' programs, and the rest is what
# find_package(lockstep) looks for and links.
set(depends g++ librapidcheck-dev libfmt-dev libpugixml-dev libboost-program-options-dev libxxhash-dev
            libyaml-cpp-dev libzip-dev libxml2-dev libmd4c-dev libmd4c-html0-dev libre2-dev libevent-dev)
if(LOCKSTEP_LIBFUZZER MATCHES "/(llvm-|clang/)([0-9]+)")
  list(APPEND depends libclang-rt-${CMAKE_MATCH_2}-dev)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, llvm")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gdb, libgtest-dev, python3")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_GENERATOR DEB)
if(NOT CPACK_PACKAGE_CONTACT)
  set(CPACK_PACKAGE_CONTACT "The lockstep project")
endif()
set(CPACK_PACKAGE_DESCRIPTION "Runs a fast program and a naive one on the same cases, and when they disagree,
gives the smallest valid input that shows it. Includes the C++ library.")
set(CPACK_STRIP_FILES ON)
include(CPack)
