# Building kernels for the CPU.

set(TEETOTUM_ISAS BASELINE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND TEETOTUM_ISAS AVX2 AVX512)
  set(TEETOTUM_FLAGS_AVX2 -mavx2 -mfma)
  set(TEETOTUM_FLAGS_AVX512 -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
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

# The flags of a generated kernel, whether it is built now or at run time.
function(teetotum_generated_flags result isa precision)
  string(COMPARE EQUAL ${precision} FLOAT single)
  set(${result} -std=c11 -O2 ${TEETOTUM_ARITHMETIC} ${TEETOTUM_FLAGS_${isa}} -DTT_SINGLE=${single}
      -DTT_VECTORS=1 -DTT_WIDTH=${TEETOTUM_WIDTH_${isa}_${precision}}
      -DTT_PACKS=${TEETOTUM_GENERATED_PACKS} PARENT_SCOPE)
endfunction()

# Writes the C file that defines tt_compiler_flags.
function(teetotum_write_flags file)
  set(table "")
  foreach(isa ${TEETOTUM_ISAS})
    foreach(precision DOUBLE FLOAT)
      teetotum_generated_flags(flags ${isa} ${precision})
      list(JOIN flags " " flags)
      string(APPEND table "    [TT_${isa}][TT_${precision}] = \"${flags}\",\n")
    endforeach()
  endforeach()
  file(GENERATE OUTPUT ${file} CONTENT "#include \"host/compile/compiler.h\"
const char *const tt_compiler_flags[TT_ISAS][TT_PRECISIONS] = {\n${table}};\n")
endfunction()

# teetotum_kernel(LIBRARY NAME SOURCE) gives a library the tt_kernel called tt_kernel_NAME, built
# from SOURCE for each instruction set and precision.
function(teetotum_kernel library name source)
  set(declarations "")
  set(table "")
  foreach(isa ${TEETOTUM_ISAS})
    foreach(precision DOUBLE FLOAT)
      string(TOLOWER tt_code_${name}_${isa}_${precision} code)
      add_library(${code} OBJECT ${PROJECT_SOURCE_DIR}/host/cpu_code.c)
      target_link_libraries(${code} PRIVATE tt_settings)
      target_compile_options(${code} PRIVATE ${TEETOTUM_FLAGS_${isa}})
      target_compile_definitions(${code} PRIVATE TT_KERNEL="${source}" TT_CODE=${code}
                                 TT_SINGLE=$<STREQUAL:${precision},FLOAT> TT_PACKS=64)
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${code}>)
      string(APPEND declarations "extern const tt_cpu_code ${code};\n")
      string(APPEND table "    .code[TT_${isa}][TT_${precision}] = &${code},\n")
    endforeach()
  endforeach()

  set(file ${CMAKE_CURRENT_BINARY_DIR}/kernel_${name}.c)
  file(GENERATE OUTPUT ${file} CONTENT "#include \"host/kernel.h\"\n${declarations}
const tt_kernel tt_kernel_${name} = {\n    .source = \"${source}\",\n${table}};\n")
  target_sources(${library} PRIVATE ${file})
endfunction()
