teetotum_test(reading SOURCES ../study/studies.c USES tt_study)
teetotum_test(large NUMERICAL USES tt_running)
