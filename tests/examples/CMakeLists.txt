teetotum_test(claims USES tt_running)
target_compile_definitions(test_examples_claims PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples/")
