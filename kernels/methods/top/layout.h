/* The order of the top's inputs and quantities, for its description and its kernels. */
#ifndef TT_KERNELS_METHODS_TOP_LAYOUT_H
#define TT_KERNELS_METHODS_TOP_LAYOUT_H

enum {
    TOP_I1,
    TOP_I3,
    TOP_M,
    TOP_G,
    TOP_L,
    TOP_PHI_0,
    TOP_THETA_0,
    TOP_PSI_0,
    TOP_PHI_DOT_0,
    TOP_THETA_DOT_0,
    TOP_PSI_DOT_0,
    TOP_INPUTS
};

enum {
    TOP_PHI,
    TOP_THETA,
    TOP_PSI,
    TOP_PHI_DOT,
    TOP_THETA_DOT,
    TOP_PSI_DOT,
    TOP_ENERGY,
    TOP_P_PHI,
    TOP_P_PSI,
    TOP_QUANTITIES
};

#endif
