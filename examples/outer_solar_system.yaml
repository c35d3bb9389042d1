# The Sun, Jupiter, Saturn, Uranus, Neptune and Pluto for 200,000 days from 5 September 1994. The data
# are those of Hairer, Lubich and Wanner, Geometric Numerical Integration, section I.2.4, in solar
# masses, astronomical units and days. The Sun's mass includes the inner planets'.
#
#   teetotum run examples/outer_solar_system.yaml -o planets.nc
#   teetotum plot planets.nc --x 'x[2..6]' --y 'y[2..6]'
#
# r2 to r6 are the distances from the Sun. Pluto's starts below Neptune's, and reaches 49 AU.
model:
  name: outer solar system
  coordinates: ["x[1..6]", "y[1..6]", "z[1..6]"]
  parameters:
    G: 2.95912208286e-4
    m[1..6]: [1.00000597682, 9.54786104043e-4, 2.85583733151e-4, 4.37273164546e-5, 5.17759138449e-5, 1/1.3e8]
  lagrangian: sum(m[i]*(x[i]'^2 + y[i]'^2 + z[i]'^2)/2, i, 1, 6)
    + sum(sum(G*m[i]*m[j]/hypot(x[i] - x[j], y[i] - y[j], z[i] - z[j]), j, 1, i - 1), i, 2, 6)
  observe:
    r[2..6]: hypot(x[i] - x1, y[i] - y1, z[i] - z1)
  start:
    x[2..6]: [-3.5023653, 9.0755314, 8.3101420, 11.4707666, -15.5387357]
    y[2..6]: [-3.8169847, -3.0458353, -16.2901086, -25.7294829, -25.2225594]
    z[2..6]: [-1.5507963, -1.6483708, -7.2521278, -10.8169456, -3.1902382]
    x[2..6]': [0.00565429, 0.00168318, 0.00354178, 0.00288930, 0.00276725]
    y[2..6]': [-0.00412490, 0.00483525, 0.00137102, 0.00114527, -0.00170702]
    z[2..6]': [-0.00190589, 0.00192462, 0.00055029, 0.00039677, -0.00136504]
method: split8
step: 50
duration: 200000
save: {every: 200}
