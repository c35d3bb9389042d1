# Where does a rocket come down, under two parachutes, and how often is that off the range?
#
#   teetotum run examples/range_safety.yaml -o range.nc
#   teetotum plot range.nc
#
# The rail leans into the usual wind, which is from the west.
model: rocket
values:
  rail_azimuth: {normal: [270 deg, 2 deg]}
  rail_elevation: {normal: [84 deg, 0.5 deg]}
  wind_x: {normal: [3, 1.5]}
  wind_y: {normal: [0, 1.5]}
  gust_sd: 1
  thrust_scale: {normal: [1, 0.02]}
  drag_scale: {normal: [1, 0.05]}
  misalign_x: {normal: [0, 0.05 deg]}
  misalign_y: {normal: [0, 0.05 deg]}
  drogue_lag: {uniform: [0.5, 2]}
samples: 500
tolerance: {x: 1, y: 1}
duration: 600
check:
  on_range: landing_count > 0 and hypot(x, y) < 700
  off_the_rail: rail_airspeed > 25
ellipse: [x, y]
