/* Telling when crossings come so thick that a member can get no further: a ball at its Zeno time,
 * or a motion that slides along a switch. */
#ifndef TT_KERNELS_MONITOR_PILE_UP_H
#define TT_KERNELS_MONITOR_PILE_UP_H

#include "kernels/monitor/trigger.h"

/* A crossing follows at once if it comes within this share of the time or the step, or if the
 * function has been no further from 0 meanwhile than so many times its rounding. */
#define NO_TIME BY_PRECISION(K(0x1p-40), K(0x1p-19))
#define NO_DISTANCE BY_PRECISION(K(1024.0), K(16.0))

/* So many such crossings in a row are a pile-up. */
#define LONGEST_STREAK K(8.0)

/* This bounds the work of one step, and so the time of a launch. */
#define MOST_CROSSINGS K(65536.0)

/* Counts the crossing, for the members that have made it. */
INLINE mask piles_up(const monitor *m, approach a, mask crossed, real step)
{
    const real now = register_get(m, TT_NOW, a.i);
    const real interval = absolute(now - row_get(a.r, TT_CROSSED_AT, a.i));
    const real rate = absolute(toward(a, TT_RATE));
    const mask at_once =
        (interval <= NO_TIME * greater(absolute(now), step)) |
        ((rate > K(0.0)) & (rate * interval <= NO_DISTANCE * row_get(a.r, TT_NOISE, a.i)));
    const real streak = pick(at_once, row_get(a.r, TT_STREAK, a.i) + K(1.0), K(0.0));
    row_set_where(crossed, a.r, TT_CROSSED_AT, a.i, now);
    row_set_where(crossed, a.r, TT_STREAK, a.i, streak);
    return crossed & (streak >= LONGEST_STREAK);
}

/* The count begins again with each step, and each time that equal steps reach their next. */
INLINE mask is_crowded(const monitor *m, int i, mask crossed)
{
    const real crossings = register_get(m, TT_CROSSINGS, i) + K(1.0);
    register_set_where(crossed, m, TT_CROSSINGS, i, crossings);
    return crossed & is_false(crossings < MOST_CROSSINGS);
}

#endif
