/* The numbers in a summary as people read it. */
#ifndef TT_OUTPUT_SUMMARY_TABLES_H
#define TT_OUTPUT_SUMMARY_TABLES_H

#include "output/page.h"
#include "output/summary.h"

/* Each table is followed by an empty line. */
void tt_summary_add_tables(tt_page *page, const tt_summary *summary);

#endif
