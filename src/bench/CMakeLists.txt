teetotum_part(bench SOURCES bench.c USES tt_model)
teetotum_kernel(tt_bench peak kernels/peak.h)

add_executable(teetotum-bench main.c)
target_link_libraries(teetotum-bench PRIVATE tt_bench)
set_target_properties(teetotum-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
