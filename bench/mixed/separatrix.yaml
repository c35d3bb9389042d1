# Pendulums pushed from the bottom at 1 to 3 rad/s. Above 2 they go over the top, and near 2 they
# linger there and magnify any error.
model:
  coordinates: [x]
  lagrangian: x_dot^2/2 + cos(x)
tolerance: 1e-6
duration: 40
values:
  x_dot_0: {uniform: [1, 3]}
samples: 2048
