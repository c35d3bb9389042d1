/* Finds the peak of a signal between steps, by partial steps.
 *
 * Three points bracket the top, with the middle one highest. Parabolas through them find a smooth
 * top quickly, and golden sections take over for a kink. A concave signal stays below the lines
 * from the outer points through the middle one, which bounds what is left to gain. */
#ifndef TT_KERNELS_MONITOR_PEAK_SEARCH_H
#define TT_KERNELS_MONITOR_PEAK_SEARCH_H

#include "kernels/monitor/signal.h"

enum {
    PARABOLIC_PROBES = 14,
    MOST_PROBES = 128
};

/* Fractions of a step: the least that is told apart, and one long enough to show a slope. */
#define FINEST_FRACTION BY_PRECISION(K(0x1p-48), K(0x1p-20))
#define SLOPE_FRACTION BY_PRECISION(K(0x1p-22), K(0x1p-8))

/* Multiplies bounds that hold only for concave signals. */
#define SAFETY_FACTOR K(2.0)

typedef struct {
    real at, value; /* `at` is a fraction of a step */
} probed_point;

typedef struct {
    lanes at, value;
} probed_points;

/* The middle may coincide with an end, if no more is known than that this end is the higher. */
typedef struct {
    probed_points left, middle, right;
    lanes floor; /* a top that is no higher than this is of no interest */
    masks searching;
} peak_bracket;

INLINE probed_point probe_get(const probed_points *s, int i)
{
    return (probed_point){s->at[i], s->value[i]};
}

INLINE void probe_set(probed_points *s, int i, real at, real value)
{
    s->at[i] = at;
    s->value[i] = value;
}

INLINE void probe_set_where(mask chosen, probed_points *s, int i, probed_point p)
{
    probe_set(s, i, pick(chosen, p.at, s->at[i]), pick(chosen, p.value, s->value[i]));
}

INLINE probed_point probe_pick(mask m, probed_point yes, probed_point no)
{
    return (probed_point){pick(m, yes.at, no.at), pick(m, yes.value, no.value)};
}

INLINE mask is_at_an_end(const peak_bracket *h, int i)
{
    return (h->middle.at[i] == h->left.at[i]) | (h->middle.at[i] == h->right.at[i]);
}

/* The room on each side of the middle, and the mean slope down that side. */
typedef struct {
    real left, right, left_fall, right_fall;
} sides;

INLINE mask is_worth_searching(const peak_bracket *h, int i, sides f, real noise)
{
    const real gain = greater(f.left_fall * f.right, f.right_fall * f.left);
    const real width = f.left + f.right;
    const mask promising = (gain > noise) & (width > FINEST_FRACTION) &
                           (mul_add(SAFETY_FACTOR, gain, h->middle.value[i]) > h->floor[i]);
    const mask at_end = is_at_an_end(h, i);
    return (at_end & (width > SLOPE_FRACTION)) | (is_false(at_end) & promising);
}

/* From the middle to the next probe. The vertices of parabolas tend to fall on one side, so when
 * the other has grown much the longer it is probed instead. */
INLINE real choose_offset(sides f, real golden_share)
{
    const real way = pick(f.right > f.left, K(1.0), K(-1.0));
    const real longer = greater(f.left, f.right);
    const real shorter = lesser(f.left, f.right);
    const real vertex = way * K(0.5) * (f.left_fall * f.right - f.right_fall * f.left) /
                        (f.left_fall + f.right_fall);
    const real least = K(0x1p-10) * shorter;
    real offset = pick(absolute(vertex) < least, least, vertex);
    offset = pick(longer > K(4.0) * shorter, greater(vertex, K(2.0) * shorter), offset);
    offset = pick(golden_share > K(0.0), golden_share * longer, offset);
    return way * pick(shorter == K(0.0), K(0.5) * SLOPE_FRACTION, offset);
}

/* Returns where to probe next, or 0 for a member whose search is over. */
INLINE real next_peak_probe(peak_bracket *h, int i, real noise, real golden_share)
{
    const real left = h->middle.at[i] - h->left.at[i];
    const real right = h->right.at[i] - h->middle.at[i];
    const sides f = {left, right, (h->middle.value[i] - h->left.value[i]) / left,
                     (h->middle.value[i] - h->right.value[i]) / right};
    h->searching[i] &= is_worth_searching(h, i, f, noise);
    return pick(h->searching[i], h->middle.at[i] + choose_offset(f, golden_share), K(0.0));
}

/* A point below both its neighbours shows that rounding has taken over, and ends the search. */
INLINE void narrow_peak_bracket(peak_bracket *h, int i, const probed_points *probed)
{
    const probed_point p = probe_get(probed, i);
    const probed_point middle = probe_get(&h->middle, i);
    const mask higher = h->searching[i] & (p.value > middle.value);
    const mask on_right = p.at > middle.at;
    const mask sloping = p.value >= pick(on_right, h->right.value[i], h->left.value[i]);
    h->searching[i] &= higher | (sloping & is_false(is_at_an_end(h, i)));

    const probed_point new_end = probe_pick(higher, middle, p);
    probe_set_where(is_false(higher ^ on_right), &h->left, i, new_end);
    probe_set_where(higher ^ on_right, &h->right, i, new_end);
    probe_set_where(higher, &h->middle, i, p);
}

/* Leaves the highest point met as the middle. */
OUT_OF_LINE void search_peak(const monitor *m, int k, rows from, peak_bracket *h)
{
    lanes noise;
    probed_points next;
    EACH (i)
        noise[i] = BY_PRECISION(K(0x1p-52), K(0x1p-23)) *
                   (absolute(h->left.value[i]) + absolute(h->right.value[i]));
    for (int count = 0; count < MOST_PROBES; count++) {
        const real golden_share = count < PARABOLIC_PROBES ? K(0.0) : K(0.381966);
        EACH (i) {
            h->searching[i] &= is_false(is_nan(h->middle.value[i]));
            next.at[i] = next_peak_probe(h, i, noise[i], golden_share);
        }
        if (!any_member(h->searching))
            return;
        probe_signals(m, from, next.at);
        read_probe(m, k, next.value);
        EACH (i)
            narrow_peak_bracket(h, i, &next);
    }
}

#endif
