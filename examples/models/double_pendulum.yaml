# Two equal masses on two light rods of unit length. Both angles are from the downward vertical.
coordinates: [a, b]
parameters: {g: 9.81}
define:
  T: a_dot^2 + b_dot^2/2 + a_dot*b_dot*cos(a - b)
  V: -2*g*cos(a) - g*cos(b)
lagrangian: T - V
units: {a: rad, b: rad, g: m/s^2}
