# A body spun about its middle axis flips over, however small the wobble it starts with.
#
#   teetotum run examples/tennis_racket.yaml -o -
#
# t is when it is half way over. A wobble ten times smaller buys only ln(10) / rate more, where
# rate = omega_y_0 sqrt((Izz - Iyy) (Iyy - Ixx) / (Ixx Izz)): here 1.3 s.
model: rigid_body
tolerance: 1e-7
duration: 10
values:
  Ixx: 2
  Iyy: 3
  Izz: 4
  omega_y_0: 5
  omega_x_0: {from: 1e-4, to: 1, count: 9, spacing: log}
stop: omega_y < 0
