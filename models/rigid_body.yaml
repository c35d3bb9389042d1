name: rigid_body
body:
  motion: pivot
  inertia:
    - [Ixx, Ixy, Ixz]
    - [Ixy, Iyy, Iyz]
    - [Ixz, Iyz, Izz]
parameters:
  Ixx: 2
  Iyy: 3
  Izz: 4
  Ixy: 0
  Ixz: 0
  Iyz: 0
  m: 1
  g: 9.80665
  cg_x: 0
  cg_y: 0
  cg_z: 0
  damping: 0
potential: m*g*dot(world(0, 0, 1), body(cg_x, cg_y, cg_z))
loads:
  - torque: -damping*omega
observe:
  Lx: dot(inertia(omega), world(1, 0, 0))
  Ly: dot(inertia(omega), world(0, 1, 0))
  Lz: dot(inertia(omega), world(0, 0, 1))
require: [m >= 0]
units: {Ixx: kg m^2, Iyy: kg m^2, Izz: kg m^2, Ixy: kg m^2, Ixz: kg m^2, Iyz: kg m^2,
        m: kg, g: m/s^2, cg_x: m, cg_y: m, cg_z: m, damping: N m s,
        energy: J, Lx: kg m^2/s, Ly: kg m^2/s, Lz: kg m^2/s}
meanings:
  Ixx: moment of inertia about the body's x axis, through the pivot
  Iyy: moment of inertia about the body's y axis, through the pivot
  Izz: moment of inertia about the body's z axis, through the pivot
  Ixy: entry of the inertia tensor, minus the integral of x y dm
  Ixz: entry of the inertia tensor, minus the integral of x z dm
  Iyz: entry of the inertia tensor, minus the integral of y z dm
  m: mass
  g: acceleration of gravity
  cg_x: centre of mass from the pivot, along the body's x axis
  cg_y: centre of mass from the pivot, along the body's y axis
  cg_z: centre of mass from the pivot, along the body's z axis
  damping: the torque is -damping omega
  Lx: angular momentum about the world's x axis
  Ly: angular momentum about the world's y axis
  Lz: angular momentum about the vertical
built_in:
  meaning: a rigid body on a pivot, with gravity and linear damping
