# From expressions to kernel source. It holds no kernel, so that it can be run to make them.
teetotum_part(compiler
  SOURCES expression/constant.c expression/operation.c expression/parse.c
          lagrangian/methods.c
  USES tt_support)

teetotum_part(model SOURCES describe.c model.c top.c USES tt_compiler tt_host)
teetotum_kernel(tt_model top_midpoint kernels/top/midpoint.h)
