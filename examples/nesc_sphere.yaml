# NASA's six-degree-of-freedom check cases 6 and 7 (NESC): a sphere falls through calm air, and through a wind.
# After 30 s NASA's tool 05 has it at 16284.445 and 16285.162 ft, moving east at 1.843 and 4.708 ft/s.
#
#   teetotum run examples/nesc_sphere.yaml -o -
model:
  include: [wgs84, us1976]
  body: {motion: free, mass: m, inertia: [Ixx, Iyy, Izz]}
  frame: {rotation: [0, 0, earth_rate]}
  parameters: {m: 14.593902937, Ixx: 3.6*m*0.3048^2, Iyy: Ixx, Izz: Ixx, area: 0.1963495*0.3048^2, cd: 0.1, wind: 0}
  define: {air: velocity - wind*east}
  potential: m*gravity_potential
  loads:
    - force: -air_density*cd*area/2*norm(air)*air
  observe: {altitude_ft: altitude/0.3048, v_east_fps: v_east/0.3048, longitude: longitude, bank: bank}
values:
  altitude_0: 30000 ft
  omega_x_0: -earth_rate # it does not turn in space, so it turns backward on the Earth
  wind: [0, 20 ft/s]
tolerance: 1e-9
duration: 30
