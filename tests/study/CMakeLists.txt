foreach(name body_files correlations draws formulas keys members model_files samplers settings times
             write yaml)
  teetotum_test(${name} SOURCES studies.c USES tt_study)
endforeach()
teetotum_test(body_runs USES tt_running)
teetotum_test(drawn_runs USES tt_running)
target_compile_definitions(test_study_body_files PRIVATE MODELS="${PROJECT_SOURCE_DIR}/models/")
