# How long until an arm of a double pendulum, let go from rest, first swings over the top?
#
#   teetotum run examples/flip_map.yaml -o flips.nc
#
# Plot t over a_0 and b_0. Members that flipped are `stopped`, and t is when. The rest are `ok`: among
# them is all of the central region, 2 cos(a_0) + cos(b_0) > 1, which lacks the energy. Round it the
# map is a fractal; raise the counts to see more.
model: models/double_pendulum.yaml
method: gauss4
step: 0.01
duration: 10
values:
  a_0: {from: -3, to: 3, count: 101}
  b_0: {from: -3, to: 3, count: 101}
stop: abs(a) > pi or abs(b) > pi
