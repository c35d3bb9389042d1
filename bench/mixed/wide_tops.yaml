# Tops at tilts of 20 to 80 degrees, which precess either way. Some pass close to a pole.
model: top
tolerance: 1e-6
duration: 14
values:
  theta_0: {uniform: [20 deg, 80 deg]}
  psi_dot_0: {normal: [5, 0.5]}
  phi_dot_0: {normal: [0.5, 0.5]}
samples: 2048
