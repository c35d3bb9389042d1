teetotum_part(codegen SOURCES emit.c lift.c lower.c program.c program_text.c USES tt_expression)
