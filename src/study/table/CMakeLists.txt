# libcsv ships neither a CMake package nor a pkg-config file.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET uchardet)

teetotum_part(table
  SOURCES columns.c encoding.c layout.c lines.c numeral.c points.c rasp.c read.c rows.c spool.c
          store.c unit.c
  USES tt_model tt_support ${CSV_LIBRARY} Iconv::Iconv PkgConfig::UCHARDET)
target_include_directories(tt_table SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
