foreach(name bodies claims)
  teetotum_test(${name} SOURCES examples.c USES tt_running)
  target_compile_definitions(test_examples_${name} PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples/")
endforeach()
add_test(NAME examples_slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_slurm.sh
                                     $<TARGET_FILE:teetotum_cli> ${PROJECT_SOURCE_DIR}/examples)
