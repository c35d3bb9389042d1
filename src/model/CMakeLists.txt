# The tree that YAML is read into needs no libyaml, and so is part of the core.
teetotum_part(yaml_tree SOURCES ../support/yaml_keys.c ../support/yaml_node.c
                                ../support/yaml_write.c USES tt_support)

# From a model file to kernel source. It holds no kernel, so that it can be run to make them.
teetotum_part(compiler
  SOURCES events.c file.c model.c ranges.c read.c states.c switches.c system.c values.c
          curves.c noise.c spline.c
          body/body.c body/crossing.c body/emit.c body/file.c body/methods.c body/quaternion.c
          body/implied.c body/mass.c body/start.c body/tangents.c
          formula/assemble.c formula/condition.c formula/event.c formula/formula.c formula/switch.c
          formula/derivatives.c formula/tangents.c formula/trigger.c
          lagrangian/check.c lagrangian/crossing.c lagrangian/emit.c lagrangian/lagrangian.c
          lagrangian/methods.c lagrangian/tangents.c
  USES tt_codegen tt_yaml_tree)

teetotum_part(model_files SOURCES ${TEETOTUM_BUILT_INS_FILE})
teetotum_part(model SOURCES built_in.c help.c include.c ${TEETOTUM_PREBUILTS_FILE}
  USES tt_compiler tt_host tt_model_files)

add_executable(print_kernel print_kernel.c built_in.c include.c)
target_link_libraries(print_kernel PRIVATE tt_compiler tt_model_files)
if(NOT TEETOTUM_CORE_ONLY)
  add_executable(print_tree print_tree.c)
  target_link_libraries(print_tree PRIVATE tt_yaml)
endif()

include(${PROJECT_SOURCE_DIR}/models/list.cmake)
if(TEETOTUM_ALL_KERNELS)
  teetotum_kernel(peak kernels/peak.h loop ${TEETOTUM_BUILDS})
endif()
teetotum_write_tables()
