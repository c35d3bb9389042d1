# A single-stage rocket, from the rail to the ground. x is east, y north and z up from the pad, and the
# nose points along the body's z axis. A position on the rocket is towards the nose, from its centre of
# mass with no propellant. The defaults are an invented rocket of 10 cm, which reaches about 2 km.
include: [us1976]
body:
  motion: free
  mass: m
  inertia: [pitch_inertia, pitch_inertia, roll_inertia]
parameters:
  dry_mass: 9
  dry_pitch_inertia: 3
  dry_roll_inertia: 0.015
  propellant_mass: 1.4
  propellant_position: -0.6
  propellant_length: 0.35
  propellant_radius: 0.03
  impulse: 2605
  thrust_scale: 1
  nozzle_position: -0.95
  misalign_x: 0
  misalign_y: 0
  diameter: 0.1
  drag_scale: 1
  nose_slope: 2
  nose_position: 0.9
  fin_scale: 1
  fin_position: -0.8
  tail_slope: 0
  tail_position: -0.9
  rail_length: 4
  rail_elevation: 85 deg
  rail_azimuth: 0
  drogue_area: 0.3
  drogue_lag: 1
  main_area: 4
  main_lag: 1
  main_height: 300
  added_volume: 0
  wind_x: 0
  wind_y: 0
  gust_sd: 0
  gust_length: 200
  pad_altitude: 0
  latitude: 0
  g: 9.80665
curves:
  thrust: {points: [[0, 0], [0.1, 1100], [0.4, 1000], [2.4, 950], [3, 0]]}
  cd:
    points: [[0, 0.45], [0.6, 0.45], [0.85, 0.5], [1.05, 0.68], [1.5, 0.58], [3, 0.4]]
  fin_slope:
    points: [[0, 8], [0.5, 8.4], [0.9, 9.4], [1.2, 9.4], [2, 6], [3, 4]]
  profile_x: {points: [[0, 0.7], [10, 1], [100, 1.4], [500, 1.75], [2000, 2.1]]}
  profile_y: {points: [[0, 0.7], [10, 1], [100, 1.4], [500, 1.75], [2000, 2.1]]}
noise:
  gust_x: {sd: gust_sd, correlation: gust_length}
  gust_y: {sd: gust_sd, correlation: gust_length}
states:
  propellant: {start: propellant_mass, rate: -flow}
start:
  phi: pi - rail_azimuth
  theta: pi/2 - rail_elevation
define:
  nose: body(0, 0, 1)
  altitude: pad_altitude + z
  flow: propellant_mass*thrust(t)/impulse
  m: dry_mass + propellant
  centre: propellant*propellant_position/m
  # The propellant is a cylinder that thins evenly. This is its pitch inertia for unit mass.
  gyration: propellant_radius^2/4 + propellant_length^2/12
  pitch_inertia: dry_pitch_inertia + propellant*gyration + dry_mass*centre*propellant_position
  roll_inertia: dry_roll_inertia + propellant*propellant_radius^2/2

  nozzle: (nozzle_position - centre)*nose
  jet: body(sin(misalign_x), cos(misalign_x)*sin(misalign_y), cos(misalign_x)*cos(misalign_y))
  push: thrust_scale*thrust(t)*jet
  # The exhaust leaves with the nozzle's sideways speed, and not with the one that it had as propellant.
  jet_force: -2*flow*cross(omega, nozzle)
  jet_torque: -flow*((nozzle_position - centre)^2 - (propellant_position - centre)^2 - gyration)
    *body(omega_x, omega_y, 0)

  gusts: world(gust_x(z), gust_y(z), 0)
  wind: world(wind_x*profile_x(z), wind_y*profile_y(z), 0) + gusts
  air: velocity - wind
  mach: norm(air)/speed_of_sound
  # Dynamic pressure times area, over the square of the speed.
  bulk: air_density*pi*diameter^2/8
  axial: -bulk*drag_scale*cd(mach)*norm(air)*dot(air, nose)*nose
  # Each surface is in its own airflow, which is what damps pitch and yaw.
  arm1: (nose_position - centre)*nose
  arm2: (fin_position - centre)*nose
  arm3: (tail_position - centre)*nose
  slope1: nose_slope
  slope2: fin_scale*fin_slope(mach)
  slope3: tail_slope
  air[1..3]: air + cross(omega, arm[i])
  normal[1..3]: -bulk*slope[i]*norm(air[i])*(air[i] - dot(air[i], nose)*nose)

  coriolis: -2*7.292115e-5*cross(world(0, cos(latitude), sin(latitude)), velocity)
  weight: m*(coriolis - world(0, 0, g*(6371000/(6371000 + z))^2))
  free_force: weight + (push + jet_force + axial + normal1 + normal2 + normal3)
  free_torque: cross(nozzle, push) + jet_torque
    + cross(arm1, normal1) + cross(arm2, normal2) + cross(arm3, normal3)
  # The pad bears the rocket until it has risen by a millimetre.
  along: dot(weight + push + axial, nose)
  rail_force: if(dot(position, nose) > 0.001, along, max(along, 0))*nose
  # Under a parachute the rocket is a point, which carries some air along.
  canopy: if(main_count > 0, main_area, drogue_area)
  hanging_force: (weight - air_density*canopy/2*norm(air)*air)*m/(m + air_density*added_volume)
  hanging: drogue_count + main_count > 0
loads:
  - force: if(hanging, hanging_force, if(rail_count > 0, free_force, rail_force))
  - torque: if(rail_count > 0 and not hanging, free_torque, 0)
# At lift-off z and vz leave 0 too slowly for their signs to be told, so no condition looks at those.
events:
  rail: {when: norm(position) > rail_length, once: true, keep: [airspeed]}
  apogee: {when: rail_count > 0 and vz < 0, once: true, keep: [z]}
  drogue:
    when: rail_count > 0 and vz < 0 and drogue_area > 0
    once: true
    delay: drogue_lag
    set: {omega_x: 0, omega_y: 0, omega_z: 0}
  main:
    when: rail_count > 0 and vz < 0 and z < main_height and main_area > 0
    once: true
    delay: main_lag
    set: {omega_x: 0, omega_y: 0, omega_z: 0}
  landing: {when: "z < if(rail_count > 0, 0, -0.001)", stop: true}
  # A motor's curve has been given without its impulse, and would go on to burn the airframe.
  impulse_exceeded: {when: propellant < -0.01*propellant_mass, stop: true}
observe:
  airspeed: norm(air)
  mach: mach
  alpha: atan2(norm(cross(nose, air)), dot(nose, air))
require: [dry_mass > 0, propellant_mass >= 0, impulse > 0, diameter >= 0, rail_length > 0,
          rail_elevation > 0, drogue_area >= 0, main_area >= 0, added_volume >= 0, gust_sd >= 0]
units: {dry_mass: kg, dry_pitch_inertia: kg m^2, dry_roll_inertia: kg m^2, propellant_mass: kg,
        propellant_position: m, propellant_length: m, propellant_radius: m, impulse: N s,
        thrust_scale: "1", nozzle_position: m, misalign_x: rad, misalign_y: rad, diameter: m,
        drag_scale: "1", nose_slope: 1/rad, nose_position: m, fin_scale: "1", fin_position: m,
        tail_slope: 1/rad, tail_position: m, rail_length: m, rail_elevation: rad, rail_azimuth: rad,
        drogue_area: m^2, drogue_lag: s, main_area: m^2, main_lag: s, main_height: m,
        added_volume: m^3, wind_x: m/s, wind_y: m/s, gust_sd: m/s, gust_length: m,
        pad_altitude: m, latitude: rad, g: m/s^2,
        propellant: kg, energy: J, airspeed: m/s, mach: "1", alpha: rad}
meanings:
  dry_mass: mass with no propellant
  dry_pitch_inertia: moment of inertia in pitch and yaw, with no propellant
  dry_roll_inertia: moment of inertia in roll, with no propellant
  propellant_mass: mass of propellant, which burns in proportion to the motor's curve
  propellant_position: where the propellant's centre is
  propellant_length: length of the propellant
  propellant_radius: radius of the propellant
  impulse: area under the motor's curve
  thrust_scale: factor on the motor's curve
  nozzle_position: where the thrust acts
  misalign_x: lean of the thrust towards the body's x axis
  misalign_y: lean of the thrust towards the body's y axis
  diameter: the reference area is this circle's
  drag_scale: factor on the drag curve
  nose_slope: the nose's normal force coefficient, over the sine of the angle of attack
  nose_position: the nose's centre of pressure
  fin_scale: factor on the curve of the fins' slope
  fin_position: the fins' centre of pressure
  tail_slope: the same slope for a boat tail, which is negative
  tail_position: the tail's centre of pressure
  rail_length: how far the rocket travels before it is free
  rail_elevation: angle of the rail above the horizon
  rail_azimuth: direction of the rail, from north towards east
  drogue_area: the drogue's drag coefficient times its area; 0 for none
  drogue_lag: time from apogee until the drogue is open
  main_area: the main parachute's drag coefficient times its area; 0 for none
  main_lag: time from main_height until the main parachute is open
  main_height: height at which the main parachute is released
  added_volume: volume of the air that moves with a parachute
  wind_x: wind towards east, as a factor on profile_x
  wind_y: wind towards north, as a factor on profile_y
  gust_sd: standard deviation of the gusts towards east, and of those towards north
  gust_length: height over which the gusts are correlated
  pad_altitude: height of the pad above sea level
  latitude: latitude of the pad, for the Coriolis force
  g: acceleration of gravity at the pad
  propellant: propellant that is left
  airspeed: speed through the air
  mach: Mach number
  alpha: total angle of attack
built_in:
  meaning: a rocket from the rail to the ground, with a motor's curve, gusts and two parachutes
