# Close passes in the restricted three-body problem, in the turning frame. Members leave the x axis
# at right angles, from 0.6 to 0.8 and at speeds of 0.4 to 0.7. A few graze the smaller mass.
model:
  coordinates: [x, y]
  parameters: {mu: 0.001}
  lagrangian: ((x_dot - y)^2 + (y_dot + x)^2)/2 + (1 - mu)/sqrt((x + mu)^2 + y^2)
    + mu/sqrt((x - 1 + mu)^2 + y^2)
tolerance: 1e-6
duration: 6
values:
  x_0: {uniform: [0.6, 0.8]}
  y_dot_0: {uniform: [0.4, 0.7]}
samples: 2048
seed: 2
