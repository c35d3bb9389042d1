teetotum_part(expression
  SOURCES algebra.c bounds.c constant.c curves.c derive.c functions.c graph.c indices.c linear.c
          operation.c parse.c partials.c rewrite.c scope.c unit.c vector.c
  USES tt_support)
