teetotum_test(hashes USES tt_running)
