# Builds as part of Teetotum, or on its own against an installed copy.
cmake_minimum_required(VERSION 3.18)
project(TeetotumExamples LANGUAGES C)

if(NOT TARGET Teetotum::teetotum)
  find_package(Teetotum 0.1 REQUIRED)
endif()

add_executable(arrays arrays.c)
target_link_libraries(arrays PRIVATE Teetotum::teetotum)
