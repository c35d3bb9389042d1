teetotum_test(same_bits USES tt_running)
