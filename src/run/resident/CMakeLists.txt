teetotum_part(resident SOURCES bin_counts.c resident.c USES tt_integrate tt_statistics)

# A device has no include path, so Random123's Philox is preprocessed for it now.
execute_process(
  COMMAND ${CMAKE_C_COMPILER} -E -P -undef -nostdinc -D__OPENCL_VERSION__=120
          -DR123_USE_PHILOX_64BIT=0 "-DR123_STATIC_INLINE=static inline"
          -x c ${RANDOM123_INCLUDE_DIR}/Random123/philox.h
  OUTPUT_VARIABLE philox RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Random123/philox.h could not be preprocessed")
endif()
string(HEX "${philox}" philox)
string(REGEX REPLACE "(..)" "0x\\1," philox "${philox}")
file(GENERATE OUTPUT philox.c CONTENT "const char tt_philox_source[] = {${philox}0};\n")
target_sources(tt_resident PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/philox.c)
