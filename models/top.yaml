# A heavy symmetric top on a fixed pivot, in z-x-z Euler angles. Its hand-written kernels expect the
# parameters and the observables in this order; see kernels/methods/top/layout.h.
name: top
coordinates: [phi, theta, psi]
parameters: {I1: 2, I3: 1, m: 1, g: 1, l: 2}
lagrangian: I1/2*(theta_dot^2 + (phi_dot*sin(theta))^2) + I3/2*(psi_dot + phi_dot*cos(theta))^2
  - m*g*l*cos(theta)
observe:
  p_phi: I1*phi_dot*sin(theta)^2 + I3*(psi_dot + phi_dot*cos(theta))*cos(theta)
  p_psi: I3*(psi_dot + phi_dot*cos(theta))
start: {theta: 42 deg, psi_dot: 5}
require: [I1 > 0, I3 > 0, m >= 0]
units: {I1: kg m^2, I3: kg m^2, m: kg, g: m/s^2, l: m, phi: rad, theta: rad, psi: rad,
        energy: J, p_phi: kg m^2/s, p_psi: kg m^2/s}
meanings:
  I1: moment of inertia across the axis, about the pivot
  I3: moment of inertia about the axis
  m: mass
  g: acceleration of gravity
  l: distance from pivot to centre of mass
  phi_0: precession angle at the start
  theta_0: tilt at the start
  psi_0: spin angle at the start
  phi_dot_0: precession rate at the start
  theta_dot_0: nutation rate at the start
  psi_dot_0: spin rate at the start
  phi: precession angle
  theta: tilt from the upward vertical
  psi: spin angle
  phi_dot: precession rate
  theta_dot: nutation rate
  psi_dot: spin rate
  p_phi: angular momentum about the vertical
  p_psi: angular momentum about the top's axis
built_in:
  meaning: a heavy symmetric top on a fixed pivot
  conventions: phi, theta and psi are z-x-z Euler angles in radians, with z up; phi and psi are
    continuous, not wrapped; exactly at a pole, phi holds and psi takes the spin
  euler_angles: true
  ranges: true
  remedy: shorten the step, or use a split method, which can cross a pole
  without: [adams]
  methods:
    midpoint: {block: loop, kernel: kernels/methods/top/midpoint.h, cost: 3.8}
    trapezoid: {cost: 35}
    gauss4: {cost: 150}
    gauss6: {cost: 240}
    gauss8: {cost: 330}
    rk8: {cost: 110}
    rk4: {cost: 20}
    split2: {block: large_vector, kernel: kernels/methods/top/split2.h, cost: 4, order: 2,
             meaning: "order 2; splitting on a quaternion, valid at the poles; 1 stage",
             remedy: shorten the step}
    split4: {block: large_vector, kernel: kernels/methods/top/split4.h, cost: 9.7, order: 4,
             meaning: "order 4; splitting on a quaternion, valid at the poles; 4 stages",
             remedy: shorten the step}
    split6: {block: large_vector, kernel: kernels/methods/top/split6.h, cost: 17, order: 6,
             meaning: "order 6; splitting on a quaternion, valid at the poles; 7 stages",
             remedy: shorten the step}
    split8: {block: large_vector, kernel: kernels/methods/top/split8.h, cost: 31, order: 8,
             meaning: "order 8; splitting on a quaternion, valid at the poles; 14 stages",
             remedy: shorten the step}
