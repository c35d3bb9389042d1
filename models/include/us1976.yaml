# The U.S. Standard Atmosphere, 1976, from 5 km below sea level to 86 km. The model defines `altitude`,
# the geometric height above sea level, or includes wgs84. Above 86 km the temperature is held, so that
# the air thins away smoothly; that is no longer the standard.
define:
  air_temperature: us1976_t
  air_pressure: us1976_p
  air_density: us1976_p/(us1976_r*us1976_t)
  air_viscosity: 1.458e-6*us1976_t*sqrt(us1976_t)/(us1976_t + 110.4)
  speed_of_sound: sqrt(1.4*us1976_r*us1976_t)

  # The rest is the working. It uses none of the names above, so a model may have its own of those.
  us1976_r: 8314.32/28.9644
  us1976_k: 9.80665/us1976_r
  us1976_h: 6356766*altitude/(6356766 + altitude) # geopotential
  us1976_t: us1976_base_t + us1976_lapse*(us1976_h - us1976_base_h)
  # The layer's constants are chosen first, so that all the layers share one logarithm and exponential.
  us1976_p: us1976_base_p*exp(-us1976_k*(us1976_per_lapse*log(us1976_t/us1976_base_t)
    + us1976_isothermal*(us1976_h - us1976_base_h)/us1976_base_t))
  us1976_base_h: if(us1976_h < 11000, 0, if(us1976_h < 20000, 11000, if(us1976_h < 32000, 20000,
    if(us1976_h < 47000, 32000, if(us1976_h < 51000, 47000, if(us1976_h < 71000, 51000,
    if(us1976_h < 84852, 71000, 84852)))))))
  us1976_base_t: if(us1976_h < 11000, 288.15, if(us1976_h < 20000, 216.65, if(us1976_h < 32000, 216.65,
    if(us1976_h < 47000, 228.65, if(us1976_h < 51000, 270.65, if(us1976_h < 71000, 270.65,
    if(us1976_h < 84852, 214.65, 186.946)))))))
  us1976_base_p: if(us1976_h < 11000, 101325, if(us1976_h < 20000, us1976_p1, if(us1976_h < 32000, us1976_p2,
    if(us1976_h < 47000, us1976_p3, if(us1976_h < 51000, us1976_p4, if(us1976_h < 71000, us1976_p5,
    if(us1976_h < 84852, us1976_p6, us1976_p7)))))))
  us1976_lapse: if(us1976_h < 11000, -0.0065, if(us1976_h < 20000, 0, if(us1976_h < 32000, 0.001,
    if(us1976_h < 47000, 0.0028, if(us1976_h < 51000, 0, if(us1976_h < 71000, -0.0028,
    if(us1976_h < 84852, -0.002, 0)))))))
  us1976_per_lapse: if(us1976_h < 11000, -1/0.0065, if(us1976_h < 20000, 0, if(us1976_h < 32000, 1/0.001,
    if(us1976_h < 47000, 1/0.0028, if(us1976_h < 51000, 0, if(us1976_h < 71000, -1/0.0028,
    if(us1976_h < 84852, -1/0.002, 0)))))))
  us1976_isothermal: if(us1976_h < 11000, 0, if(us1976_h < 20000, 1, if(us1976_h < 32000, 0,
    if(us1976_h < 47000, 0, if(us1976_h < 51000, 1, if(us1976_h < 71000, 0,
    if(us1976_h < 84852, 0, 1)))))))
  us1976_p1: 101325*(216.65/288.15)^(us1976_k/0.0065)
  us1976_p2: us1976_p1*exp(-us1976_k*9000/216.65)
  us1976_p3: us1976_p2*(228.65/216.65)^(-us1976_k/0.001)
  us1976_p4: us1976_p3*(270.65/228.65)^(-us1976_k/0.0028)
  us1976_p5: us1976_p4*exp(-us1976_k*4000/270.65)
  us1976_p6: us1976_p5*(214.65/270.65)^(us1976_k/0.0028)
  us1976_p7: us1976_p6*(186.946/214.65)^(us1976_k/0.002)
units: {air_temperature: K, air_pressure: Pa, air_density: kg/m^3, air_viscosity: Pa s,
        speed_of_sound: m/s}
