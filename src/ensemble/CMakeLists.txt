teetotum_part(ensemble
  SOURCES bench.c group.c job.c options.c replay.c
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
