# Oscillators that sweep a curve. bench/driver/curves.py writes its file.
model:
  coordinates: [x]
  curves:
    f: {file: curve.csv, interpolation: linear}
  lagrangian: x_dot^2/2 - (x - 0.5)^2/2
  forces: {x: 1e-3*f(x)}
method: leapfrog
step: 0.01
duration: 100
samples: 1024
values:
  x_0: {uniform: [0.15, 0.85]}
  x_dot_0: {uniform: [-0.35, 0.35]}
