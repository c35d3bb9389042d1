# Hénon-Heiles orbits below the energy 1/12, where nearly all are regular.
model:
  coordinates: [x, y]
  lagrangian: (x'^2 + y'^2)/2 - (x^2 + y^2)/2 - x^2*y + y^3/3
method: split8
step: 0.5
duration: 1000
values:
  x_dot_0: {uniform: [0.25, 0.35]}
  y_0: {uniform: [-0.15, 0.15]}
  y_dot_0: {uniform: [-0.1, 0.1]}
samples: 1e4
seed: 1
