foreach(name draws formulas keys members model_files settings times write yaml)
  teetotum_test(${name} SOURCES studies.c USES tt_study)
endforeach()
