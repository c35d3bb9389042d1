# The top from nothing but its Lagrangian, which is in models/top.yaml.
#
#   teetotum run examples/top_lagrangian.yaml
#   teetotum run examples/top_lagrangian.yaml --set model=top
#
# The second command runs the built-in, and gives the same figures. Look at p_phi_std: the Lagrangian
# does not hold phi, so its momentum is constant to rounding, though the model never says so.
model: models/top.yaml
method: midpoint
step: 0.01
duration: 14
values:
  theta_0: {from: 10 deg, to: 80 deg, count: 64}
  psi_dot_0: {from: 3, to: 10, count: 64}
record: [max(theta), std(p_phi)]
