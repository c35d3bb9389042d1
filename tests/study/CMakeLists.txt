foreach(name body_files draws formulas keys members model_files settings times write yaml)
  teetotum_test(${name} SOURCES studies.c USES tt_study)
endforeach()
teetotum_test(body_runs USES tt_running)
