# Double pendulums let go from rest near the top, with each angle from 2.5 to 3 rad. They are
# chaotic, so whatever is spent on meeting the tolerance is wasted.
model: ../../examples/models/double_pendulum.yaml
tolerance: 1e-6
duration: 200
values:
  g: 1
  a_0: {uniform: [2.5, 3]}
  b_0: {uniform: [2.5, 3]}
samples: 2048
