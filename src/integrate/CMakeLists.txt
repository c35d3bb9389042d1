teetotum_part(integrate SOURCES executor.c integrate.c integrator.c job.c options.c USES tt_output)
