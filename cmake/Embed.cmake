# Run as a script: writes OUTPUT, a C file that holds the text of each of FILES, relative to ROOT.

set(arrays "")
set(table "")
set(count 0)
foreach(path ${FILES})
  file(READ ${ROOT}/${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char text_${count}[] = {${bytes}0};\n")
  string(APPEND table "    {\"${path}\", text_${count}},\n")
  math(EXPR count "${count} + 1")
endforeach()

file(WRITE ${OUTPUT} "#include \"host/source.h\"\n${arrays}
const tt_source_file tt_source_files[] = {\n${table}};
const size_t tt_source_file_count = ${count};\n")
