# Hénon-Heiles orbits on the energy shell 1/8, where about half are chaotic.
model:
  coordinates: [x, y]
  lagrangian: (x'^2 + y'^2)/2 - (x^2 + y^2)/2 - x^2*y + y^3/3
method: split8
step: 0.5
duration: 1000
values:
  y_0: {uniform: [-0.3, 0.4]}
  y_dot_0: {uniform: [-0.25, 0.25]}
  x_dot_0: sqrt(1/4 - y_dot_0^2 - y_0^2 + 2/3*y_0^3)
samples: 1e4
seed: 1
lyapunov: 1
