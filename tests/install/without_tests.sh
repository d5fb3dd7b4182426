#!/bin/bash
# Neither -DBUILD_TESTING=OFF nor a project that embeds lockstep looks for a test library.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

options=(-G Ninja -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON)
exits 0 cmake -S "$source_dir" -B plain -DBUILD_TESTING=OFF "${options[@]}"

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(outer CXX)
include(CTest)
add_subdirectory("$source_dir" lockstep)
END
exits 0 cmake -B outer "${options[@]}"
exits 0 cmake --build outer
said 'no work to do'
