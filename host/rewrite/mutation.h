/* mutation.h: what the files behind mutate.h share. A rewrite reads the test and edits a copy of its text. The edit is
 * dropped if the parser refuses it or it needs a missing feature, so a rewrite need only guard what a test means. */
#pragma once

#include "syntax/print.h"

/* What the input location holds. The compiler cannot know it, so one value is as good as many. */
enum { LIT_INPUT_VALUE = 2 };

typedef struct {
    GRand *random;
    const LitTest *test;
    const LitThread *thread; /* the one to rewrite; never a host thread */
    GString *text;           /* the test's source at first, so several edits must go from the last to the first */
    const char *input;       /* the name of a location that no thread writes, or NULL if there was no room for it */
    guint64 written;         /* the locations that some thread writes */
    GStringChunk *strings;   /* owns each string that the functions below return */
    int n_names;
} LitMutation;

/* Returns whether it made an edit. */
typedef gboolean LitMutator(LitMutation *m);

/* mutate_flow.c */
LitMutator lit_add_dead_code, lit_add_branch, lit_add_jump, lit_add_loop, lit_add_helper, lit_add_fence,
    lit_add_barriers;

/* mutate_call.c */
LitMutator lit_copy_into_arms, lit_compute_operand, lit_compute_index, lit_compute_result, lit_copy_through_register,
    lit_strengthen_order, lit_widen_modes, lit_hide_mode, lit_cast_address, lit_add_load, lit_add_update,
    lit_store_by_exchange, lit_load_by_update;

/* mutation.c */
int lit_mutation_roll(LitMutation *m, int choices);
#define LIT_DRAW_FROM(m, array) ((array)[lit_mutation_roll(m, G_N_ELEMENTS(array))])

const char *lit_mutation_text(LitMutation *m, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *lit_source_of(LitMutation *m, LitSpan span);
const char *lit_fresh_name(LitMutation *m, char letter);

/* Always true, so that a rewrite can end with it. */
gboolean lit_splice(LitMutation *m, LitSpan span, const char *text);

/* An expression that is nothing but this text, for use below a node that goes to lit_code_of. */
LitNode lit_verbatim(const char *text);
const char *lit_code_of(LitMutation *m, const LitNode *expression);

/* Fills in a pattern. $S is `code`, $i and $j are new registers, and $0 to $3 are those numbers, mostly worked out from
 * the input. $T is true and $F is false; they may use the registers that the thread has set before `place`. */
const char *lit_expand(LitMutation *m, const char *pattern, const char *code, LitPos place);

/* The thread's statements at every depth. */
GPtrArray *lit_statements(const LitThread *thread);

/* Whether it is a fence, or an access to a location that is written. Loads of inputs steer loops and barriers, which
 * the checker and the harness follow best as they are. */
gboolean lit_is_worth_rewriting(const LitMutation *m, const LitNode *node);

/* One such call of the thread, or NULL. */
typedef gboolean LitCallFilter(const LitMutation *m, const LitNode *call);
const LitNode *lit_draw_call(LitMutation *m, LitCallFilter *fits);
