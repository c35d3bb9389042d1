pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# Apart from the rest of support, so that the core builds without libyaml.
teetotum_part(yaml SOURCES ../support/yaml.c ../support/yaml_node.c ../support/yaml_spacing.c
                           ../support/yaml_typing.c ../support/yaml_write.c
  USES tt_support PkgConfig::YAML)

add_subdirectory(table)

# It holds no kernel, so that it can be run to make those of the built-in bodies.
teetotum_part(model_file SOURCES body_file.c fields.c keys.c model_file.c phrases.c
  USES tt_compiler tt_yaml)

teetotum_part(study
  SOURCES attitude.c axis.c built_in.c correlations.c resolve.c draft.c members.c models.c outputs.c
          rows.c samples.c save.c sensitive.c stop.c study.c plan.c values.c write.c
          draws/copula.c draws/distribution.c draws/moments.c draws/read.c draws/sampler.c
          draws/sobol.c draws/sobol_seeds.c
  USES tt_model tt_model_file tt_table)
target_include_directories(tt_study SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
teetotum_body(tt_study rigid_body lie2 lie4 lie6 lie8 split2 split4 split6 split8)
teetotum_body(tt_study flight lie2 lie4 lie6 lie8)
