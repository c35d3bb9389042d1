teetotum_test(reference USES tt_running)
teetotum_test(long_runs USES tt_running)
teetotum_test(hard_cases USES tt_running SOURCES oracle.c)
teetotum_test(splitting USES tt_running)
