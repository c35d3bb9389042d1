# Each target, on its seeds and so many mutations of them. `run` drives the same targets by libFuzzer.
function(fuzz_test target rounds)
  cmake_parse_arguments(FUZZ "" "" "SOURCES;USES" ${ARGN})
  add_executable(test_fuzz_${target} test_seeded.c target.c ${target}.c ${FUZZ_SOURCES})
  target_compile_definitions(test_fuzz_${target} PRIVATE ROUNDS=${rounds})
  target_link_libraries(test_fuzz_${target} PRIVATE tt_testing ${FUZZ_USES})
  add_test(NAME fuzz_${target} COMMAND test_fuzz_${target})
  set_tests_properties(fuzz_${target} PROPERTIES ENVIRONMENT "${TEETOTUM_TEST_ENVIRONMENT}")
endfunction()

fuzz_test(study 2000 USES tt_study)
fuzz_test(table 500 USES tt_table)
fuzz_test(expression 4000 SOURCES literal.c USES tt_compiler)
fuzz_test(checkpoint 100 USES tt_run)
teetotum_test(forged SOURCES target.c checkpoint.c USES tt_run)
foreach(test checkpoint forged)
  target_link_options(test_fuzz_${test} PRIVATE
    LINKER:--wrap=tt_checkpoint_write,--wrap=tt_writer_open_file,--wrap=fsync,--wrap=fdatasync)
endforeach()
