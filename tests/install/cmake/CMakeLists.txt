cmake_minimum_required(VERSION 3.16)
project(classify C)

add_executable(classify classify.c demo/figures.c)
target_link_libraries(classify PRIVATE m)

find_package(PkgConfig REQUIRED)
pkg_check_modules(NLDS REQUIRED IMPORTED_TARGET nlds>=1.0)
target_link_libraries(classify PRIVATE PkgConfig::NLDS)
