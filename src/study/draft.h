/* A design on its way from a study. Each stage fills its own fields, in the order listed here. */
#ifndef TT_STUDY_DRAFT_H
#define TT_STUDY_DRAFT_H

#include "model/formula/formula.h"
#include "study/design.h"
#include "study/fields.h"
#include "study/study.h"

typedef struct tt_draft {
    const tt_study *study;
    const tt_stored_design *stored; /* NULL unless the design is being restored */
    size_t linearized;              /* 0; or the columns for each input of a linearized design */
    tt_design *design;
    tt_system system; /* the design's model, parsed; to be freed once the last stage is done */
    const char **differentiated; /* the names of those outputs */
    tt_value *values;            /* the design's, while they may change */
    size_t *varying;
    struct tt_earlier *earlier; /* under `start_from`, unless the design is being restored */
    const tt_node **texts;      /* for each input that `values` gives as one number or expression */
    /* The names that expressions use and the model lacks, ending in NULL. */
    const char **wanted;
    bool wants_any; /* one of those expressions could not be parsed */
} tt_draft;

tt_status tt_draft_model(tt_draft *draft, tt_error *error);
tt_status tt_draft_extras(tt_draft *draft, tt_error *error);
tt_status tt_draft_values(tt_draft *draft, tt_error *error);
tt_status tt_draft_rows(tt_draft *draft, tt_error *error);
tt_status tt_draft_attitude(tt_draft *draft, tt_error *error);
tt_status tt_draft_expressions(tt_draft *draft, tt_error *error); /* fills system.input_ids */
tt_status tt_draft_samples(tt_draft *draft, tt_error *error);
tt_status tt_draft_correlations(tt_draft *draft, tt_error *error);
tt_status tt_draft_derived(tt_draft *draft, tt_error *error);
tt_status tt_draft_save(tt_draft *draft, tt_error *error);
tt_status tt_draft_steps(tt_draft *draft, tt_error *error);
tt_status tt_draft_check_model(tt_draft *draft, tt_error *error); /* against the fixed values */
tt_status tt_draft_outputs(tt_draft *draft, tt_error *error);
tt_status tt_draft_velocity(tt_draft *draft, tt_error *error); /* whether a load depends on it */
tt_status tt_draft_bounds(tt_draft *draft, tt_error *error);
tt_status tt_draft_sensitivity(tt_draft *draft, tt_error *error);
tt_status tt_draft_ellipse(tt_draft *draft, tt_error *error);
tt_status tt_draft_quantiles(tt_draft *draft, tt_error *error);

/* Part of tt_draft_steps. If there is a `step`, it gives its length for the design's duration. */
tt_status tt_draft_timing(tt_draft *draft, const tt_node *step, double *length, tt_error *error);

/* For `start_from`. The first is part of tt_draft_extras, and the next two of tt_draft_rows. */
tt_status tt_draft_open_earlier(tt_draft *draft, tt_error *error);
tt_status tt_draft_earlier_rows(tt_draft *draft, tt_error *error);
void tt_draft_continue_events(tt_draft *draft);
/* Part of tt_draft_outputs. It follows the program's assembly, so as to change none of its bits. */
tt_status tt_draft_check_starts(tt_draft *draft, tt_formulas *formulas, tt_error *error);
void tt_draft_close_earlier(tt_draft *draft);

/* Whether a name is free for a value that is not the model's. */
bool tt_may_be_extra(const tt_draft *draft, const char *name);
tt_status tt_draft_add_extra(tt_draft *draft, const char *name, tt_error *error);

/* A table is read for a copy of the model that also has the wanted names as inputs. The second
 * makes extra values of those that it turns out to have. */
tt_status tt_draft_model_for_table(tt_draft *draft, tt_model *widened, tt_error *error);
tt_status tt_draft_table_extras(tt_draft *draft, const tt_model *widened, tt_error *error);

tt_status tt_read_constant(const tt_node *node, tt_range range, tt_value *value, tt_error *error);

/* Whether an expression of the independent inputs reads one that varies among the members. */
bool tt_draft_differs(tt_draft *draft, tt_id id);

/* Copies some such expressions from the system, to last as long as the design. */
tt_status tt_draft_excerpt(tt_draft *draft, const tt_id *roots, size_t count, tt_excerpt *excerpt,
                           tt_error *error);

/* Whether an entry of `values` is `attitude_0`, which is no input and is left to tt_draft_attitude.
 */
bool tt_is_whole_attitude(const tt_model *model, const char *name);

/* Whether an input of a body is phi_0, theta_0 or psi_0. */
bool tt_is_euler_start(const tt_model *model, size_t input);

/* Parts of tt_draft_outputs, since all that is monitored makes one program. The second comes once
 * that has been assembled. */
tt_status tt_draft_stop(tt_draft *draft, tt_formulas *formulas, tt_error *error);
tt_status tt_draft_events(tt_draft *draft, const tt_formulas *formulas, tt_output *outputs,
                          tt_error *error);

/* The same for the keys `derivatives` and `lyapunov`. The second comes after the events. */
tt_status tt_draft_tangents(tt_draft *draft, tt_formulas *formulas, tt_error *error);
tt_status tt_draft_tangent_columns(tt_draft *draft, const tt_formulas *formulas,
                                   tt_output **outputs, tt_error *error);

/* The last part of tt_draft_outputs, since a check may use any other output. */
tt_status tt_draft_checks(tt_draft *draft, tt_output **outputs, tt_error *error);

/* Fails unless the name is fit and free for a new column, which is a "record" or a "check". */
tt_status tt_check_column_name(const tt_design *design, const char *name, const char *what,
                               tt_place place, tt_error *error);

/* Whether the results have a column or a dimension of this name so far. */
bool tt_is_taken(const tt_design *design, const char *name);

/* An expression with single spaces, which lives as long as the design; NULL if memory runs out. */
const char *tt_draft_one_line(tt_draft *draft, const char *text, size_t length);

/* NULL if the study has no such key. */
static inline const tt_node *tt_draft_key(const tt_draft *draft, const char *key)
{
    return tt_node_find(draft->study->root, key);
}

/* tt_study_path, living as long as the design. */
const char *tt_draft_path(tt_draft *draft, const tt_node *path);

/* Gives the design `factor` times as many members, within the limit. */
tt_status tt_draft_multiply(tt_draft *draft, uint64_t factor, tt_place place, tt_error *error);

/* The index of an input, or the model's input_count if it has none of that name. */
size_t tt_input_index(const tt_model *model, const char *name);

/* The same, but failing with the nearest name. */
tt_status tt_input_find(const tt_model *model, const char *name, tt_place place, size_t *input,
                        tt_error *error);

/* The same for a value that the study gives, which an expression might have used. */
tt_status tt_draft_find_given(const tt_draft *draft, const char *name, tt_place place,
                              size_t *input, tt_error *error);

/* The index of the output that has this name, failing with the nearest. */
tt_status tt_output_find(const tt_design *design, const char *name, tt_place place, size_t *output,
                         tt_error *error);

/* The inputs that a stored design names, between spaces. The list lives as long as the design. */
tt_status tt_draft_stored_inputs(tt_draft *draft, const char *names, size_t **inputs, size_t *count,
                                 tt_error *error);

/* "min", "max", "mean" and "std" by tt_record_kind, ending in NULL. */
extern const char *const tt_record_names[];

/* Columns, dimensions and groups that a result may have whatever its model, ending in NULL. */
extern const char *const tt_result_names[];

#endif
