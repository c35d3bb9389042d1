# Where Mathieu's equation, x'' + (a - 2 q cos 2t) x = 0, is stable. Over one period, dx_dx_0 is
# half the trace of the monodromy matrix, since the forcing is even in time. Beyond ±1, x grows.
#
#   teetotum run examples/mathieu.yaml -o mathieu.nc
#   teetotum plot mathieu.nc --x q --y a --colour dx_dx_0=-1:1
model:
  name: Mathieu
  coordinates: [x]
  parameters: {a: 1, q: 1}
  lagrangian: x'^2/2 - (a - 2*q*cos(2*t))*x^2/2
values:
  q: {from: 0, to: 10, count: 600}
  a: {from: -10, to: 20, count: 600}
derivatives: {of: [x, x_dot], by: [x_0, x_dot_0]}
duration: pi
method: gauss6
step: pi/40
