cmake_minimum_required(VERSION 3.16)
project(classify C)

add_executable(classify classify.c demo/figures.c)
target_link_libraries(classify PRIVATE m)

find_package(nlds 1.0 REQUIRED)
target_link_libraries(classify PRIVATE nlds::nlds)

find_package(nlds 2 QUIET)
if(nlds_FOUND)
  message(FATAL_ERROR "nlds ${nlds_VERSION} passed for version 2")
endif()
