teetotum_test(reading SOURCES ../study/studies.c USES tt_study)
