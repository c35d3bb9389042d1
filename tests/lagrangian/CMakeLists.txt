teetotum_test(derivatives USES tt_compiler)
teetotum_test(orders NUMERICAL USES tt_running)
teetotum_test(structure NUMERICAL USES tt_running)
teetotum_test(failures USES tt_running SOURCES ../top/oracle.c)
