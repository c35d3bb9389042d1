teetotum_test(over_time USES tt_running)
teetotum_test(run USES tt_running)
teetotum_test(converge USES tt_running)
