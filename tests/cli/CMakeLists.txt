add_library(tt_commanding STATIC command.c)
target_link_libraries(tt_commanding PUBLIC tt_running)
target_compile_definitions(tt_commanding PRIVATE TEETOTUM="$<TARGET_FILE:teetotum_cli>")
add_dependencies(tt_commanding teetotum_cli)

teetotum_test(commands USES tt_commanding)
teetotum_test(converge USES tt_commanding)
