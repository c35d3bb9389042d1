teetotum_test(version1 USES tt_commanding PkgConfig::JSON_C)
target_compile_definitions(test_format_version1 PRIVATE STORED="${CMAKE_CURRENT_SOURCE_DIR}/version1")

add_test(NAME format_symbols COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.sh ${CMAKE_NM}
                                     $<TARGET_FILE:teetotum>)
