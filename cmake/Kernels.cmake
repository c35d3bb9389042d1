# Building kernels for the CPU.

set(TEETOTUM_ISAS BASELINE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND TEETOTUM_ISAS AVX2 AVX512)
  set(TEETOTUM_FLAGS_AVX2 -mavx2 -mfma)
  set(TEETOTUM_FLAGS_AVX512 -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
endif()

# A build of a kernel is named ISA_PRECISION.
set(TEETOTUM_BUILDS "")
foreach(isa ${TEETOTUM_ISAS})
  list(APPEND TEETOTUM_BUILDS ${isa}_DOUBLE ${isa}_FLOAT)
endforeach()

# Without TEETOTUM_ALL_KERNELS, a generated kernel has only the build that this machine runs by
# default. Any other is compiled when it is first run, as a typed-in model is.
set(TEETOTUM_GENERATED_BUILDS ${TEETOTUM_BUILDS})
if(NOT TEETOTUM_ALL_KERNELS)
  include(CheckCSourceRuns)
  set(TEETOTUM_GENERATED_BUILDS BASELINE_DOUBLE)
  foreach(isa ${TEETOTUM_ISAS})
    if(TEETOTUM_FLAGS_${isa})
      string(REGEX MATCH "avx[0-9a-z]+" feature "${TEETOTUM_FLAGS_${isa}}")
      check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"${feature}\"); }"
                          TEETOTUM_RUNS_${isa})
    endif()
    if(TEETOTUM_RUNS_${isa})
      set(TEETOTUM_GENERATED_BUILDS ${isa}_DOUBLE)
    endif()
  endforeach()
endif()

# How a generated kernel is laid out: a block is this many vectors, which are independent and so
# hide each other's latency. A block must divide TT_GRANULE.
set(TEETOTUM_GENERATED_PACKS 4)
set(TEETOTUM_WIDTH_BASELINE_DOUBLE 1)
set(TEETOTUM_WIDTH_BASELINE_FLOAT 1)
set(TEETOTUM_WIDTH_AVX2_DOUBLE 4)
set(TEETOTUM_WIDTH_AVX2_FLOAT 8)
set(TEETOTUM_WIDTH_AVX512_DOUBLE 8)
set(TEETOTUM_WIDTH_AVX512_FLOAT 16)

# Sets `flags` for a build, and `slot` to its place in a table by instruction set and precision.
# A generated kernel has the same flags whether it is compiled now or at run time.
function(teetotum_describe_build build generated)
  string(REGEX MATCH "(.+)_(.+)" matched ${build})
  set(slot "[TT_${CMAKE_MATCH_1}][TT_${CMAKE_MATCH_2}]" PARENT_SCOPE)
  string(COMPARE EQUAL ${CMAKE_MATCH_2} FLOAT single)
  set(flags ${TEETOTUM_FLAGS_${CMAKE_MATCH_1}} -DTT_SINGLE=${single})
  if(generated)
    list(APPEND flags -O2 -DTT_VECTORS=1 -DTT_WIDTH=${TEETOTUM_WIDTH_${build}}
                      -DTT_PACKS=${TEETOTUM_GENERATED_PACKS})
  else()
    list(APPEND flags -DTT_PACKS=64)
  endif()
  set(flags ${flags} PARENT_SCOPE)
endfunction()

# Writes the C file that defines tt_compiler_flags.
function(teetotum_write_flags file)
  set(table "")
  foreach(build ${TEETOTUM_BUILDS})
    teetotum_describe_build(${build} TRUE)
    string(JOIN " " line -std=c11 ${TEETOTUM_ARITHMETIC} ${flags})
    string(APPEND table "    ${slot} = \"${line}\",\n")
  endforeach()
  file(GENERATE OUTPUT ${file} CONTENT "#include \"host/jit/compiler.h\"
const char *const tt_compiler_flags[TT_ISAS][TT_PRECISIONS] = {\n${table}};\n")
endfunction()

# teetotum_kernel(LIBRARY NAME SOURCE [MODEL name | VECTORS]) gives a library the tt_kernel called
# tt_kernel_NAME, built from SOURCE for each instruction set and precision. With MODEL, SOURCE follows
# the text that teetotum_generate makes. With VECTORS, it stands alone but is built like such a
# kernel, in larger blocks.
function(teetotum_kernel library name source)
  cmake_parse_arguments(KERNEL VECTORS MODEL "" ${ARGN})
  set(builds ${TEETOTUM_BUILDS})
  set(definitions TT_KERNEL="${source}")
  set(declarations "")
  set(fields "    .source = \"${source}\",\n")
  if(KERNEL_MODEL OR KERNEL_VECTORS)
    set(builds ${TEETOTUM_GENERATED_BUILDS})
  endif()
  if(KERNEL_MODEL)
    list(APPEND definitions TT_MODEL="${PROJECT_BINARY_DIR}/generated/${KERNEL_MODEL}.h")
    string(APPEND declarations "extern const char tt_source_${KERNEL_MODEL}[];\n")
    string(APPEND fields "    .model = tt_source_${KERNEL_MODEL},\n")
  endif()

  foreach(build ${builds})
    if(KERNEL_VECTORS AND TEETOTUM_WIDTH_${build} GREATER 1)
      teetotum_describe_build(${build} TRUE)
      if(TEETOTUM_WIDTH_${build} LESS 16)
        list(TRANSFORM flags REPLACE "PACKS=.*" "PACKS=8")
      endif()
    else()
      teetotum_describe_build(${build} "${KERNEL_MODEL}")
    endif()
    # A sanitized kernel is some thirty times slower, so each stepper is sanitized in one kernel. The
    # top's midpoint, which most tests run, is sanitized in all but its usual builds.
    if(TEETOTUM_SANITIZE AND "${name}_${build}" MATCHES
       "^(top_midpoint_(BASELINE|.*FLOAT)|top_split2|oscillator_(trapezoid|midpoint|gauss4)|rigid_body_[a-z]+2|flight_lie2)")
      list(REMOVE_ITEM flags -O2)
    elseif(TEETOTUM_SANITIZE)
      list(APPEND flags -fno-sanitize=all)
    endif()
    string(TOLOWER tt_code_${name}_${build} code)
    add_library(${code} OBJECT ${PROJECT_SOURCE_DIR}/host/cpu_code.c)
    target_link_libraries(${code} PRIVATE tt_settings)
    target_compile_options(${code} PRIVATE ${flags})
    target_compile_definitions(${code} PRIVATE ${definitions} TT_CODE=${code})
    if(KERNEL_MODEL)
      add_dependencies(${code} tt_source_${KERNEL_MODEL})
    endif()
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${code}>)
    string(APPEND declarations "extern const tt_cpu_code ${code};\n")
    string(APPEND fields "    .code${slot} = &${code},\n")
  endforeach()

  set(file ${CMAKE_CURRENT_BINARY_DIR}/kernel_${name}.c)
  file(GENERATE OUTPUT ${file} CONTENT "#include \"host/kernel.h\"\n${declarations}
const tt_kernel tt_kernel_${name} = {\n${fields}};\n")
  target_sources(${library} PRIVATE ${file})
endfunction()

# Runs the executable generate_MODEL, and gives a library the kernel tt_kernel_MODEL_METHOD for each
# of those steppers in FOLDER.
function(teetotum_generate library model folder)
  target_sources(generate_${model} PRIVATE ${PROJECT_SOURCE_DIR}/src/model/generate.c)

  # The header is replaced only if it has changed, so that its kernels are not built for nothing.
  set(stem ${PROJECT_BINARY_DIR}/generated/${model})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  add_custom_command(
    OUTPUT ${stem}.c
    BYPRODUCTS ${stem}.h
    COMMAND generate_${model} ${stem}.new ${stem}.c
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${stem}.new ${stem}.h
    DEPENDS generate_${model}
    COMMENT "Deriving the equations of ${model}"
    VERBATIM)
  add_custom_target(tt_source_${model} DEPENDS ${stem}.c)
  add_dependencies(${library} tt_source_${model})
  target_sources(${library} PRIVATE ${stem}.c)

  foreach(method ${ARGN})
    teetotum_kernel(${library} ${model}_${method} ${folder}/${method}.h MODEL ${model})
  endforeach()
endfunction()

# teetotum_lagrangian(LIBRARY MODEL FOLDER METHOD...) gives a library tt_lagrangian_MODEL, from
# MODEL_lagrangian.c, and a kernel for each of those steppers in FOLDER.
function(teetotum_lagrangian library model folder)
  add_executable(generate_${model} ${PROJECT_SOURCE_DIR}/src/model/generate_lagrangian.c
                                   ${model}_lagrangian.c)
  target_compile_definitions(generate_${model} PRIVATE TT_LAGRANGIAN=tt_lagrangian_${model})
  target_link_libraries(generate_${model} PRIVATE tt_compiler)
  target_sources(${library} PRIVATE ${model}_lagrangian.c)
  teetotum_generate(${library} ${model} ${folder} ${ARGN})
endfunction()

# teetotum_body(LIBRARY MODEL METHOD...) gives a library tt_file_MODEL, the text of
# models/MODEL.yaml, and tt_kernels_MODEL, a list with a kernel for each method.
function(teetotum_body library model)
  set(path ${PROJECT_SOURCE_DIR}/models/${model}.yaml)
  add_executable(generate_${model} generate_body.c)
  target_compile_definitions(generate_${model} PRIVATE TT_FILE="${path}")
  target_link_libraries(generate_${model} PRIVATE tt_model_file)
  set_property(TARGET generate_${model} PROPERTY LINK_DEPENDS ${path})
  teetotum_generate(${library} ${model} kernels/methods/body ${ARGN})

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  list(TRANSFORM ARGN PREPEND tt_kernel_${model}_ OUTPUT_VARIABLE kernels)
  list(JOIN kernels ", " names)
  list(JOIN kernels ", &" addresses)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/body_${model}.c)
  file(GENERATE OUTPUT ${file} CONTENT "#include \"host/kernel.h\"
extern const tt_kernel ${names};
const tt_kernel *const tt_kernels_${model}[] = {&${addresses}, NULL};
const unsigned char tt_file_${model}[] = {${bytes}0};\n")
  target_sources(${library} PRIVATE ${file})
endfunction()
