# From expressions to kernel source. It holds no kernel, so that it can be run to make them.
teetotum_part(compiler
  SOURCES expression/algebra.c expression/constant.c expression/derive.c expression/emit.c
          expression/graph.c expression/lower.c expression/operation.c expression/parse.c
          expression/lift.c expression/rewrite.c expression/scope.c expression/vector.c
          body/quaternion.c body/source.c body/start.c body/switches.c body/system.c
          body/methods.c
          formula/assemble.c formula/formula.c formula/margin.c
          lagrangian/check.c lagrangian/equations.c lagrangian/description.c lagrangian/methods.c
          lagrangian/source.c lagrangian/system.c
  USES tt_support)

teetotum_part(model SOURCES describe.c model.c oscillator.c top.c USES tt_compiler tt_host)
teetotum_kernel(tt_model top_midpoint kernels/top/midpoint.h)
foreach(method split2 split4 split6 split8)
  teetotum_kernel(tt_model top_${method} kernels/top/${method}.h VECTORS)
endforeach()
teetotum_lagrangian(tt_model top kernels/lagrangian trapezoid gauss4 gauss6 gauss8 rk4)
teetotum_lagrangian(tt_model oscillator kernels/lagrangian midpoint trapezoid gauss4 gauss6 gauss8 rk4)
