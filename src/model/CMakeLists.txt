teetotum_part(model SOURCES model.c top.c USES tt_host)
