# A ball is dropped from 1 m, and keeps the share e of its speed at each bounce. Its bounces would
# pile up at t = 4.0637 s, so once they are slow enough a second event lays it to rest.
#
#   teetotum run examples/bouncing_ball.yaml -o ball.nc
#   teetotum plot ball.nc
model:
  name: bouncing ball
  coordinates: [z]
  parameters: {g: 9.81, e: 0.8}
  states:
    flying: {start: 1}
  lagrangian: z'^2/2 - flying*g*z
  start: {z: 1}
  units: {z: m}
  events:
    bounce: {when: flying and z < 0, set: {z_dot: -e*z_dot}, keep: [z_dot]}
    rest: {when: bounce_count > 0 and bounce_z_dot > -1e-3, set: {flying: 0, z: 0, z_dot: 0}}
duration: 5
save: {every: 0.005}
