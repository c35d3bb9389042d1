# Where does a sounding rocket come down, given the wind and a motor that is slightly askew?
#
#   teetotum run examples/sounding_rocket.yaml -o landings.nc
#
# Plot x against y. The rocket is launched 10 degrees towards x, and every member is `stopped` at the
# ground. Its fins turn it into the wind while the motor burns, so it lands upwind: the more wind_y,
# the less y.
model: flight
method: lie4
step: 0.025
duration: 60
values:
  pitch_0: 10 deg
  wind_x: {normal: [0, 2]}
  wind_y: {normal: [0, 2]}
  misalign_x: {normal: [0, 0.01 deg]}
  misalign_y: {normal: [0, 0.01 deg]}
samples: 500
record: [max(z)]
stop: z < 0 # not <=, which is true on the pad
