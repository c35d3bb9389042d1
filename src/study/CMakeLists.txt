pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# Apart from the rest of support, so that the core builds without libyaml.
teetotum_part(yaml SOURCES ../support/yaml.c ../support/yaml_spacing.c
  USES tt_support PkgConfig::YAML)

add_subdirectory(table)

teetotum_part(study
  SOURCES attitude.c axis.c body_file.c design.c distribution.c draft.c draw.c fields.c keys.c members.c model_file.c
          models.c outputs.c phrases.c rows.c save.c
          stop.c study.c times.c values.c write.c
  USES tt_model tt_table tt_yaml)
target_include_directories(tt_study SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
