# A pendulum. No force depends on its velocity, so its trapezoid rule is the explicit leapfrog.
coordinates: [angle]
parameters: {g: 9.81}
lagrangian: angle_dot^2/2 + g*cos(angle)
