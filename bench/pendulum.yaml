# Double pendulums let go from rest, too low to be chaotic.
model: ../examples/models/double_pendulum.yaml
method: gauss8
step: 0.2
duration: 100
values:
  g: 1
  a_0: {uniform: [0.1, 0.6]}
  b_0: {uniform: [0.1, 0.6]}
samples: 1e4
seed: 1
