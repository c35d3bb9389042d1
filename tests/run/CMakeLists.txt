teetotum_test(over_time USES tt_running)
teetotum_test(records USES tt_running)
teetotum_test(run USES tt_running PkgConfig::JSON_C)
teetotum_test(stop USES tt_running)
