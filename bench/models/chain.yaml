# Six unit masses on unit rods, each hung from the last. The angles are from the downward vertical.
coordinates: [a1, a2, a3, a4, a5, a6]
parameters: {g: 9.81}
define:
  u1: a1_dot*cos(a1)
  v1: a1_dot*sin(a1)
  u2: u1 + a2_dot*cos(a2)
  v2: v1 + a2_dot*sin(a2)
  u3: u2 + a3_dot*cos(a3)
  v3: v2 + a3_dot*sin(a3)
  u4: u3 + a4_dot*cos(a4)
  v4: v3 + a4_dot*sin(a4)
  u5: u4 + a5_dot*cos(a5)
  v5: v4 + a5_dot*sin(a5)
  u6: u5 + a6_dot*cos(a6)
  v6: v5 + a6_dot*sin(a6)
  T: (u1^2 + v1^2 + u2^2 + v2^2 + u3^2 + v3^2 + u4^2 + v4^2 + u5^2 + v5^2 + u6^2 + v6^2)/2
  V: -g*(6*cos(a1) + 5*cos(a2) + 4*cos(a3) + 3*cos(a4) + 2*cos(a5) + cos(a6))
lagrangian: T - V
