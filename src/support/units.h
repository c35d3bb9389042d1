/* Factors to SI. Expressions and tables both multiply by these, so they give the same bits. */
#ifndef TT_SUPPORT_UNITS_H
#define TT_SUPPORT_UNITS_H

#define TT_PI 3.14159265358979323846
#define TT_DEGREE (TT_PI / 180)
#define TT_RPM (TT_PI / 30)

#endif
