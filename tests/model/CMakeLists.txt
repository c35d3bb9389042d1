teetotum_test(constants USES tt_model)
teetotum_test(built_in USES tt_model)
