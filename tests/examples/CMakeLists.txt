add_compile_definitions(EXAMPLES="${PROJECT_SOURCE_DIR}/examples/")
foreach(name bodies claims)
  teetotum_test(${name} NUMERICAL SOURCES examples.c USES tt_running)
endforeach()
add_test(NAME examples_slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_slurm.sh
                                     $<TARGET_FILE:teetotum_cli> ${PROJECT_SOURCE_DIR}/examples)
