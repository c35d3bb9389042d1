teetotum_part(codegen SOURCES emit.c lift.c lower.c USES tt_expression)
