# A heavy top with three unequal moments, let go at a tilt with a spin about its own z axis.
#
#   teetotum run examples/heavy_top_chaos.yaml -o top.nc
#   teetotum plot top.nc --colour lyapunov_1
model: rigid_body
values:
  Ixx: 2
  Iyy: 3
  Izz: 1.5
  cg_z: 0.1
  theta_0: {from: 1 deg, to: 179 deg, count: 180}
  omega_z_0: {from: 0, to: 2, count: 120}
  psi_0: 45 deg
lyapunov: 1
duration: 300
method: split4
step: 0.2
