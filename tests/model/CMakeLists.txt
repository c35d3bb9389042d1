teetotum_test(constants USES tt_model)
