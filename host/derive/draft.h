/* draft.h: a straight-line test under construction, and how a style and a placement turn it into text. */
#pragma once

#include "syntax/test.h"

typedef struct {
    const char *suffix, *phrase;
    gboolean is_one_group;
    LitSpace space;
} LitPlacement;

typedef enum {
    LIT_FORM_EXPLICIT,
    LIT_FORM_IMPLICIT, /* atomic_store(x, 1) */
    LIT_FORM_UPDATES,  /* stores are exchanges, and loads add 0 */
    LIT_FORM_LEGACY,   /* the same with the functions of OpenCL 1.x */
} LitForm;

/* How accesses are written, and which fences stand between those of one thread. */
typedef struct {
    const char *suffix, *phrase;
    unsigned placements; /* a bit for each row of the table of placements */
    LitOrder store, load;
    LitOrder fence; /* acquire: after reads; release: before writes; acq_rel: whichever fits; seq_cst: always */
    LitForm form;
} LitStyle;

typedef struct {
    const LitStyle *style;
    const LitPlacement *placement;
    GString *threads, *observed, *condition;
    int n_threads, n_locations, n_registers, n_fences;
    int initial;          /* of the first location */
    gboolean is_on_flags; /* every location is an atomic_flag */
} LitDraft;

LitDraft *lit_draft_new(const LitStyle *style, const LitPlacement *placement, int n_locations);
void lit_draft_free(LitDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitDraft, lit_draft_free)

/* Statements go to the thread that was started last. A read puts `sought` into the condition. */
void lit_draft_thread(LitDraft *draft);
void lit_draft_store(LitDraft *draft, int location, int value);
void lit_draft_load(LitDraft *draft, int location, int sought);
void lit_draft_update(LitDraft *draft, const char *function, int value, int sought); /* of the first location */
void lit_draft_fence(LitDraft *draft, gboolean follows_read, gboolean precedes_write);

/* Observes a location's final value, and puts it into the condition unless `sought` is negative. */
void lit_draft_final(LitDraft *draft, int location, int sought);

char *lit_draft_text(const LitDraft *draft, const char *name, const char *description);
