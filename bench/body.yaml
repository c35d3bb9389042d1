# Heavy bodies with three different inertias, spun about the largest too fast to be chaotic.
model: rigid_body
method: split8
step: 0.1
duration: 100
values:
  Ixx: 0.6
  Iyy: 0.8
  Izz: 1
  m: 1
  g: 9.81
  cg_z: 0.2
  theta_0: {uniform: [0.6, 1.2]}
  omega_x_0: {uniform: [-0.2, 0.2]}
  omega_y_0: {uniform: [0, 0.5]}
  omega_z_0: {uniform: [4, 8]}
samples: 1e4
seed: 1
