teetotum_part(model
  SOURCES describe.c model.c top.c expression/constant.c expression/operation.c expression/parse.c
  USES tt_host)
teetotum_kernel(tt_model top_midpoint kernels/top/midpoint.h)
