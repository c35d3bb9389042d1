# Kepler orbits of eccentricity 0.5 and periods near 2 pi, for about a hundred turns.
model:
  coordinates: [x, y]
  lagrangian: (x'^2 + y'^2)/2 + 1/sqrt(x^2 + y^2)
method: split8
step: 0.1
duration: 627
values:
  x_0: 0.5
  y_dot_0: {uniform: [1.725, 1.735]}
samples: 1e4
seed: 1
