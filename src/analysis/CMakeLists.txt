teetotum_part(analysis
  SOURCES attitude.c columns.c discrepancy.c inquiry.c
          converge/converge.c converge/course.c converge/csv.c converge/findings.c
          converge/reference.c converge/text.c
          linearize/compare.c linearize/csv.c linearize/differentiate.c linearize/growth.c
          linearize/linearize.c linearize/nominal.c linearize/slope.c linearize/text.c
          pilot/estimate.c pilot/pilot.c pilot/sample.c pilot/survey.c pilot/trial.c
  USES tt_integrate)
