/* lattice.h: the ways in which a test's synchronisation can vary, as steps up from a weakest form.
 * A choice is a set of steps that holds what each of them implies. A stronger choice is a superset. */
#pragma once

#include "model/analysis.h"
#include "rewrite/change.h"

enum {
    LIT_MAX_STEPS = 512,
    LIT_MAX_SITES = 8192,
    LIT_CROWD = 4, /* from this many on, threads that share their code change together */
};

typedef struct {
    guint64 words[LIT_MAX_STEPS / 64];
} LitSteps;

static inline gboolean steps_have(const LitSteps *steps, guint step)
{
    return (steps->words[step / 64] >> step % 64 & 1) != 0;
}

static inline void steps_add(LitSteps *steps, guint step)
{
    steps->words[step / 64] |= 1ULL << step % 64;
}

static inline LitSteps steps_or(LitSteps a, const LitSteps *b)
{
    for (size_t w = 0; w < G_N_ELEMENTS(a.words); w++)
        a.words[w] |= b->words[w];
    return a;
}

static inline LitSteps steps_minus(LitSteps a, const LitSteps *b)
{
    for (size_t w = 0; w < G_N_ELEMENTS(a.words); w++)
        a.words[w] &= ~b->words[w];
    return a;
}

static inline gboolean steps_within(const LitSteps *a, const LitSteps *b)
{
    for (size_t w = 0; w < G_N_ELEMENTS(a->words); w++)
        if (a->words[w] & ~b->words[w])
            return FALSE;
    return TRUE;
}

/* A strength as bits, so that a stronger one has all the bits of a weaker one. */
typedef enum {
    LIT_GRADE_ATOMIC = 1 << 0,
    LIT_GRADE_ACQUIRE = 1 << 1,
    LIT_GRADE_RELEASE = 1 << 2,
    LIT_GRADE_SEQ_CST = 1 << 3,
    LIT_GRADE_FAILURE_ACQUIRE = 1 << 4,
    LIT_GRADE_FAILURE_SEQ_CST = 1 << 5,
    LIT_GRADE_GLOBAL = 1 << 6,
    LIT_GRADE_LOCAL = 1 << 7,
    LIT_GRADE_WORK_GROUP = 1 << 8,
    LIT_GRADE_DEVICE = 1 << 9,
    LIT_GRADE_ALL_DEVICES = 1 << 10,

    LIT_GRADE_ORDER = LIT_GRADE_ACQUIRE | LIT_GRADE_RELEASE | LIT_GRADE_SEQ_CST,
    LIT_GRADE_FAILURE = LIT_GRADE_FAILURE_ACQUIRE | LIT_GRADE_FAILURE_SEQ_CST,
    LIT_GRADE_FLAGS = LIT_GRADE_GLOBAL | LIT_GRADE_LOCAL,
    LIT_GRADE_SCOPE = LIT_GRADE_WORK_GROUP | LIT_GRADE_DEVICE | LIT_GRADE_ALL_DEVICES,
} LitGrade;

/* A call, or a place for a fence or a barrier. */
typedef struct {
    LitCodeChange change; /* but for its strength */
    guint leader;         /* the site whose grade it has: itself, or an earlier one that it changes with */
    unsigned floor;       /* its grade without any step */
    int surcharge;        /* what it costs to change it at all */
    guint first_step, end_step;
} LitSite;

typedef struct {
    guint site;
    unsigned grade;
    gboolean is_scope;
    LitSteps implied, implying; /* both with itself */
} LitLatticeStep;

/* For a test that was lifted from a kernel. There one site stands for all that comes from one place in the kernel. */
typedef struct LitRewriter LitRewriter;
struct LitRewriter {
    LitTest *(*changed_test)(const LitRewriter *rewriter, const GArray *changes); /* as lit_changed_test */
};

/* Points into the test, which must outlive it. */
typedef struct {
    const LitTest *test;
    LitRules rules;
    const LitRewriter *rewriter; /* or NULL */
    GArray *sites, *steps;
    LitSteps all;
    unsigned scopes_in_use; /* a bit for each LitScope that some site has, or needs to reach a thread */
    const GArray *barriers; /* LitCodeChange that every choice makes as well, or NULL */
} LitLattice;

#define LIT_SITE(lattice, index) (&g_array_index((lattice)->sites, LitSite, index))
#define LIT_STEP(lattice, index) (&g_array_index((lattice)->steps, LitLatticeStep, index))

/* With `goes_up`, steps up from the test as written; an order or scope that needs a `lacking` feature starts at its
 * weakest. Otherwise steps that lead up to it, in which atomics stay atomic, and code that never runs stays as it is.
 * Fails with LIT_TEST_ERROR_TOO_BIG. */
LitLattice *lit_lattice_new(const LitAnalysis *analysis, gboolean goes_up, LitFeatures lacking, GError **error);

/* The same for sites of the caller's choice, which it takes. Among them may be places for a new barrier. */
LitLattice *lit_lattice_of(const LitTest *test, LitRules rules, GArray *sites, gboolean goes_up, LitFeatures lacking,
                           GError **error);

void lit_lattice_free(LitLattice *lattice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitLattice, lit_lattice_free)

/* sites.c: the test's LitSite, without their steps, in the order of the text. Going up, they are all its calls and the
 * places for fences; going down, the calls that some execution makes. */
GArray *lit_sites_of(const LitAnalysis *analysis, gboolean goes_up);

/* Of the changes of a choice, drops those to code that never runs once all are made. */
void lit_drop_idle_changes(const LitLattice *lattice, const LitSteps *choice, GArray *changes);

static inline gboolean lit_site_is_new(const LitSite *site)
{
    return lit_change_adds(&site->change);
}

static inline gboolean lit_site_is_barrier(const LitSite *site)
{
    return !lit_site_is_new(site) && lit_node_does(site->change.node, LIT_BARRIER);
}

/* choice.c */
unsigned lit_grade_of_scope(LitScope scope);
unsigned lit_grade_as_written(const LitNode *call);

/* 0 for a fence or a barrier that orders nothing. */
unsigned lit_lattice_grade(const LitLattice *lattice, guint site, const LitSteps *choice);

/* The LitCodeChange that turn the test into this choice. A new fence that takes a scope step of `spread`, which may be
 * NULL, stands at its narrower scopes as well. */
GArray *lit_lattice_changes(const LitLattice *lattice, const LitSteps *choice, const LitSteps *spread);

/* A rough guide to what a choice costs at run time. */
int lit_lattice_cost(const LitLattice *lattice, const LitSteps *choice);

/* The test with those changes, or NULL if it has outgrown a limit. */
LitTest *lit_lattice_test(const LitLattice *lattice, const LitSteps *choice, const LitSteps *spread);

LitTest *lit_lattice_changed_test(const LitLattice *lattice, const GArray *changes);

enum { LIT_MAX_CHOICES = 2000 };

/* Why a list may be incomplete. */
typedef enum { LIT_WHOLE, LIT_CUT_BY_TIME, LIT_CUT_BY_COUNT, LIT_CUT_BY_CHECKER, LIT_CUT_TO_THE_BEST } LitCut;

/* search.c: the minimal choices within lattice->all that are right, as LitSteps. Each has been checked as text. Starts
 * no check after the deadline, nor if it `is_optional` after one that was too big. Sets `*cut` if it leaves some out.
 */
GArray *lit_minimal_choices(const LitLattice *lattice, gint64 deadline, gboolean is_optional, LitCut *cut);

/* Rules under which a stronger choice is never worse, and what fails, fails under the real ones too. They point to
 * `model`, which this fills in. */
LitRules lit_loose_rules(LitRules rules, LitModel *model);
