cmake_minimum_required(VERSION 3.18)
project(Teetotum VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Ensembles of mechanical systems, by batched variational integrators")

option(TEETOTUM_OPENCL "Build the OpenCL back end if OpenCL is found" ON)
option(TEETOTUM_CORE_ONLY "Build only the kernels, the back ends and teetotum-bench" OFF)
option(TEETOTUM_TESTS "Build the tests" OFF)
option(TEETOTUM_BENCH "Build the peers that the benchmarks run against" OFF)
option(TEETOTUM_WERROR "Treat warnings as errors" OFF)
option(TEETOTUM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)

# Each folder is a static library, and links only the folders that it may include.
add_subdirectory(src/support)
add_subdirectory(host)
add_subdirectory(src/model)
if(TEETOTUM_CORE_ONLY)
  return()
endif()

find_package(PkgConfig REQUIRED)
foreach(folder src/study src/output src/ensemble src/cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

if(TEETOTUM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
