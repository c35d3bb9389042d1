# A rider on the rim of a merry-go-round slides a puck straight at the centre. Where does it fall off?
#
#   teetotum run examples/merry_go_round.yaml -o -
#   teetotum replay examples/merry_go_round.yaml --member 3 --every 0.05
#
# The model has no loads: the Coriolis and centrifugal forces come from `frame`. Seen from the ground
# the puck goes straight, at (vx_0, W R), and is back at the rim after 2 R |vx_0| / (vx_0^2 + (W R)^2).
# Seen by the rider it always veers to the right, and misses the centre.
model:
  name: puck
  body: {motion: free, mass: 1, inertia: [1, 1, 2]}
  parameters: {W: 10 rpm, R: 3}
  frame: {rotation: [0, 0, W]}
  observe: {r: norm(position)}
  start: {x: 3}
  units: {W: rad/s, R: m, r: m}
method: lie4
step: 0.01
duration: 2
values:
  vx_0: {from: -1, to: -10, count: 10}
record: [min(r)]
stop: r > R
