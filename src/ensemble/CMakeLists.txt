teetotum_part(ensemble
  SOURCES bench.c group.c job.c options.c replay.c run.c statistics.c trajectories.c
    discrepancy.c converge/converge.c converge/course.c converge/csv.c converge/findings.c
    converge/reference.c converge/text.c
  USES tt_bench tt_output tt_study)
