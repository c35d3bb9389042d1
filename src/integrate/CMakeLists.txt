teetotum_part(integrate SOURCES group.c job.c options.c USES tt_output)
