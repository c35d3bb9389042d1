# Hénon-Heiles orbits below the energy 1/12, where nearly all are regular. Each crosses the section
# a little over 500 times.
model:
  coordinates: [x, y]
  lagrangian: (x'^2 + y'^2)/2 - (x^2 + y^2)/2 - x^2*y + y^3/3
events:
  section: {when: x >= 0, save: 500, keep: [y, y_dot]}
method: split8
step: 0.45
duration: 3300
values:
  x_dot_0: {uniform: [0.25, 0.35]}
  y_0: {uniform: [-0.15, 0.15]}
  y_dot_0: {uniform: [-0.1, 0.1]}
samples: 1e3
seed: 1
