foreach(name orders reference structure)
  teetotum_test(${name} USES tt_running SOURCES bodies.c)
endforeach()
