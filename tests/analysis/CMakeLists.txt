teetotum_test(converge USES tt_running)
teetotum_test(linearize USES tt_running)
teetotum_test(tolerance USES tt_running)
