# A heavy symmetric top on a fixed pivot, in z-x-z Euler angles: the built-in `top`, typed in.
coordinates: [phi, theta, psi]
parameters: {I1: 2, I3: 1, m: 1, g: 1, l: 2}
define:
  spin: psi_dot + phi_dot*cos(theta)
  T: I1/2*(theta_dot^2 + (phi_dot*sin(theta))^2) + I3/2*spin^2
  V: m*g*l*cos(theta)
lagrangian: T - V
observe:
  p_phi: I1*phi_dot*sin(theta)^2 + I3*spin*cos(theta)
  p_psi: I3*spin
start: {theta: 42 deg, psi_dot: 5}
units:
  {phi: rad, theta: rad, psi: rad, I1: kg m^2, I3: kg m^2, m: kg, g: m/s^2, l: m,
   energy: J, p_phi: kg m^2/s, p_psi: kg m^2/s}
require: [I1 > 0, I3 > 0, m >= 0]
