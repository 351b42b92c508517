/* draft.h: a test of a shape under construction, as straight-line steps. Its variant decides how each is written,
 * and its key tells whether it is another test in all but names. */
#pragma once

#include "generate/call.h"

enum { LIT_MAX_DRAFT_STEPS = 32, LIT_MAX_DRAFT_LOCATIONS = 13 };

typedef struct {
    int thread;
    const LitBuiltin *builtin;
    LitOrder order;
    int location; /* -1 for a fence or barrier */
    LitValue value;
    gboolean is_kept; /* in a register, which the condition compares with `sought` */
    LitValue sought;
} LitDraftStep;

/* What the condition asks of the sought values. */
typedef enum { LIT_ASKS_ALL, LIT_ASKS_ANY, LIT_ASKS_ANY_TWO, LIT_ASKS_NOT_ALL } LitDraftQuestion;

/* Starts as zeros, but for the variant. */
typedef struct {
    const LitVariant *variant;
    LitType type;
    LitDraftStep steps[LIT_MAX_DRAFT_STEPS];
    int n_steps, n_threads, n_locations;
    guint32 fenced; /* a bit for each thread that has a fence */
    gboolean has_fence_location;
    LitValue initial; /* of the first location */
    struct {
        gboolean is_observed, is_sought;
        LitValue sought;
    } finals[LIT_MAX_DRAFT_LOCATIONS];
    LitDraftQuestion question;
    gboolean is_staged; /* each thread is a stage of its own */
    guint32 host_stages;
    gboolean is_impossible; /* it calls a built-in that does not exist for its type or pointers */
} LitDraft;

LitDraft lit_draft_start(const LitVariant *variant, int n_locations);

/* Steps go to the thread that was started last. */
void lit_draft_thread(LitDraft *draft);
void lit_draft_store(LitDraft *draft, int location, LitValue value);
void lit_draft_load(LitDraft *draft, int location, LitValue sought);
void lit_draft_relaxed_exchange(LitDraft *draft, int location, LitValue value, LitValue sought);
void lit_draft_fence(LitDraft *draft, gboolean follows_read, gboolean precedes_write);

/* lit_function_for, in the current thread's style. */
const LitBuiltin *lit_draft_choose(const LitDraft *draft, const char *word);

/* Of the first location. It is sought to start from the initial value. */
void lit_draft_update(LitDraft *draft, const LitBuiltin *update, LitValue value);

/* draft_text.c */
char *lit_draft_text(const LitDraft *draft, const char *name, const char *description);

/* The same for drafts that differ only by a rotation of their threads, and by the names of locations and values. */
char *lit_draft_key(const LitDraft *draft);
