# A damped pendulum swings over three magnets. Which one catches it depends on where it is let go.
#
#   teetotum run examples/magnetic_basins.yaml -o magnets.nc
#   teetotum plot magnets.nc --colour magnet
model:
  name: magnetic pendulum
  coordinates: [x, y]
  parameters: {k: 0.2, c: 0.15, h: 0.25}
  define:
    r1: sqrt((x - 1)^2 + y^2 + h^2)
    r2: sqrt((x + 1/2)^2 + (y - sqrt(3)/2)^2 + h^2)
    r3: sqrt((x + 1/2)^2 + (y + sqrt(3)/2)^2 + h^2)
  lagrangian: (x'^2 + y'^2)/2 - k/2*(x^2 + y^2) + 1/r1 + 1/r2 + 1/r3
  forces: {x: -c*x', y: -c*y'}
  observe:
    magnet: if(r1 < r2 and r1 < r3, 1, if(r2 < r3, 2, 3))
values:
  x_0: {from: -2, to: 2, count: 500}
  y_0: {from: -2, to: 2, count: 500}
stop: energy < -3.6    # too little to leave the nearest magnet
duration: 100
method: gauss6
step: 0.05
