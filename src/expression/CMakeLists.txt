teetotum_part(expression
  SOURCES algebra.c constant.c derive.c graph.c operation.c parse.c rewrite.c scope.c vector.c
  USES tt_support)
