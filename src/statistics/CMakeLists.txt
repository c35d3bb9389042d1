teetotum_part(statistics
  SOURCES accumulator.c binomial.c checks.c ellipse.c errors.c histogram.c inference.c moments.c
          plane.c sensitivity.c set.c tree.c
  USES tt_output)
