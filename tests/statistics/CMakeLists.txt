teetotum_test(agreement USES tt_running)
teetotum_test(intervals USES tt_running)
