# Pendulums let go at 1 rad, with frequencies from 0.1 to 100 rad/s, even in the logarithm. The
# slowest hardly move, and the fastest swing 30 times.
model:
  coordinates: [x]
  parameters: {log_frequency: 0}
  lagrangian: x_dot^2/2 + exp(2*log_frequency)*cos(x)
tolerance: 1e-6
duration: 2
values:
  x_0: 1
  log_frequency: {uniform: [log(0.1), log(100)]}
samples: 2048
