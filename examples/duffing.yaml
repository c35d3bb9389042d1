# A mass in a double well, driven at the frequency w and seen once in each period of the drive.
#
#   teetotum run examples/duffing.yaml -o duffing.nc
#   teetotum plot duffing.nc --x w --y x
model:
  name: Duffing
  coordinates: [x]
  parameters: {c: 0.3, f: 0.3, w: 1.2}
  lagrangian: x'^2/2 + x^2/2 - x^4/4
  forces: {x: f*cos(w*t) - c*x'}
values:
  w: {from: 0.9, to: 1.35, count: 1000}
  x_0: [-1, 1]
events:
  strobe: {every: 2*pi/w, save: 100}
duration: 400*2*pi/w
discard: 300*2*pi/w
method: gauss4
step: 2*pi/w/100
