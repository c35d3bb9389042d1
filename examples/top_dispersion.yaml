# Ten thousand throws of one design of top, with scatter in its making and in the throw.
#
#   teetotum run examples/top_dispersion.yaml -o dispersion.nc
#   teetotum replay dispersion.nc --member 4711 --every 0.5
model: top
method: midpoint
step: 0.01
duration: 14
values:
  I1: 0.8
  I3: 1
  g: 9.81
  l: 0.2
  m: {uniform: [0.95, 1.05]}
  theta_0: {normal: [40 deg, 2 deg]}
  psi_dot_0: {normal: [50 rpm, 1 rpm]}
samples: 1e4
seed: 1
record: [min(theta), max(theta), mean(phi_dot)]
save: {every: 0.1, members: 16}
