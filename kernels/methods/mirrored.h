/* The table of a symmetric scheme stops at its middle. */
#ifndef TT_KERNELS_METHODS_MIRRORED_H
#define TT_KERNELS_METHODS_MIRRORED_H

/* Where entry k is in such a table, of `count` entries in all. */
#define MIRRORED(k, count) (2 * (k) < (count) ? (k) : (count)-1 - (k))

#endif
