/* probe.h: a kernel that is compiled and lifted once, with a marker wherever something could be added. Any choice of
 * changes is then tried on the lifted text, in all work-items at once. */
#pragma once

#include "advise/fault.h"
#include "advise/kernel/calls.h"
#include "advise/lattice.h"

/* All that comes from one call, access or marker of the kernel. */
typedef struct {
    LitKernelEdit edit;                  /* but for its strength. It has no code if that is not known */
    GPtrArray *calls;                    /* LitLiftedCall */
    gboolean takes_barrier, takes_fence; /* of a marker */
    gboolean is_signal;                  /* as all its calls are */
    gboolean is_removed;                 /* in every choice; the caller sets it */
} LitProbeSite;

typedef struct {
    const LitClfile *file;
    const LitSyntaxTree *tree;
    LitKernelLaunch launch;
    LitRules rules;
    LitFeatures lacking;
    gboolean goes_up;
    const GArray *places;     /* LitKernelPlace, or NULL */
    const GPtrArray *updates; /* the LitSyntax that become atomic in every choice */
} LitProbeRequest;

typedef struct {
    LitRewriter rewriter;
    LitProbeRequest request;
    LitLifted *lifted;
    GArray *calls;
    GPtrArray *sites; /* in the order of the kernel's text */
    GHashTable *site_of_node;
    LitLattice *lattice;
    gboolean ignores_assertions; /* the caller sets it */
} LitKernelProbe;

/* Fails as clfile.h says. */
LitKernelProbe *lit_probe_new(const LitProbeRequest *request, GError **error);
void lit_probe_free(LitKernelProbe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitKernelProbe, lit_probe_free)

/* Makes the lattice of the sites that can change and are not removed. Fails with LIT_TEST_ERROR_TOO_BIG. */
gboolean lit_probe_relate(LitKernelProbe *probe, GError **error);

static inline const LitLiftedCall *lit_first_call(const LitProbeSite *site)
{
    return site->calls->pdata[0];
}

const LitProbeSite *lit_probe_site_of(const LitKernelProbe *probe, const LitNode *node);

/* Whether the kernel writes it as an atomic of OpenCL 1.x. */
gboolean lit_site_is_legacy(const LitProbeSite *site);

/* Whether the work-items of some group cannot all pass it alike. */
gboolean lit_site_diverges(const LitKernelProbe *probe, const LitProbeSite *site);

typedef struct {
    LitRightness rightness;
    LitRaceKind race;
    const LitProbeSite *racers[2]; /* of a race, though either may be NULL */
    gboolean hangs, fails_assertion;
} LitProbeVerdict;

/* Judges a choice by the loose rules, so that if it is wrong, so is each that is weaker. */
LitProbeVerdict lit_probe_judge(const LitKernelProbe *probe, const LitSteps *choice);
