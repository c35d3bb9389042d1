/* Arrays in, arrays out: three tops, thrown so that their axes trace cusps, waves and loops.
 *
 *     cc arrays.c $(pkg-config --cflags --libs teetotum) -o arrays */
#include <teetotum.h>

#include <stdio.h>

#define TOPS 3

static const char study_text[] =
    "model: top\n"
    "method: midpoint\n"
    "step: 0.01\n"
    "duration: 14\n"
    "values: {I1: 0.8, I3: 1, m: 1, g: 9.81, l: 0.2, theta_0: 0.7, psi_dot_0: 5}\n";

static const double phi_dot_0[TOPS] = {0, 0.3, -0.6};
static const double theta_dot_0[TOPS] = {0, 0, 0.1};

int main(void)
{
    double phi[TOPS], theta[TOPS], status[TOPS];
    tt_study *study = NULL;
    tt_options *options = NULL;
    tt_error error;

    /* TT_OK is 0, so the chain ends at the first call that fails. */
    const int failed = tt_study_parse(study_text, &study, &error) ||
                       tt_study_set_array(study, "phi_dot_0", phi_dot_0, TOPS, &error) ||
                       tt_study_set_array(study, "theta_dot_0", theta_dot_0, TOPS, &error) ||
                       tt_options_create(&options, &error) ||
                       tt_options_collect(options, "phi", phi, TOPS, &error) ||
                       tt_options_collect(options, "theta", theta, TOPS, &error) ||
                       tt_options_collect(options, "status", status, TOPS, &error) ||
                       tt_run(study, options, NULL, &error);
    tt_options_free(options);
    tt_study_free(study);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    /* A member that fails does not fail the run, so look at each one's status. */
    for (int i = 0; i < TOPS; i++) {
        if (status[i] == TT_MEMBER_OK)
            printf("top %d: phi = %.9f, theta = %.9f\n", i, phi[i], theta[i]);
        else
            printf("top %d failed\n", i);
    }
    return 0;
}
