# Where the Hénon-Heiles system is chaotic, over the section x = 0 at the energy 1/8. Starts that
# have too much energy for any x_dot_0 are invalid, so the run's exit status is 3.
#
#   teetotum run examples/henon_heiles_chaos.yaml -o chaos.nc
#   teetotum plot chaos.nc --colour megno
model:
  name: Hénon-Heiles
  coordinates: [x, y]
  lagrangian: (x'^2 + y'^2)/2 - (x^2 + y^2)/2 - x^2*y + y^3/3
values:
  E: 1/8
  y_0: {from: -0.45, to: 0.69, count: 300}
  y_dot_0: {from: -0.51, to: 0.51, count: 240}
  x_dot_0: sqrt(2*E - y_dot_0^2 - y_0^2 + 2/3*y_0^3)
lyapunov: 1
duration: 1000
method: split6
step: 0.25
