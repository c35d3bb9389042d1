# The members of workload W (../w.yaml), with the method and the step left to the pilot.
model: top
tolerance: 1e-6
duration: 14
values:
  I1: 0.8
  I3: 1
  m: 1
  g: 9.81
  l: 0.2
  theta_0: {uniform: [0.6, 1.2]}
  psi_dot_0: {uniform: [4, 8]}
  phi_dot_0: {uniform: [0, 0.5]}
  theta_dot_0: {uniform: [-0.2, 0.2]}
samples: 2048
seed: 1
