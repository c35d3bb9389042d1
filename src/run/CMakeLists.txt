teetotum_part(run
  SOURCES assignment.c bench.c coordinator.c destination.c forecast.c ledger.c merge.c publish.c
          replay.c run.c stint.c study_json.c team.c tracer.c worker.c
  USES tt_analysis tt_bench tt_resident tt_statistics)
add_subdirectory(resident)
