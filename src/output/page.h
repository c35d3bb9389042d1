/* Text for a terminal: entries wrapped beside their headings, and rows under a name and a unit. */
#ifndef TT_OUTPUT_PAGE_H
#define TT_OUTPUT_PAGE_H

#include "model/model.h"
#include "output/summary.h"
#include "support/text.h"

/* Start from {0}, and fit every label before the first line. */
typedef struct tt_page {
    tt_text text;
    tt_text entry; /* what is being written to the right of a heading */
    int name_width, unit_width;
} tt_page;

void tt_page_fit(tt_page *page, const tt_label *label);

/* Each moves the entry to the page. */
void tt_page_place_under(tt_page *page, const char *heading);
void tt_page_place_row(tt_page *page, const tt_label *label);

/* A row of a table: its label, then its cells, and then "\n". A NaN is shown as a dash. */
void tt_page_begin_row(tt_page *page, const tt_label *label);
void tt_page_add_heading(tt_page *page, const char *heading, int digits);
void tt_page_add_number(tt_page *page, double number, int digits);

/* The numbers in a summary as people read it. */

/* Each table is followed by an empty line. */
void tt_summary_add_tables(tt_page *page, const tt_summary *summary);
void tt_summary_add_ellipse(tt_page *page, const tt_summary *summary);
void tt_summary_add_checks(tt_page *page, const tt_summary *summary);

#endif
