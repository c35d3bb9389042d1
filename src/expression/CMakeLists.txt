teetotum_part(expression
  SOURCES algebra.c bounds.c constant.c derive.c graph.c linear.c operation.c parse.c rewrite.c
          scope.c vector.c
  USES tt_support)
