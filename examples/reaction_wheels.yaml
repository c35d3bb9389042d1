# A tumbling satellite turns to its target with three reaction wheels. Its controller reads the attitude
# and the rates once a period, and holds a limited motor torque in between. How long does it take to
# settle, and how fast must the wheels be able to spin?
#
#   teetotum run examples/reaction_wheels.yaml -o wheels.nc
#   teetotum plot wheels.nc --outputs t,top_speed
#
# No torque comes from outside, so `momentum` keeps its start value, and ends up all in the wheels.
model:
  name: satellite
  # The moments leave out each wheel's own about its axle, which is `wheel`.
  body: {motion: pivot, inertia: [Ixx, Iyy, Izz]}
  parameters: {Ixx: 10, Iyy: 12, Izz: 8, wheel: 0.02, most_torque: 0.1, gain: 0.4, damping: 2.5, period: 0.5}
  states:
    # Each wheel's angular momentum, which starts at rest on the body; and its motor's torque.
    hx: {start: wheel*omega_x_0, rate: ux}
    hy: {start: wheel*omega_y_0, rate: uy}
    hz: {start: wheel*omega_z_0, rate: uz}
    ux: {start: 0}
    uy: {start: 0}
    uz: {start: 0}
  define:
    stored: body(hx, hy, hz)
    # The sign takes the shorter way round.
    demand: 2*gain*if(qw < 0, -1, 1)*body(qx, qy, qz) + damping*omega
    torque: demand/max(1, norm(demand)/most_torque)
  loads:
    - torque: -body(ux, uy, uz) - cross(omega, stored)
  events:
    control:
      every: period
      set:
        ux: dot(torque, body(1, 0, 0))
        uy: dot(torque, body(0, 1, 0))
        uz: dot(torque, body(0, 0, 1))
  observe:
    pointing: 2*atan2(hypot(qx, qy, qz), abs(qw))
    momentum: norm(inertia(omega) + stored)
    speed: max(abs(hx/wheel - omega_x), max(abs(hy/wheel - omega_y), abs(hz/wheel - omega_z)))
  units: {pointing: rad, momentum: N m s, speed: rad/s, hx: N m s, hy: N m s, hz: N m s, ux: N m, uy: N m, uz: N m}
values:
  attitude_0: uniform
  omega_x_0: {normal: [0, 2 deg]}
  omega_y_0: {normal: [0, 2 deg]}
  omega_z_0: {normal: [0, 2 deg]}
samples: 1000
record: {top_speed: max(speed)}
stop: pointing < 0.1 deg and norm(omega) < 0.01 deg
method: rk8
step: 0.5
duration: 300
