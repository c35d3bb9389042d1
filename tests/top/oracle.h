/* The top by another road: Euler's equations on a quaternion, by Runge-Kutta. It has no poles. */
#ifndef TT_TESTS_TOP_ORACLE_H
#define TT_TESTS_TOP_ORACLE_H

typedef struct top {
    double i1, i3, mgl;
    double angles[3], rates[3]; /* phi, theta, psi */
} top;

/* The angle between an attitude and the one that the top truly has after some time. */
double attitude_error(const top *start, double time, const double angles[3]);

#endif
