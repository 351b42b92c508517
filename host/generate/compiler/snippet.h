/* snippet.h: what a thread does from the first to the second of two accesses that must stay in order. One snippet
 * serves store buffering, which an x86 CPU shows, and message passing and load buffering, which need a GPU.
 *
 * A snippet is steps joined by " | ". A step is a line of C, in which *one and *two are loaded values, or else
 * `WHAT ORDER [HOW]...`:
 *
 * - WHAT is `first` or `second`, the shape's two accesses; `fence`, `barrier` or `mem_fence`; `load`, `store` or
 *   `exchange`, of a location that only this thread has; `flag_test_and_set`, of a flag that both have; `update`, the
 *   thread's LitUpdate; or `reread`, a load of the update's location.
 * - ORDER is an order's word; `needed`, the weakest with which the shape forbids its outcome; or `one-way`, which is
 *   release for a store and acquire for a load.
 * - HOW is `narrow` or `wide`, for the scope of one work-group or of all devices; `other-flags` or `both-flags`;
 *   `spare`, for another value or register; `cas`, which makes a load a compare-exchange that must fail; `rmw`, which
 *   makes an access a read-modify-write; `default`, for the form without order and scope; or `runtime-LETTERS`, as in
 *   LitNode. */
#pragma once

#include "generate/compiler/builder.h"

/* A read-modify-write of the location x, which both threads share. */
typedef struct {
    const LitBuiltin *builtin;
    LitForm form;
    LitType type;
    LitValue initial, operand; /* a compare-exchange expects the initial value */
    gboolean is_loaded, is_used;
} LitUpdate;

typedef struct {
    const char *steps;
    const LitUpdate *update; /* if a step needs one */
} LitSnippet;

/* `shape` is "SB", "MP" or "LB", and its locations have this type. */
LitTestBuilder *lit_build_from_snippets(const char *shape, const LitSnippet snippets[2], const LitPlacement *placement,
                                        LitType type);

/* Two relaxed updates, and a condition that holds if neither is lost. NULL if a loss would not show. */
LitTestBuilder *lit_build_lost_update(const LitUpdate updates[2], const LitPlacement *placement);
