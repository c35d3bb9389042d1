# A pendulum with viscous damping and a periodic torque, in units that make its own frequency 1.
coordinates: [theta]
parameters: {damping: 0.5, drive: 0.9, frequency: 2/3}
lagrangian: theta'^2/2 + cos(theta)
forces:
  theta: drive*cos(frequency*t) - damping*theta'
units: {theta: rad, frequency: rad/s}
require: [damping >= 0]
