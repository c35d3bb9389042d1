/* usage: PEER STEP STEPS
 *
 * Each line of input is a top: I1 I3 m g l, then phi theta psi and their rates. Each line of output
 * is its final angles and rates, then the seconds that it took, not counting reading and writing.
 */
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool read_top(top *body, motion *s)
{
    double m, g, l;
    if (scanf("%lf %lf %lf %lf %lf", &body->I1, &body->I3, &m, &g, &l) != 5)
        return false;
    body->mgl = m * g * l;
    return scanf("%lf %lf %lf %lf %lf %lf", &s->angle[PHI], &s->angle[THETA], &s->angle[PSI],
                 &s->rate[PHI], &s->rate[THETA], &s->rate[PSI]) == 2 * ANGLES;
}

static int fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    return EXIT_FAILURE;
}

int main(int count, char **words)
{
    if (count != 3)
        return fail("usage: PEER STEP STEPS < tops");
    const double step = strtod(words[1], NULL);
    const long steps = strtol(words[2], NULL, 10);

    top body;
    motion s;
    while (read_top(&body, &s)) {
        const double began = now();
        if (!integrate(&body, step, steps, &s))
            return fail("Newton's method did not converge");
        const double seconds = now() - began;
        printf("%.17g %.17g %.17g %.17g %.17g %.17g %.9f\n", s.angle[PHI], s.angle[THETA],
               s.angle[PSI], s.rate[PHI], s.rate[THETA], s.rate[PSI], seconds);
    }
    return feof(stdin) ? EXIT_SUCCESS : fail("a top is not eleven numbers");
}
