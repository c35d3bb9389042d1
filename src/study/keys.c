/* The names that a model must leave to studies and results. */
#include "study/draft.h"

const char *const tt_study_keys[] = {
    "model",   "method",     "step",   "tolerance", "duration",     "values",      "table",
    "ignore",  "samples",    "seed",   "sampler",   "correlations", "sensitivity", "record",
    "stop",    "save",       "verify", "events",    "derivatives",  "lyapunov",    "start_time",
    "discard", "start_from", "check",  "ellipse",   "quantiles",    NULL};

const char *const tt_result_names[] = {
    "member",     "status",     "energy_error", "row",           "sample",      "time",
    "trajectory", "statistics", "moment",       "failure_share", "sensitivity", "label",
    "name",       "case",       "id",           "notes",         NULL};
