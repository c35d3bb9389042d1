# Workload W: heavy tops that nutate and precess, well clear of the poles.
model: top
method: midpoint
step: 0.01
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
samples: 1e5
seed: 1
