teetotum_test(converge USES tt_running)
teetotum_test(linearize USES tt_running)
teetotum_test(tolerance NUMERICAL USES tt_running)
