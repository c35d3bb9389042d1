/* The terms of a binomial tail are summed as ratios to one of them. That needs no factorial, so it
 * keeps its digits for any number of trials, and has the same bits on every machine. */
#include "statistics/binomial.h"

#include "kernels/platform.h"

#define TAIL 0.025
#define NEGLIGIBLE 1e-18

/* Whether k or more successes in n trials are rarer than TAIL, at odds of up to k/(n - k + 1). */
static bool is_rare(uint64_t k, uint64_t n, double odds)
{
    double tail = 1;
    double term = 1;
    for (uint64_t j = k; j < n && term > NEGLIGIBLE; j++) {
        term *= odds * (double)(n - j) / (double)(j + 1);
        tail += term;
    }
    double whole = tail;
    term = 1;
    for (uint64_t j = k; j > 0 && term > NEGLIGIBLE && tail >= TAIL * whole; j--) {
        term *= (double)j / (odds * (double)(n - j + 1));
        whole += term;
    }
    return tail < TAIL * whole;
}

/* The odds of success at the lower bound. Positive doubles are in the order of their bits. */
static double least_odds(uint64_t k, uint64_t n)
{
    if (k == 0)
        return 0;
    const double most = (double)k / (double)(n - k + 1);
    bits low = to_bits(most / 64);
    bits high = to_bits(most);
    while (high - low > 1) {
        const bits middle = low + (high - low) / 2;
        *(is_rare(k, n, from_bits(middle)) ? &low : &high) = middle;
    }
    return from_bits(low);
}

/* A count that is scaled down to fewer trials is rounded down, which only widens the interval. */
static double least_odds_among(const tt_design *design, uint64_t count, uint64_t members)
{
    if (!tt_is_random(design) || members <= design->samples)
        return least_odds(count, members);
    const double share = (double)count / (double)members;
    return least_odds((uint64_t)(share * (double)design->samples * (1 + 0x1p-50)), design->samples);
}

double tt_share_low(const tt_design *design, uint64_t count, uint64_t members)
{
    const double odds = least_odds_among(design, count, members);
    return odds / (1 + odds);
}

double tt_share_high(const tt_design *design, uint64_t count, uint64_t members)
{
    return 1 / (1 + least_odds_among(design, members - count, members));
}
