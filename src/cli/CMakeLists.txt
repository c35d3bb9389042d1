# Sees only the public header.
add_executable(teetotum_cli commands.c main.c progress.c request.c)
target_compile_definitions(teetotum_cli PRIVATE _GNU_SOURCE)
target_link_libraries(teetotum_cli PRIVATE teetotum m)
set_target_properties(teetotum_cli PROPERTIES
  OUTPUT_NAME teetotum RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
