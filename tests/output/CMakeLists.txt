teetotum_test(number)
foreach(name arrays csv files netcdf summary)
  teetotum_test(${name} SOURCES made_up.c USES tt_output)
endforeach()
