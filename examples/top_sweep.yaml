# How far does a top dip after it is let go? A 256 x 256 sweep over its tilt and spin.
#
#   teetotum run examples/top_sweep.yaml -o sweep.nc
model: top
method: midpoint
step: 0.01
duration: 14
values:
  theta_0: {from: 10 deg, to: 80 deg, count: 256}
  psi_dot_0: {from: 3, to: 10, count: 256}
record: [max(theta), mean(phi_dot)]
