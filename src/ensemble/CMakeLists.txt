teetotum_part(ensemble
  SOURCES bench.c group.c job.c options.c replay.c
    resident/census.c resident/resident.c
    run/assignment.c run/coordinator.c run/destination.c run/forecast.c run/ledger.c run/merge.c
    run/publish.c run/run.c run/stint.c run/team.c run/tracer.c run/worker.c
    statistics/histogram.c statistics/inference.c statistics/moments.c statistics/sensitivity.c
    statistics/tally.c statistics/tree.c
    attitude.c discrepancy.c converge/converge.c converge/course.c converge/csv.c converge/findings.c
    converge/reference.c converge/text.c
    inquiry.c linearize/compare.c linearize/csv.c linearize/differentiate.c linearize/growth.c
    linearize/linearize.c linearize/nominal.c linearize/slope.c linearize/text.c
    pilot/estimate.c pilot/pilot.c pilot/sample.c pilot/survey.c pilot/trial.c
    columns.c study_json.c
  USES tt_bench tt_output tt_study)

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
target_sources(tt_ensemble PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/philox.c)
