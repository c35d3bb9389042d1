# Putting model files into the library, and building their kernels ahead of time.

set(TEETOTUM_GENERATED ${PROJECT_BINARY_DIR}/generated)
set(TEETOTUM_BUILT_INS_FILE ${TEETOTUM_GENERATED}/built_ins.c)
set(TEETOTUM_PREBUILTS_FILE ${TEETOTUM_GENERATED}/prebuilts.c)
file(MAKE_DIRECTORY ${TEETOTUM_GENERATED})

# Runs a tool, and replaces the file only if the text has changed, so that no kernel is rebuilt
# without need.
function(teetotum_print_into file tool)
  cmake_parse_arguments(PRINT "" "" "ARGUMENTS;DEPENDS" ${ARGN})
  add_custom_command(
    OUTPUT ${file}
    COMMAND ${tool} ${PRINT_ARGUMENTS} > ${file}.new
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${file}.new ${file}
    DEPENDS ${tool} ${PRINT_DEPENDS}
    VERBATIM)
endfunction()

# Adds a file to a table, BUILT_INS or SHIPPED, as the tree that libyaml reads from it.
function(teetotum_embed_model table name path tree other_fields)
  if(NOT TEETOTUM_CORE_ONLY)
    teetotum_print_into(${tree} print_tree ARGUMENTS ${path} DEPENDS ${path})
    set_property(SOURCE ${TEETOTUM_BUILT_INS_FILE} APPEND PROPERTY OBJECT_DEPENDS ${tree})
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY TEETOTUM_TREES "#define NAME \"${name}\"
#define TREE ${name}_tree\nstatic tt_node TREE[] = {\n#include \"${tree}\"\n};\n#undef NAME\n#undef TREE\n")
  set_property(GLOBAL APPEND_STRING PROPERTY TEETOTUM_${table}
               "    {\"${name}\", ${name}_tree, ${other_fields}},\n")
endfunction()

# Sets `methods` to the names of a model's, and block_METHOD for each that has a hand-written kernel.
function(teetotum_list_methods path formulation)
  set(table ${PROJECT_SOURCE_DIR}/src/model/${formulation}/methods.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path} ${table})
  file(READ ${table} text)
  string(REGEX MATCHALL "TT_METHOD\\(\"[^\"]+" methods "${text}")
  list(TRANSFORM methods REPLACE ".*\"" "")

  file(READ ${path} text)
  string(REGEX MATCHALL "[a-z0-9_]+: {block: [a-z_]+" hand_written "${text}")
  foreach(entry ${hand_written})
    string(REGEX MATCH "(.+): {block: (.+)" matched ${entry})
    list(APPEND methods ${CMAKE_MATCH_1})
    set(block_${CMAKE_MATCH_1} ${CMAKE_MATCH_2} PARENT_SCOPE)
  endforeach()
  if(text MATCHES "\n  without: \\[([^]]+)")
    string(REPLACE ", " ";" left_out ${CMAKE_MATCH_1})
    list(REMOVE_ITEM methods ${left_out})
  endif()
  list(REMOVE_DUPLICATES methods)
  set(methods ${methods} PARENT_SCOPE)
endfunction()

# Prints a method's kernel as a header, and compiles that.
function(teetotum_build_method model method layout)
  set(name ${model}_${method})
  if(TEETOTUM_ALL_KERNELS)
    set(builds ${TEETOTUM_BUILDS})
  elseif(TEETOTUM_SANITIZE AND name STREQUAL "top_midpoint")
    set(builds ${TEETOTUM_NATIVE_BUILD} BASELINE_DOUBLE)
    list(REMOVE_DUPLICATES builds)
  else()
    set(builds ${TEETOTUM_NATIVE_BUILD})
  endif()
  teetotum_print_into(${TEETOTUM_GENERATED}/${name}.h print_kernel ARGUMENTS ${model} ${method})
  add_custom_target(tt_text_${name} DEPENDS ${TEETOTUM_GENERATED}/${name}.h)
  teetotum_kernel(${name} ${TEETOTUM_GENERATED}/${name}.h ${layout} ${builds})
endfunction()

# The same for the kernel that `linearize` runs. It has few members, in double precision, so one
# small build serves every processor.
function(teetotum_build_linearized model method)
  set(name ${model}_${method}_linearized)
  set(text ${TEETOTUM_GENERATED}/${name}.h)
  teetotum_print_into(${text} print_kernel ARGUMENTS ${model} ${method} linearized)
  add_custom_target(tt_text_${name} DEPENDS ${text})
  teetotum_kernel(${name} ${text} large_model BASELINE_DOUBLE)
  # As at first use. In a block of one member GCC takes guarded copies for uninitialized ones.
  target_compile_options(tt_code_${name}_baseline_double PRIVATE -w)
endfunction()

# teetotum_model(NAME FORMULATION [USUAL METHOD...]) makes models/NAME.yaml a built-in model.
# FORMULATION is its folder in src/model. A quick start builds only the usual methods' kernels.
#
# teetotum_model(NAME FORMULATION BENCHMARK METHOD...) is for a file in models/bench, which only the
# benchmark runs, and only by those methods.
function(teetotum_model name formulation)
  cmake_parse_arguments(MODEL "" "" "USUAL;BENCHMARK" ${ARGN})
  set(path ${PROJECT_SOURCE_DIR}/models/${name}.yaml)
  set(for_benchmark false)
  if(MODEL_BENCHMARK)
    set(path ${PROJECT_SOURCE_DIR}/models/bench/${name}.yaml)
    set(for_benchmark true)
  endif()

  # The core has no libyaml, so it takes copies of the trees that the benchmark needs.
  set(tree ${TEETOTUM_GENERATED}/${name}.inc)
  if(TEETOTUM_CORE_ONLY)
    set(tree ${PROJECT_SOURCE_DIR}/models/core/${name}.inc)
    if(NOT EXISTS ${tree})
      return()
    endif()
  endif()
  teetotum_embed_model(BUILT_INS ${name} ${path} ${tree} ${for_benchmark})

  teetotum_list_methods(${path} ${formulation})
  if(MODEL_BENCHMARK AND TEETOTUM_ALL_KERNELS)
    set(methods ${MODEL_BENCHMARK})
  elseif(MODEL_BENCHMARK OR NOT (TEETOTUM_ALL_KERNELS OR TEETOTUM_TESTS))
    set(methods ${MODEL_USUAL})
  endif()
  foreach(method ${methods})
    if(TEETOTUM_SANITIZE AND NOT method IN_LIST MODEL_USUAL AND
       NOT "${name}_${method}" MATCHES "${TEETOTUM_SANITIZED_KERNELS}")
      continue()
    endif()
    if(NOT block_${method})
      set(block_${method} vector)
    endif()
    teetotum_build_method(${name} ${method} ${block_${method}})
    if((TEETOTUM_ALL_KERNELS AND NOT MODEL_BENCHMARK AND NOT TEETOTUM_CORE_ONLY) OR
       (TEETOTUM_TESTS AND "${name}_${method}" STREQUAL "oscillator_midpoint"))
      teetotum_build_linearized(${name} ${method})
    endif()
  endforeach()
endfunction()

# Ships models/include/NAME.yaml, for a model to include. The core runs no such model.
function(teetotum_definitions name)
  if(NOT TEETOTUM_CORE_ONLY)
    teetotum_embed_model(SHIPPED ${name} ${PROJECT_SOURCE_DIR}/models/include/${name}.yaml
                         ${TEETOTUM_GENERATED}/${name}.inc "")
  endif()
endfunction()

# Writes the C files that define the tables of built_in.h and include.h, once every file is added.
function(teetotum_write_tables)
  foreach(part TREES BUILT_INS SHIPPED CODES PREBUILTS)
    get_property(${part} GLOBAL PROPERTY TEETOTUM_${part})
  endforeach()
  file(GENERATE OUTPUT ${TEETOTUM_BUILT_INS_FILE} CONTENT "#include \"model/built_in.h\"
#include \"model/include.h\"
#define NODE(KIND, KEY, TEXT, FIRST, NEXT) \\
    {.kind = KIND, .key = sizeof KEY > 1 ? KEY : NULL, \\
     .text = TEXT, .expression = TEXT, .place.file = NAME, \\
     .key_place.file = NAME, .expression_place.file = NAME, \\
     .first = FIRST ? TREE + FIRST : NULL, .next = NEXT ? TREE + NEXT : NULL}
${TREES}const tt_built_in tt_built_ins[] = {\n${BUILT_INS}    {0}};
const tt_included tt_shipped_definitions[] = {\n${SHIPPED}    {0}};\n")
  list(JOIN CODES ", " declared)
  file(GENERATE OUTPUT ${TEETOTUM_PREBUILTS_FILE} CONTENT "#include \"model/built_in.h\"
extern const tt_cpu_code ${declared};
const tt_prebuilt tt_prebuilts[] = {\n${PREBUILTS}    {0}};\n")
endfunction()
