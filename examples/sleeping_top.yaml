# How fast must an upright top spin to stay asleep?
#
#   teetotum run examples/sleeping_top.yaml -o sleep.nc
#
# Plot theta_max over l and psi_dot_0. Where s = (I3 psi_dot_0)^2 / (4 I1 m g l) is above 1, a tilt
# grows only by 1 / sqrt(1 - 1/s). Below, the top falls until cos(theta) = 2 s - 1, and comes back.
# The split methods work on quaternions, so the pole that the top sits on does them no harm.
model: top
method: split4
step: 0.1
duration: 50
values:
  l: {from: 0.5, to: 2, count: 48}
  psi_dot_0: {from: 0.5, to: 5, count: 48}
  theta_0: 0.1 deg
record: [max(theta)]
