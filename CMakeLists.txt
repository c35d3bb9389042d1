cmake_minimum_required(VERSION 3.18)
project(Teetotum VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Ensembles of mechanical systems, by batched variational integrators")

option(TEETOTUM_OPENCL "Build the OpenCL back end if OpenCL is found" ON)
option(TEETOTUM_MPI "Let the command run on several ranks if MPI is found" ON)
option(TEETOTUM_CORE_ONLY "Build only the kernels, the back ends and teetotum-bench" OFF)
option(TEETOTUM_TESTS "Build the tests" OFF)
option(TEETOTUM_BENCH "Build the peers that the benchmarks run against" OFF)
option(TEETOTUM_WERROR "Treat warnings as errors" OFF)
option(TEETOTUM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

# A build that is being worked on is remade often, so it leaves most kernels until they are run.
if(TEETOTUM_TESTS OR TEETOTUM_SANITIZE)
  set(all_kernels OFF)
else()
  set(all_kernels ON)
endif()
option(TEETOTUM_ALL_KERNELS "Build every built-in kernel now, so that none needs a compiler later"
       ${all_kernels})

if(NOT TEETOTUM_CORE_ONLY)
  enable_language(CXX) # for std::to_chars alone
endif()
include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Kernels.cmake)
include(cmake/Models.cmake)

# Each folder is a static library, and links only the folders that it may include.
add_subdirectory(src/support)
add_subdirectory(host)
add_subdirectory(src/expression)
add_subdirectory(src/codegen)
add_subdirectory(src/model)
add_subdirectory(src/bench)
if(TEETOTUM_CORE_ONLY)
  return()
endif()

find_package(PkgConfig REQUIRED)
add_subdirectory(src/study)
add_subdirectory(src/output)
add_subdirectory(src/statistics)
add_subdirectory(src/integrate)
add_subdirectory(src/analysis)
add_subdirectory(src/run)

# The library is every part, whole. Only the names that teetotum.h marks are visible.
get_property(parts GLOBAL PROPERTY TEETOTUM_PARTS)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(teetotum SHARED ${objects})
add_library(Teetotum::teetotum ALIAS teetotum)
target_link_libraries(teetotum PRIVATE ${parts})
target_include_directories(teetotum PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(teetotum PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                                          LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(teetotum PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)

if(TEETOTUM_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
add_subdirectory(src/cli)
include(cmake/Install.cmake)
add_subdirectory(src/python)
add_subdirectory(examples)
if(TEETOTUM_BENCH)
  add_subdirectory(bench)
endif()
if(TEETOTUM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
