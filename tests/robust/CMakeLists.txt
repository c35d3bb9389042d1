find_program(LOCALEDEF localedef REQUIRED)

teetotum_test(limits USES tt_commanding)
teetotum_test(typing SOURCES ../study/studies.c USES tt_running)
teetotum_test(host_program USES tt_commanding)
target_compile_definitions(test_robust_host_program PRIVATE LOCALEDEF="${LOCALEDEF}")
