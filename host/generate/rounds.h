/* rounds.h: the ways in which one round of a series raises its flag and reads it, as a table. */
#pragma once

#include "generate/variant.h"

/* The sender changes `initial` to `sent`. */
typedef struct {
    const char *word;
    const char *send, *receive; /* words of lit_function_for */
    int initial, send_operand, sent, receive_operand;
    LitAccessKind kind;
    gboolean fails; /* the receiver's compare-exchange expects a value that is never there */
    /* If there are fences, they give the order, and the accesses are relaxed. */
    const char *release_fence, *acquire_fence;
    LitOrder fence_order;
    gboolean has_both_flags;
} LitSeriesRound;

/* The word must be in the table. */
const LitSeriesRound *lit_series_round_find(const char *word);
