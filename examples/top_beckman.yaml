# One heavy top under the midpoint discrete Lagrangian, at a coarse step: the start of docs/tutorial.md.
#
#   teetotum run examples/top_beckman.yaml -o top.nc
#   teetotum converge examples/top_beckman.yaml --set duration=500 --rk4
#
# It is let go with no precession, so its axis traces cusps. The energy error stays below 1e-4 however
# long it runs, while Runge-Kutta's grows in proportion to time.
model: top
method: midpoint
step: 0.1
duration: 14
values:
  theta_0: 42 deg
  psi_dot_0: 5
