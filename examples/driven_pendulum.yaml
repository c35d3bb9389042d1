# The damped, driven pendulum's road to chaos.
#
#   teetotum run examples/driven_pendulum.yaml -o pendulum.csv
#
# Each member ends after 100 whole periods of the drive, so plotting theta_dot against drive gives the
# bifurcation diagram: one curve under a weak drive, branches from about 1.0, and then chaos.
# Energy is not conserved here; energy_error measures its balance against the work of the torques.
model: models/driven_pendulum.yaml
method: gauss4
step: 3*pi/64
duration: 100 * 3*pi
values:
  drive: {from: 0.01, to: 1.5, count: 150}
  theta_0: {from: -3, to: 3, count: 4}
