foreach(name free orders reference structure switches)
  teetotum_test(${name} USES tt_running SOURCES bodies.c)
endforeach()
teetotum_test(weight USES tt_compiler tt_yaml)
