foreach(name draws keys members settings times write yaml)
  teetotum_test(${name} SOURCES studies.c USES tt_study)
endforeach()
