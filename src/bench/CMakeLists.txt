teetotum_part(bench SOURCES bench.c cases.c counts.c rig.c USES tt_model)
teetotum_kernel(tt_bench peak kernels/peak.h)
teetotum_lagrangian(tt_bench swing kernels/methods/lagrangian leapfrog)
teetotum_lagrangian(tt_bench heavy_body kernels/methods/body lie2 split6)
teetotum_lagrangian(tt_bench dart kernels/methods/body lie2)

add_executable(teetotum-bench main.c)
target_link_libraries(teetotum-bench PRIVATE tt_bench)
set_target_properties(teetotum-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(run_cases EXCLUDE_FROM_ALL run_cases.c)
target_link_libraries(run_cases PRIVATE tt_bench)
