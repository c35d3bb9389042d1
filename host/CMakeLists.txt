teetotum_part(host SOURCES stub.c USES tt_support)
