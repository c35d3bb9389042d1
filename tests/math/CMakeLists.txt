# math_test(NAME PRECISION [LIBRARY ...]) builds test_NAME.c as the test math_NAME_PRECISION.
function(math_test name precision)
  set(test math_${name}_${precision})
  add_executable(test_${test} test_${name}.c arguments.c)
  target_compile_definitions(test_${test} PRIVATE TT_SINGLE=$<STREQUAL:${precision},single>)
  target_link_libraries(test_${test} PRIVATE tt_testing ${ARGN})
  add_test(NAME ${test} COMMAND test_${test} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

if(TEETOTUM_OPENCL)
  find_package(OpenCL)
endif()

foreach(precision double single)
  math_test(accuracy ${precision})
  if(TEETOTUM_OPENCL AND OpenCL_FOUND AND NOT TEETOTUM_SANITIZE)
    math_test(opencl ${precision} OpenCL::OpenCL)
    # PoCL can crash when processes share a cold cache.
    set(cache ${CMAKE_CURRENT_BINARY_DIR}/pocl_${precision})
    set_tests_properties(math_opencl_${precision} PROPERTIES
      ENVIRONMENT "POCL_CACHE_DIR=${cache}")
  endif()
endforeach()
