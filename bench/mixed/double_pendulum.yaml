# Double pendulums let go from rest, with each angle from 0.1 to 2 rad. The higher ones are chaotic.
model: ../../examples/models/double_pendulum.yaml
tolerance: 1e-6
duration: 100
values:
  g: 1
  a_0: {uniform: [0.1, 2]}
  b_0: {uniform: [0.1, 2]}
samples: 2048
