add_library(tt_test_tables STATIC tables.c)
target_link_libraries(tt_test_tables PUBLIC tt_table tt_testing)

foreach(name encodings forms numbers refusals round_trip store)
  teetotum_test(${name} USES tt_test_tables)
endforeach()
teetotum_test(keys USES tt_commanding)
