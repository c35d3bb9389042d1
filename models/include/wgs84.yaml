# The Earth of WGS 84, for a free body. The world's axes are fixed in the Earth, at its centre: x goes
# through 0 N, 0 E, and z through the North Pole. The model says `frame: {rotation: [0, 0, earth_rate]}`.
parameters:
  earth_radius: 6378137
  earth_flattening: 1/298.257223563
  earth_gm: 3.986004418e14
  earth_j2: 1.08262982e-3
  earth_rate: 7.292115e-5
  latitude_0: 0
  longitude_0: 0
  altitude_0: 0
  v_north_0: 0
  v_east_0: 0
  v_down_0: 0
  heading_0: 0
  elevation_0: 0
  bank_0: 0
define:
  # Gravitation alone. The turning frame brings the centrifugal part.
  gravity: -earth_gm/wgs84_r^3*((1 + wgs84_oblate*(1 - 5*z^2/wgs84_r2))*world(x, y, z)
    + world(0, 0, 2*wgs84_oblate*z))
  gravity_potential: -earth_gm/wgs84_r*(1 + wgs84_oblate*(1/3 - z^2/wgs84_r2))
  latitude: atan2(wgs84_sin, wgs84_cos)
  longitude: wgs84_longitude
  altitude: wgs84_p*wgs84_cos + z*wgs84_sin - earth_radius*sqrt(1 - wgs84_e2*wgs84_sin^2)
  north: wgs84_north
  east: wgs84_east
  down: wgs84_down
  v_north: dot(world(vx, vy, vz), wgs84_north)
  v_east: dot(world(vx, vy, vz), wgs84_east)
  v_down: dot(world(vx, vy, vz), wgs84_down)
  # Yaw, pitch and roll from north-east-down, of a body whose axes are forward, right and down.
  heading: atan2(dot(body(1, 0, 0), wgs84_east), dot(body(1, 0, 0), wgs84_north))
  elevation: atan2(-dot(body(1, 0, 0), wgs84_down),
    hypot(dot(body(0, 1, 0), wgs84_down), dot(body(0, 0, 1), wgs84_down)))
  bank: atan2(dot(body(0, 1, 0), wgs84_down), dot(body(0, 0, 1), wgs84_down))

  # The rest is the working. It uses none of the names above, so a model may have its own of those.
  wgs84_r2: x^2 + y^2 + z^2
  wgs84_r: sqrt(wgs84_r2)
  wgs84_oblate: 3/2*earth_j2*earth_radius^2/wgs84_r2
  wgs84_p: sqrt(x^2 + y^2)
  wgs84_ratio: 1 - earth_flattening
  wgs84_e2: 1 - wgs84_ratio^2
  # Two rounds of Bowring's iteration. In each, the tangent of the latitude is the rise over the run.
  wgs84_reach1: earth_radius*wgs84_e2/sqrt(z^2 + (wgs84_ratio*wgs84_p)^2)^3
  wgs84_rise1: z + wgs84_reach1*z^3/wgs84_ratio
  wgs84_run1: wgs84_p - wgs84_reach1*(wgs84_ratio*wgs84_p)^3
  wgs84_reach2: earth_radius*wgs84_e2/sqrt((wgs84_ratio*wgs84_rise1)^2 + wgs84_run1^2)^3
  wgs84_rise2: z + wgs84_reach2*wgs84_ratio^2*wgs84_rise1^3
  wgs84_run2: wgs84_p - wgs84_reach2*wgs84_run1^3
  wgs84_sin: wgs84_rise2/hypot(wgs84_rise2, wgs84_run2)
  wgs84_cos: wgs84_run2/hypot(wgs84_rise2, wgs84_run2)
  wgs84_longitude: atan2(y, x)
  wgs84_outward: world(cos(wgs84_longitude), sin(wgs84_longitude), 0)
  wgs84_north: world(0, 0, wgs84_cos) - wgs84_sin*wgs84_outward
  wgs84_east: world(-sin(wgs84_longitude), cos(wgs84_longitude), 0)
  wgs84_down: -world(0, 0, wgs84_sin) - wgs84_cos*wgs84_outward

  wgs84_normal_0: earth_radius/sqrt(1 - wgs84_e2*sin(latitude_0)^2)
  wgs84_outward_0: -v_north_0*sin(latitude_0) - v_down_0*cos(latitude_0)
  # The quaternion of north-east-down is l, and that of the body within it is b.
  wgs84_lw: cos(longitude_0/2)*cos(latitude_0/2 + atan(1))
  wgs84_lx: sin(longitude_0/2)*sin(latitude_0/2 + atan(1))
  wgs84_ly: -cos(longitude_0/2)*sin(latitude_0/2 + atan(1))
  wgs84_lz: sin(longitude_0/2)*cos(latitude_0/2 + atan(1))
  wgs84_bw: cos(heading_0/2)*cos(elevation_0/2)*cos(bank_0/2) + sin(heading_0/2)*sin(elevation_0/2)*sin(bank_0/2)
  wgs84_bx: cos(heading_0/2)*cos(elevation_0/2)*sin(bank_0/2) - sin(heading_0/2)*sin(elevation_0/2)*cos(bank_0/2)
  wgs84_by: cos(heading_0/2)*sin(elevation_0/2)*cos(bank_0/2) + sin(heading_0/2)*cos(elevation_0/2)*sin(bank_0/2)
  wgs84_bz: sin(heading_0/2)*cos(elevation_0/2)*cos(bank_0/2) - cos(heading_0/2)*sin(elevation_0/2)*sin(bank_0/2)
start:
  x: (wgs84_normal_0 + altitude_0)*cos(latitude_0)*cos(longitude_0)
  y: (wgs84_normal_0 + altitude_0)*cos(latitude_0)*sin(longitude_0)
  z: (wgs84_normal_0*(1 - wgs84_e2) + altitude_0)*sin(latitude_0)
  vx: wgs84_outward_0*cos(longitude_0) - v_east_0*sin(longitude_0)
  vy: wgs84_outward_0*sin(longitude_0) + v_east_0*cos(longitude_0)
  vz: v_north_0*cos(latitude_0) - v_down_0*sin(latitude_0)
  qw: wgs84_lw*wgs84_bw - wgs84_lx*wgs84_bx - wgs84_ly*wgs84_by - wgs84_lz*wgs84_bz
  qx: wgs84_lw*wgs84_bx + wgs84_lx*wgs84_bw + wgs84_ly*wgs84_bz - wgs84_lz*wgs84_by
  qy: wgs84_lw*wgs84_by - wgs84_lx*wgs84_bz + wgs84_ly*wgs84_bw + wgs84_lz*wgs84_bx
  qz: wgs84_lw*wgs84_bz + wgs84_lx*wgs84_by - wgs84_ly*wgs84_bx + wgs84_lz*wgs84_bw
units: {earth_radius: m, earth_flattening: "1", earth_gm: m^3/s^2, earth_j2: "1", earth_rate: rad/s,
        latitude_0: rad, longitude_0: rad, altitude_0: m, v_north_0: m/s, v_east_0: m/s, v_down_0: m/s,
        heading_0: rad, elevation_0: rad, bank_0: rad, gravity_potential: J/kg,
        latitude: rad, longitude: rad, altitude: m, v_north: m/s, v_east: m/s, v_down: m/s,
        heading: rad, elevation: rad, bank: rad}
meanings:
  earth_radius: the Earth's radius at the equator
  earth_flattening: the Earth's flattening
  earth_gm: the Earth's gravitational parameter
  earth_j2: the Earth's second zonal harmonic
  earth_rate: the Earth's rate of rotation
  latitude_0: geodetic latitude, at the start
  longitude_0: longitude, at the start
  altitude_0: height above the ellipsoid, at the start
  v_north_0: velocity towards north, at the start
  v_east_0: velocity towards east, at the start
  v_down_0: velocity downward, at the start
  heading_0: yaw from north, at the start
  elevation_0: pitch above the horizon, at the start
  bank_0: roll, at the start
