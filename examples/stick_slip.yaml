# A block on a moving belt is held by a spring. It rides on the belt until the spring overcomes the
# static friction, and then slips back against the smaller sliding friction.
#
#   teetotum run examples/stick_slip.yaml -o belt.nc
#   teetotum plot belt.nc
model:
  name: block on a belt
  coordinates: [x]
  parameters: {belt: 0.2, static: 1, sliding: 0.5}
  states:
    slip: {start: 0}    # the sign of the block's speed over the belt, or 0 while it sticks
  lagrangian: x'^2/2 - x^2/2
  forces:
    x: if(slip, -sliding*slip, x)    # while it sticks, friction balances the spring
  start: {x_dot: 0.2}
  events:
    breaks: {when: slip == 0 and abs(x) > static, set: {slip: -sign(x)}}
    matches:
      when: slip != 0 and slip*(x' - belt) < 0
      set:
        slip: if(abs(x) > static, -slip, 0)
        x_dot: belt
duration: 40
save: {every: 0.02}
