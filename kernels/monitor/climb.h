/* Finds the top of a signal between steps, by side steps.
 *
 * Three points bracket the top, with the middle one highest. Parabolas through them find a smooth
 * top quickly, and golden sections take over for a kink. A concave signal stays below the lines
 * from the outer points through the middle one, which bounds what is left to gain. */
#ifndef TT_KERNELS_MONITOR_CLIMB_H
#define TT_KERNELS_MONITOR_CLIMB_H

#include "kernels/monitor/signal.h"

enum {
    PARABOLIC_PROBES = 14,
    MOST_PROBES = 128
};

/* Fractions of a step: the least that is told apart, and one long enough to show a slope. */
#define FINEST_FRACTION BY_PRECISION(K(0x1p-48), K(0x1p-20))
#define SLOPE_FRACTION BY_PRECISION(K(0x1p-22), K(0x1p-8))

/* Multiplies bounds that hold only for concave signals. */
#define CAUTION K(2.0)

typedef struct {
    real at, height; /* `at` is a fraction of a step */
} spot;

typedef struct {
    lanes at, height;
} spots;

/* The middle may coincide with an end, if no more is known than that this end is the higher. */
typedef struct {
    spots left, middle, right;
    lanes floor; /* a top that is no higher than this is of no interest */
    masks climbing;
} hill;

INLINE spot spot_get(const spots *s, int i)
{
    return (spot){s->at[i], s->height[i]};
}

INLINE void spot_set(spots *s, int i, real at, real height)
{
    s->at[i] = at;
    s->height[i] = height;
}

INLINE void spot_set_where(mask chosen, spots *s, int i, spot p)
{
    spot_set(s, i, pick(chosen, p.at, s->at[i]), pick(chosen, p.height, s->height[i]));
}

INLINE spot spot_pick(mask m, spot yes, spot no)
{
    return (spot){pick(m, yes.at, no.at), pick(m, yes.height, no.height)};
}

INLINE mask is_at_an_end(const hill *h, int i)
{
    return (h->middle.at[i] == h->left.at[i]) | (h->middle.at[i] == h->right.at[i]);
}

/* The room on each side of the middle, and the mean slope down that side. */
typedef struct {
    real left, right, left_fall, right_fall;
} flanks;

INLINE mask is_worth_climbing(const hill *h, int i, flanks f, real noise)
{
    const real gain = greater(f.left_fall * f.right, f.right_fall * f.left);
    const real width = f.left + f.right;
    const mask promising = (gain > noise) & (width > FINEST_FRACTION) &
                           (mul_add(CAUTION, gain, h->middle.height[i]) > h->floor[i]);
    const mask at_end = is_at_an_end(h, i);
    return (at_end & (width > SLOPE_FRACTION)) | (is_false(at_end) & promising);
}

/* From the middle to the next probe. The vertices of parabolas tend to fall on one side, so when
 * the other has grown much the longer it is probed instead. */
INLINE real choose_offset(flanks f, real golden_share)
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

/* Answers where to probe next, or 0 for a member whose climb is over. */
INLINE real next_on_hill(hill *h, int i, real noise, real golden_share)
{
    const real left = h->middle.at[i] - h->left.at[i];
    const real right = h->right.at[i] - h->middle.at[i];
    const flanks f = {left, right, (h->middle.height[i] - h->left.height[i]) / left,
                      (h->middle.height[i] - h->right.height[i]) / right};
    h->climbing[i] &= is_worth_climbing(h, i, f, noise);
    return pick(h->climbing[i], h->middle.at[i] + choose_offset(f, golden_share), K(0.0));
}

/* A point below both its neighbours shows that rounding has taken over, and ends the climb. */
INLINE void take_spot(hill *h, int i, const spots *probed)
{
    const spot p = spot_get(probed, i);
    const spot middle = spot_get(&h->middle, i);
    const mask higher = h->climbing[i] & (p.height > middle.height);
    const mask on_right = p.at > middle.at;
    const mask sloping = p.height >= pick(on_right, h->right.height[i], h->left.height[i]);
    h->climbing[i] &= higher | (sloping & is_false(is_at_an_end(h, i)));

    const spot new_end = spot_pick(higher, middle, p);
    spot_set_where(is_false(higher ^ on_right), &h->left, i, new_end);
    spot_set_where(higher ^ on_right, &h->right, i, new_end);
    spot_set_where(higher, &h->middle, i, p);
}

/* Leaves the highest point met as the middle. A climb ends early once it is above `enough`. */
OUT_OF_LINE void climb(const watch *w, int k, rows from, scalar enough, hill *h)
{
    lanes noise;
    spots next;
    EACH (i)
        noise[i] = BY_PRECISION(K(0x1p-52), K(0x1p-23)) *
                   (absolute(h->left.height[i]) + absolute(h->right.height[i]));
    for (int probes = 0; probes < MOST_PROBES; probes++) {
        const real golden_share = probes < PARABOLIC_PROBES ? K(0.0) : K(0.381966);
        EACH (i) {
            h->climbing[i] &= h->middle.height[i] <= splat(enough);
            next.at[i] = next_on_hill(h, i, noise[i], golden_share);
        }
        if (!any_member(h->climbing))
            return;
        probe(w, from, next.at);
        read_probe(w, k, next.height);
        EACH (i)
            take_spot(h, i, &next);
    }
}

#endif
