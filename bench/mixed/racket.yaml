# Free bodies spun about the middle axis, which flip over once or more. Of their wobbles, 95% are
# between 1e-4 and 1 rad/s; the smaller, the nearer the separatrix.
model: rigid_body
tolerance: 1e-6
duration: 10
values:
  Ixx: 2
  Iyy: 3
  Izz: 4
  omega_y_0: 5
  omega_x_0: {lognormal: [-4.6, 2.3]}
samples: 2048
