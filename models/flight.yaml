# The nose points along the body's z axis, so it starts upright. The defaults are a small sounding
# rocket.
name: flight
body:
  motion: free
  mass: m
  inertia:
    - [Ixx, Ixy, Ixz]
    - [Ixy, Iyy, Iyz]
    - [Ixz, Iyz, Izz]
parameters:
  m: 20
  Ixx: 10
  Iyy: 10
  Izz: 0.06
  Ixy: 0
  Ixz: 0
  Iyz: 0
  g: 9.80665
  thrust: 1500
  burn_time: 3
  misalign_x: 0
  misalign_y: 0
  nozzle: 1.2
  diameter: 0.15
  cd: 0.45
  cn_alpha: 10
  margin: 0.3
  cm_q: 600
  cl_p: 5
  density: 1.225
  scale_height: 8500
  wind_x: 0
  wind_y: 0
  shear_x: 0
  shear_y: 0
define:
  nose: body(0, 0, 1)
  jet: body(sin(misalign_x), cos(misalign_x)*sin(misalign_y), cos(misalign_x)*cos(misalign_y))
  air: velocity - world(wind_x + shear_x*z, wind_y + shear_y*z, 0)
  # Dynamic pressure times area, over airspeed. Nothing is divided by the speed, which may be 0.
  flow: density*pi*diameter^2/8*exp(-z/scale_height)*norm(air)
potential: m*g*z
loads:
  - force: if(t < burn_time, thrust, 0)*jet
    at: -nozzle*nose
  - force: -flow*cd*air
  - force: -flow*cn_alpha*(air - dot(air, nose)*nose)
    at: -margin*nose
  - torque: -flow*diameter^2/2*body(cm_q*omega_x, cm_q*omega_y, cl_p*omega_z)
observe:
  airspeed: norm(air)
  alpha: atan2(norm(cross(nose, air)), dot(nose, air))
require: [diameter >= 0, density >= 0, scale_height > 0]
units: {m: kg, Ixx: kg m^2, Iyy: kg m^2, Izz: kg m^2, Ixy: kg m^2, Ixz: kg m^2, Iyz: kg m^2,
        g: m/s^2, thrust: N, burn_time: s, misalign_x: rad, misalign_y: rad, nozzle: m,
        diameter: m, cd: "1", cn_alpha: 1/rad, margin: m, cm_q: "1", cl_p: "1", density: kg/m^3,
        scale_height: m, wind_x: m/s, wind_y: m/s, shear_x: 1/s, shear_y: 1/s,
        x: m, y: m, z: m, vx: m/s, vy: m/s, vz: m/s, energy: J, airspeed: m/s, alpha: rad}
meanings:
  m: mass
  Ixx: moment of inertia about the body's x axis
  Iyy: moment of inertia about the body's y axis
  Izz: moment of inertia about the body's z axis, which points to the nose
  Ixy: entry of the inertia tensor, minus the integral of x y dm
  Ixz: entry of the inertia tensor, minus the integral of x z dm
  Iyz: entry of the inertia tensor, minus the integral of y z dm
  g: acceleration of gravity
  thrust: thrust, from the start until burn_time
  burn_time: when the thrust ends
  misalign_x: lean of the thrust towards the body's x axis
  misalign_y: lean of the thrust towards the body's y axis
  nozzle: how far behind the centre of mass the thrust acts
  diameter: reference length; the reference area is its circle's
  cd: drag coefficient
  cn_alpha: normal force coefficient, over the sine of the angle of attack
  margin: how far behind the centre of mass the normal force acts
  cm_q: damping coefficient in pitch and yaw; positive damps
  cl_p: damping coefficient in roll; positive damps
  density: density of the air at z = 0
  scale_height: height over which the density falls by a factor of e
  wind_x: wind towards x at z = 0
  wind_y: wind towards y at z = 0
  shear_x: growth of wind_x with height
  shear_y: growth of wind_y with height
  airspeed: speed through the air
  alpha: total angle of attack
built_in:
  meaning: a rocket or projectile of constant mass, over a flat Earth
  without: [split2, split4, split6, split8]
