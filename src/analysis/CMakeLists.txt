teetotum_part(analysis
  SOURCES analysis.c attitude.c cause.c columns.c discrepancy.c
          converge/converge.c converge/csv.c converge/errors.c converge/member_run.c
          converge/reference.c converge/text.c
          linearize/compare.c linearize/csv.c linearize/differentiate.c linearize/growth.c
          linearize/linearize.c linearize/nominal.c linearize/derivative.c linearize/text.c
          pilot/adaptive.c pilot/equal_steps.c pilot/estimate.c pilot/pilot.c pilot/pilot_run.c
          pilot/refinement.c pilot/subset.c pilot/trials.c
          verify/levels.c verify/measuring.c verify/pair.c verify/refining.c verify/verdict.c
          verify/verifier.c
  USES tt_integrate tt_statistics)
