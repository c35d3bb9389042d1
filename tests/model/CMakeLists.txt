teetotum_test(constants USES tt_expression)
teetotum_test(built_in USES tt_model)

# If one fails, copy the second file over the first.
file(GLOB copies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/core/*.inc)
foreach(copy ${copies})
  get_filename_component(name ${copy} NAME_WE)
  add_test(NAME model_core_copy_of_${name} COMMAND diff -u ${copy} ${TEETOTUM_GENERATED}/${name}.inc)
endforeach()
