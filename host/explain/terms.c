/* The fixed texts of a story: what its technical words mean, and where the readings differ. */
#include "explain/teller.h"

static const struct {
    const char *pattern;
    LitGlossaryEntry entry;
} glossary[] = {
    {"\\b\\d+:\\w+!?=", {"outcome", "the values at the end. 1:r0=0 says that the variable r0 of thread P1 holds 0"}},
    {"\\bplain\\b", {"plain", "not atomic: an access written *x or a[i]"}},
    {"\\bupdate", {"update", "an atomic read-modify-write, such as atomic_fetch_add or atomic_exchange"}},
    {"\\brelaxed\\b", {"relaxed", "atomic, but with no promise about the order of accesses to other locations"}},
    {"\\b(release|acquire|acq_rel|synchronis)",
     {"release, acquire", "when an acquire load reads a release store, the two synchronise. A release fence acts "
                          "through any atomic store after it, and an acquire fence through any atomic load before it. "
                          "acq_rel and seq_cst count as both"}},
    {"\\bhappen(s|ed)? before",
     {"happens before", "comes earlier in one thread, or is joined by a chain of such steps, synchronisation, barriers "
                        "and commands. Merely being earlier in time does not count"}},
    {"\\bprogram order", {"program order", "the order in which one thread's code runs its operations"}},
    {"\\brelease sequence",
     {"release sequence", "a release store and the updates that follow it without a break, which pass the release on. "
                          "Some models also count later stores of the same thread"}},
    {"\\bseq_cst", {"seq_cst", "sequentially consistent: the strongest memory order, and the default"}},
    {"\\bscope",
     {"scope", "the threads for which an atomic or a fence counts: a sub-group, a work-group, a device, or "
               "all devices and the host. Two scopes include each other if each holds both threads and, "
               "before OpenCL 3.1, they are the same"}},
    {"\\b(global|local) memory",
     {"global, local", "all work-groups share global memory, and each has local memory of its own. A fence or a "
                       "barrier orders only the memory that its flags name"}},
    {"\\b(strict|lenient) reading",
     {"reading", "where the specification is unclear, the strict reading promises the most that its text may mean, and "
                 "the lenient reading the least"}},
};

GPtrArray *terms_of(const LitStory *story)
{
    g_autoptr(GString) text = g_string_new(story->headline);
    for (guint s = 0; s <= story->scenes->len; s++) {
        const GPtrArray *sentences =
            s < story->scenes->len ? ((const LitScene *)story->scenes->pdata[s])->sentences : story->notes;
        for (guint i = 0; i < sentences->len; i++)
            g_string_append_printf(text, " %s", (const char *)sentences->pdata[i]);
    }
    /* A picture also shows each event's manner. */
    for (guint s = 0; s < story->scenes->len; s++) {
        const GArray *events = ((const LitScene *)story->scenes->pdata[s])->events;
        for (guint e = 0; e < events->len; e++)
            g_string_append_printf(text, " %s", g_array_index(events, LitStoryEvent, e).manner);
    }
    GPtrArray *terms = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(glossary); i++)
        if (g_regex_match_simple(glossary[i].pattern, text->str, G_REGEX_CASELESS, 0))
            g_ptr_array_add(terms, (gpointer)&glossary[i].entry);
    return terms;
}

const char *point_in_dispute(LitDisputedPoint point)
{
    static const char *const points[LIT_POINTS] = {
        [LIT_POINT_SEQUENCE] = "In it only updates continue a release sequence, as in C++20, and a later store of the "
                               "releasing thread does not.",
        [LIT_POINT_CROSSING] = "In it, seq_cst operations that synchronise in one memory order nothing in the other, "
                               "unless they are fences with both flags.",
        [LIT_POINT_VERSION] = "OpenCL 2.0 promises one order only if all seq_cst operations have the same scope, and "
                              "here they differ.",
        [LIT_POINT_SCOPES] = "In it, seq_cst orders only operations whose scopes include each other, and here they do "
                             "not.",
        [LIT_POINT_REGIONS] = "In it, seq_cst orders global memory and local memory apart, and a seq_cst fence only "
                              "the memory that its flags name.",
        [LIT_POINT_MIXED_ORDERS] = "This cycle mixes seq_cst with weaker orders. The usual way to compile those for "
                                   "POWER and ARMv7 does not keep one order then, so the lenient reading asks only "
                                   "what C++20 asks too.",
    };
    return points[point];
}
