teetotum_part(statistics
  SOURCES accumulator.c errors.c histogram.c inference.c moments.c sensitivity.c tree.c
  USES tt_output)
