# From expressions to kernel source. It holds no kernel, so that it can be run to make them.
teetotum_part(compiler
  SOURCES body/quaternion.c body/source.c body/start.c body/switches.c body/system.c
          body/methods.c
          formula/assemble.c formula/formula.c formula/margin.c
          lagrangian/check.c lagrangian/equations.c lagrangian/description.c lagrangian/methods.c
          lagrangian/source.c lagrangian/system.c
  USES tt_codegen)

teetotum_part(model SOURCES describe.c model.c oscillator.c top.c USES tt_compiler tt_host)
teetotum_kernel(tt_model top_midpoint kernels/methods/top/midpoint.h)
foreach(method split2 split4 split6 split8)
  teetotum_kernel(tt_model top_${method} kernels/methods/top/${method}.h VECTORS)
endforeach()
teetotum_lagrangian(tt_model top kernels/methods/lagrangian trapezoid gauss4 gauss6 gauss8 rk4)
teetotum_lagrangian(tt_model oscillator kernels/methods/lagrangian midpoint trapezoid gauss4 gauss6 gauss8 rk4)
