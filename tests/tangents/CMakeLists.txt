teetotum_test(lagrangian NUMERICAL SOURCES differences.c USES tt_running)
teetotum_test(crossings SOURCES differences.c USES tt_running)
teetotum_test(references NUMERICAL USES tt_running)
teetotum_test(keys USES tt_running)
