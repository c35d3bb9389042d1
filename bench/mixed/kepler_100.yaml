# About 100 Kepler orbits with a semi-major axis of 1, from the end of the minor axis. The two parts
# of a start's velocity are e and sqrt(1 - e^2), which draws cannot give. So the driver replaces
# this table with a long one, whose eccentricities are drawn evenly from 0 to 0.99.
model:
  coordinates: [x, y]
  lagrangian: (x_dot^2 + y_dot^2)/2 + 1/sqrt(x^2 + y^2)
tolerance: 1e-6
duration: 627
values:
  x_0: 1
table: ../../examples/kepler.csv
