#include "generate/variant.h"

#include <string.h>

/* clang-format off */
static const LitPlacement placements[] = {
    {"apart",         "across work-groups",                                   LIT_THREADS_APART,        LIT_DEVICE,      0},
    {"both-flags",    "across work-groups, with both fence flags",            LIT_THREADS_APART,        LIT_DEVICE,      LIT_BOTH_FLAGS},
    {"generic",       "across work-groups, through generic pointers",         LIT_THREADS_APART,        LIT_DEVICE,      LIT_VIA_GENERIC},
    {"all-devices",   "across work-groups, at all-devices scope",             LIT_THREADS_APART,        LIT_ALL_DEVICES, 0},
    {"wg",            "in one work-group, on global memory",                  LIT_THREADS_IN_GROUP,     LIT_WORK_GROUP,  0},
    {"wg-device",     "in one work-group, at device scope",                   LIT_THREADS_IN_GROUP,     LIT_DEVICE,      0},
    {"local",         "in one work-group, on local memory",                   LIT_THREADS_IN_GROUP,     LIT_WORK_GROUP,  LIT_ALL_LOCAL},
    {"local-generic", "in one work-group, on local memory through generic pointers", LIT_THREADS_IN_GROUP, LIT_WORK_GROUP, LIT_ALL_LOCAL | LIT_VIA_GENERIC},
    {"mixed",         "in one work-group, on local and global memory",        LIT_THREADS_IN_GROUP,     LIT_WORK_GROUP,  LIT_FIRST_LOCAL | LIT_BOTH_FLAGS},
    {"sg",            "in one sub-group, on global memory",                   LIT_THREADS_IN_SUB_GROUP, LIT_SUB_GROUP,   0},
    {"sg-local",      "in one sub-group, on local memory",                    LIT_THREADS_IN_SUB_GROUP, LIT_SUB_GROUP,   LIT_ALL_LOCAL},
    {"pair",          "where the first two share a work-group",               LIT_THREADS_FIRST_PAIR,   LIT_DEVICE,      0},
    {"pair-narrow",   "where the first two share a work-group and its scope", LIT_THREADS_FIRST_PAIR,   LIT_DEVICE,      LIT_NARROWEST},
    {"host",          "where the last thread is on the host",                 LIT_THREADS_HOST_LAST,    LIT_ALL_DEVICES, 0},
    {"host-first",    "where the first thread is on the host",                LIT_THREADS_HOST_FIRST,   LIT_ALL_DEVICES, 0},
    {"buffer",        "in a buffer",                                          LIT_THREADS_APART,        LIT_DEVICE,      0},
    {"svm",           "in coarse-grained SVM",                                LIT_THREADS_APART,        LIT_DEVICE,      LIT_IN_COARSE_SVM},
};

#define ORDERS(of_store, of_load) .store = (of_store), .load = (of_load)
#define AND_UNSCOPED(word, phrase, store, load) \
    {word, phrase, ORDERS(store, load)}, {word "-noscope", phrase " that name no scope", ORDERS(store, load), .form = LIT_WITH_ORDER}
#define BARRIER(function, its_form) .fence = LIT_SEQ_CST, .form = (its_form), .kind = LIT_AS_PLAIN, .fence_function = (function)

static const LitStyle styles[] = {
    AND_UNSCOPED("rlx",     "relaxed atomics",             LIT_RELAXED, LIT_RELAXED),
    AND_UNSCOPED("acq",     "acquire atomics",             LIT_RELAXED, LIT_ACQUIRE),
    AND_UNSCOPED("rel",     "release atomics",             LIT_RELEASE, LIT_RELAXED),
    AND_UNSCOPED("rel-acq", "release and acquire atomics", LIT_RELEASE, LIT_ACQUIRE),
    AND_UNSCOPED("sc",      "seq_cst atomics",             LIT_SEQ_CST, LIT_SEQ_CST),
    {"default",          "atomics of the default order and scope",    ORDERS(LIT_SEQ_CST, LIT_SEQ_CST), .form = LIT_IMPLICIT},
    {"acq-fail-rlx",     "acquire success and relaxed failure",       ORDERS(LIT_RELAXED, LIT_ACQUIRE), .failure_weakening = 1},
    {"rel-acq-fail-rlx", "acq_rel success and relaxed failure",       ORDERS(LIT_RELEASE, LIT_ACQUIRE), .failure_weakening = 1},
    {"sc-fail-acq",      "seq_cst success and acquire failure",       ORDERS(LIT_SEQ_CST, LIT_SEQ_CST), .failure_weakening = 1},
    {"sc-fail-rlx",      "seq_cst success and relaxed failure",       ORDERS(LIT_SEQ_CST, LIT_SEQ_CST), .failure_weakening = 2},
    {"fences",           "release and acquire fences",                .fence = LIT_ACQ_REL},
    {"sc-fences",        "seq_cst fences",                            .fence = LIT_SEQ_CST},
    {"fence-acq",        "release fences and acquire loads",          ORDERS(LIT_RELAXED, LIT_ACQUIRE), .fence = LIT_RELEASE},
    {"rel-fence",        "release stores and acquire fences",         ORDERS(LIT_RELEASE, LIT_RELAXED), .fence = LIT_ACQUIRE},
    {"mem-fence",        "mem_fence",                                 .fence = LIT_SEQ_CST, .fence_function = "mem_fence"},
    {"rw-fences",        "read_mem_fence and write_mem_fence",        .fence = LIT_ACQ_REL, .fence_function = "mem_fence"},
    {"add-fences",       "acq_rel additions of 0 in place of fences", .fence = LIT_SEQ_CST, .fence_function = "atomic_fetch_add"},
    {"xchg-fences",      "acq_rel exchanges in place of fences",      .fence = LIT_SEQ_CST, .fence_function = "atomic_exchange"},
    {"rmw",              "acq_rel read-modify-writes",                ORDERS(LIT_RELEASE, LIT_ACQUIRE), .kind = LIT_AS_UPDATES},
    {"sc-rmw",           "seq_cst read-modify-writes",                ORDERS(LIT_SEQ_CST, LIT_SEQ_CST), .kind = LIT_AS_UPDATES},
    {"flag-rmw",         "release and acquire read-modify-writes of the flag", ORDERS(LIT_RELEASE, LIT_ACQUIRE), .kind = LIT_AS_FLAG_UPDATES},
    {"1x",               "the atomics of OpenCL 1.x",                 .kind = LIT_AS_LEGACY},
    {"atom",             "the atom_ functions of OpenCL 1.x",         .kind = LIT_AS_ATOM},
    {"1x-fences",        "the atomics of OpenCL 1.x and fences",      .fence = LIT_ACQ_REL, .kind = LIT_AS_LEGACY},
    {"1x-mem-fence",     "the atomics of OpenCL 1.x and mem_fence",   .fence = LIT_SEQ_CST, .kind = LIT_AS_LEGACY, .fence_function = "mem_fence"},
    {"1x-rw-fences",     "the atomics of OpenCL 1.x, read_mem_fence and write_mem_fence", .fence = LIT_ACQ_REL, .kind = LIT_AS_LEGACY, .fence_function = "mem_fence"},
    {"atom-mem-fence",   "the atom_ functions of OpenCL 1.x and mem_fence", .fence = LIT_SEQ_CST, .kind = LIT_AS_ATOM, .fence_function = "mem_fence"},
    {"1x-or",            "atomic_xchg to store and atomic_or to load", .kind = LIT_AS_LEGACY, .load_update = "or"},
    {"1x-cas",           "atomic_xchg to store and atomic_cmpxchg to load", .kind = LIT_AS_LEGACY, .load_update = "cas"},
    {"barrier",          "barrier",                                   BARRIER("barrier", LIT_IMPLICIT)},
    {"wg-barrier",       "work_group_barrier",                        BARRIER("work_group_barrier", LIT_IMPLICIT)},
    {"wg-barrier-scope", "work_group_barrier and a scope",            BARRIER("work_group_barrier", LIT_WITH_SCOPE)},
    {"sg-barrier",       "sub_group_barrier",                         BARRIER("sub_group_barrier", LIT_IMPLICIT)},
    {"sg-barrier-scope", "sub_group_barrier and a scope",             BARRIER("sub_group_barrier", LIT_WITH_SCOPE)},
    {"queue",            "one in-order queue",                        .kind = LIT_AS_PLAIN, .link = LIT_BY_QUEUE},
    {"event",            "events between two queues",                 .kind = LIT_AS_PLAIN, .link = LIT_BY_EVENT},
    {"finish",           "clFinish between two queues",               .kind = LIT_AS_PLAIN, .link = LIT_BY_FINISH},
    {"flush-finish",     "clFlush and clFinish between two queues",   .kind = LIT_AS_PLAIN, .link = LIT_BY_FLUSH_FINISH},
};
/* clang-format on */

gconstpointer lit_find_row(gconstpointer table, size_t n_rows, size_t row_size, const char *word)
{
    for (size_t r = 0; r < n_rows; r++) {
        const char *const *row = (gconstpointer)((const char *)table + r * row_size);
        if (strcmp(*row, word) == 0)
            return row;
    }
    g_error("a recipe has the unknown word '%s'", word);
}

const LitStyle *lit_style_find(const char *word)
{
    return LIT_ROW(styles, word);
}

const LitPlacement *lit_placement_find(const char *word)
{
    return LIT_ROW(placements, word);
}

LitType lit_type_find(const char *word)
{
    for (LitType type = LIT_INT; type < LIT_TYPES; type++)
        if (strcmp(lit_types[type].name, word) == 0)
            return type;
    g_assert(strcmp(word, "-") == 0);
    return LIT_VOID;
}

const LitStyle *lit_variant_style(const LitVariant *variant, int thread)
{
    return variant->styles[thread % variant->n_styles];
}

char *lit_variant_suffix(const LitVariant *variant)
{
    GString *suffix = g_string_new(NULL);
    for (int s = 0; s < variant->n_styles; s++)
        g_string_append_printf(suffix, "%c%s", s ? '.' : '+', variant->styles[s]->word);
    if (variant->placement != placements)
        g_string_append_printf(suffix, "+%s", variant->placement->word);
    if (variant->type != LIT_VOID)
        g_string_append_printf(suffix, "+%s", lit_types[variant->type].name);
    return g_string_free(suffix, FALSE);
}

char *lit_variant_phrase(const LitVariant *variant)
{
    GString *phrase = g_string_new(", with");
    for (int s = 0; s < variant->n_styles; s++) {
        g_string_append_printf(phrase, "%s %s",
                               s == 0                      ? ""
                               : s + 1 < variant->n_styles ? ","
                                                           : " and",
                               variant->styles[s]->phrase);
        if (variant->n_styles > 1)
            g_string_append_printf(phrase, " in P%d", s);
    }
    if (variant->type != LIT_VOID)
        g_string_append_printf(phrase, ", on %s values", lit_types[variant->type].name);
    g_string_append_printf(phrase, ", %s", variant->placement->phrase);
    return g_string_free(phrase, FALSE);
}
