# A controller holds a pendulum upright with a limited torque. It reads the angle and the rate only
# once in each period, and holds its command in between. The map shows which gains and periods work.
#
#   teetotum run examples/sampled_controller.yaml -o controller.nc
#   teetotum plot controller.nc --outputs stopped_by,t
model:
  name: inverted pendulum
  coordinates: [angle]
  parameters: {gain: 20, damping: 4, period: 0.1, most_torque: 8}
  states:
    torque: {start: 0}
  lagrangian: angle'^2/2 - 9.81*cos(angle)
  forces: {angle: torque}
  start: {angle: 0.1}
  units: {angle: rad, period: s}
  events:
    control:
      every: period
      set:
        torque: max(-most_torque, min(-gain*angle - damping*angle', most_torque))
    upright: {when: t > 2 and angle^2 + angle'^2 < 1e-6, stop: true}
    fallen: {when: abs(angle) > 90 deg, stop: true}
values:
  gain: {from: 5, to: 80, count: 250}
  period: {from: 0.02, to: 0.5, count: 250}
duration: 30
method: gauss4
step: 0.05
