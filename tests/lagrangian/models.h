/* Models for the tests, each as it is written in place in a study. */
#ifndef TT_TESTS_LAGRANGIAN_MODELS_H
#define TT_TESTS_LAGRANGIAN_MODELS_H

#define TOP                                                                                 \
    "{coordinates: [phi, theta, psi], parameters: {I1: 0.8, I3: 1, m: 1, g: 9.81, l: 0.2}," \
    " lagrangian: I1/2*(theta_dot^2 + phi_dot^2*sin(theta)^2)"                              \
    " + I3/2*(psi_dot + phi_dot*cos(theta))^2 - m*g*l*cos(theta)}"

#define DRIVEN \
    "{coordinates: [x], lagrangian: x_dot^2/2 - x^2/2 + x*cos(2*t), forces: {x: -0.2*x_dot}}"

#define KEPLER "{coordinates: [x, y], lagrangian: (x_dot^2 + y_dot^2)/2 + 1/sqrt(x^2 + y^2)}"

/* A unit charge in a unit magnetic field, in a gauge that makes y cyclic. */
#define CHARGE "{coordinates: [x, y], lagrangian: (x_dot^2 + y_dot^2)/2 + x*y_dot}"

#define DOUBLE_PENDULUM                                                                  \
    "{coordinates: [a, b], parameters: {g: 1},"                                          \
    " lagrangian: a_dot^2 + b_dot^2/2 + a_dot*b_dot*cos(a - b) + 2*g*cos(a) + g*cos(b)," \
    " observe: {p_a: 2*a_dot + b_dot*cos(a - b), p_b: b_dot + a_dot*cos(a - b)}}"

static const struct {
    const char *name;
    int order;
} methods[] = {{"midpoint", 2}, {"trapezoid", 2}, {"gauss4", 4}, {"gauss6", 6}, {"gauss8", 8}};

#endif
