# Kepler's problem, with the model written in place: 100 orbits at each of five eccentricities.
#
#   teetotum run examples/kepler.yaml -o -
#
# Each orbit starts at the end of its minor axis, with a semi-major axis of 1 and so a period of 2 pi.
# Look for x = 1 and y = 0 at the end, r between 1 - e and 1 + e, and an angular momentum of
# sqrt(1 - e^2) that holds to rounding. Each starts at speed 1, which makes e equal to x_dot_0.
model:
  name: Kepler's problem
  coordinates: [x, y]
  parameters: {mu: 1}
  define:
    r: sqrt(x^2 + y^2)
  lagrangian: (x'^2 + y'^2)/2 + mu/r
  observe:
    r: r
    angular_momentum: x*y' - y*x'
  start: {x: 1, y': 1}
  require: [mu > 0]
method: gauss8
step: 2*pi/500
duration: 100 * 2*pi
table: kepler.csv
record: [min(r), max(r), std(angular_momentum)]
