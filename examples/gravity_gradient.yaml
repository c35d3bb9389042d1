# How hard a kick can a satellite take, if only the gradient of gravity keeps its boom upright?
#
#   teetotum run examples/gravity_gradient.yaml -o -
#
# The world is the orbit's frame: z is up, x is forwards, and it turns about y once an orbit. The boom
# swings as far as asin(omega_y_0 / w), where w = n sqrt(3 (Ixx - Izz) / Iyy) = 0.1 deg/s. A harder
# kick tumbles it, and that member is `stopped`.
model:
  name: satellite
  body: {motion: pivot, inertia: [Ixx, Iyy, Izz]}
  parameters: {Ixx: 100, Iyy: 105, Izz: 10, n: 0.0011}
  frame: {rotation: [0, n, 0]}
  define:
    up: world(0, 0, 1)
    boom: body(0, 0, 1)
  potential: 3/2*n^2*dot(up, inertia(up))
  observe:
    swing: atan2(dot(boom, world(1, 0, 0)), dot(boom, up))
  units: {Ixx: kg m^2, Iyy: kg m^2, Izz: kg m^2, n: rad/s, swing: rad, energy: J}
method: split4
step: 20
duration: 6000
values:
  omega_y_0: {from: 0.005 deg, to: 0.155 deg, count: 16}
record: [max(swing)]
stop: abs(swing) > 90 deg
