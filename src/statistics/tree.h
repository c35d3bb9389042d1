/* Moments whose bits do not depend on how members were shared out, or in what order they came.
 *
 * Members are summed in leaves that are aligned on their numbers, and leaves are joined in one
 * fixed binary tree. Only the subtrees whose siblings have yet to come are kept, so memory is flat.
 */
#ifndef TT_STATISTICS_TREE_H
#define TT_STATISTICS_TREE_H

#include "statistics/moments.h"
#include "support/bytes.h"

/* Start from the shape and the leaf, and zeros. */
typedef struct tt_tree {
    tt_moments_shape shape;
    size_t leaf;
    tt_moments **subtrees; /* in the order of their members */
    size_t count, capacity;
} tt_tree;

/* The members in a leaf. Work is shared out in whole leaves, so a small ensemble has small ones. */
size_t tt_leaf_members(const tt_design *design);

/* The members begin a leaf, and end one or end the ensemble. */
tt_status tt_tree_add(tt_tree *tree, const tt_observations *seen, tt_error *error);

/* Takes the moments of one leaf, even if it fails. They are NULL if memory ran out. */
tt_status tt_tree_add_leaf(tt_tree *tree, uint64_t first_member, tt_moments *leaf, tt_error *error);

void tt_tree_pack(const tt_tree *tree, tt_text *bytes);
tt_status tt_tree_absorb(tt_tree *tree, tt_reader *reader, tt_error *error);

/* The moments of all that it holds, to free(); NULL if memory runs out. */
tt_moments *tt_tree_total(const tt_tree *tree);

/* Leaves it empty, and fit for use. */
void tt_tree_clear(tt_tree *tree);

#endif
