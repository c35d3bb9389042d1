name: oscillator
coordinates: [x]
parameters: {m: 1, k: 1, c: 0}
lagrangian: m*x_dot^2/2 - k*x^2/2
forces: {x: -c*x_dot}
start: {x: 1}
require: [m > 0]
units: {m: kg, k: N/m, c: N s/m, x: m, energy: J}
meanings:
  m: mass
  k: stiffness
  c: "damping: the force is -c x_dot"
  x_0: displacement at the start
  x_dot_0: velocity at the start
  x: displacement
  x_dot: velocity
built_in:
  meaning: a mass on a spring, with linear damping
  conventions: x is measured from where the spring is at rest
  ranges: true
  remedy: shorten the step, to well below the period and m/c
  without: [split4, split6, split8, adams]
  methods:
    midpoint: {cost: 2}
    trapezoid: {cost: 1.5}
    gauss4: {cost: 6}
    gauss6: {cost: 11}
    gauss8: {cost: 18}
    rk8: {cost: 28}
    rk4: {cost: 3}
