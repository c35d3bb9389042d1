teetotum_test(same_bits USES tt_running)
teetotum_test(cache USES tt_host)
teetotum_test(repack NUMERICAL USES tt_running)
teetotum_test(clocks USES tt_running)
