teetotum_part(support SOURCES arena.c error.c format.c lookalike.c number.c suggest.c text.c version.c)
set_source_files_properties(version.c PROPERTIES COMPILE_DEFINITIONS TT_VERSION="${PROJECT_VERSION}")
