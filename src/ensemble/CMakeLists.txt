teetotum_part(ensemble
  SOURCES bench.c group.c job.c options.c replay.c run.c statistics.c trajectories.c
  USES tt_bench tt_output tt_study)
