# Above the energy 1/6, a particle in the Hénon-Heiles potential leaves by one of three exits. Which
# one it takes from the centre is a fractal function of its velocity.
#
#   teetotum run examples/escape_basins.yaml -o basins.nc
#   teetotum plot basins.nc --outputs stopped_by,t
model:
  name: Hénon-Heiles
  coordinates: [x, y]
  define: {outside: x^2 + y^2 > 4}
  lagrangian: (x'^2 + y'^2)/2 - (x^2 + y^2)/2 - x^2*y + y^3/3
  events:
    top: {when: outside and y > 0, stop: true}
    left: {when: outside and x < 0, stop: true}
    right: {when: outside and x > 0, stop: true}
values:
  x_dot_0: {from: -0.9, to: 0.9, count: 340}
  y_dot_0: {from: -0.9, to: 0.9, count: 340}
duration: 100
method: gauss4
step: 0.1
