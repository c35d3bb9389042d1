teetotum_part(codegen SOURCES emit.c lift.c lower.c program.c USES tt_expression)
