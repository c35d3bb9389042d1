teetotum_test(reference NUMERICAL USES tt_running)
teetotum_test(long_runs NUMERICAL USES tt_running)
teetotum_test(hard_cases USES tt_running SOURCES oracle.c)
teetotum_test(splitting NUMERICAL USES tt_running)
