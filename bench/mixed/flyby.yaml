# Fast passes of a point mass, at speeds of 100 to 600 and impact parameters of about 0.001 to 0.014.
# The encounter takes about a thousandth of the run or less, so two runs can both step over it.
model:
  coordinates: [x, y]
  lagrangian: (x_dot^2 + y_dot^2)/2 + 1/sqrt(x^2 + y^2)
tolerance: 1e-6
duration: 0.1
values:
  x_0: 0.02
  y_0: {uniform: [-0.01, -0.0003]}
  x_dot_0: {uniform: [-600, -100]}
  y_dot_0: -20
samples: 2048
