/* What the core suite is made of: shapes, crossed with styles and placements. */
#include "derive/generate.h"

#include "derive/cycle.h"

#include <string.h>

enum { APART = 1 << 0, ONE_GROUP = 1 << 1, LOCAL = 1 << 2, TOGETHER = ONE_GROUP | LOCAL, ANYWHERE = APART | TOGETHER };

/* clang-format off */
static const LitPlacement placements[] = {
    {"",       "across work-groups",                  FALSE, LIT_GLOBAL},
    {"+wg",    "in one work-group, on global memory", TRUE,  LIT_GLOBAL},
    {"+local", "in one work-group, on local memory",  TRUE,  LIT_LOCAL},
};

static const LitStyle ordering_styles[] = {
    {"rlx",       "relaxed atomics",                         APART},
    {"rel-acq",   "release stores and acquire loads",        ANYWHERE, LIT_RELEASE, LIT_ACQUIRE},
    {"sc",        "seq_cst atomics",                         ANYWHERE, LIT_SEQ_CST, LIT_SEQ_CST},
    {"default",   "atomics of the default order and scope",  APART,    .form = LIT_FORM_IMPLICIT},
    {"fences",    "release and acquire fences",              ANYWHERE, .fence = LIT_ACQ_REL},
    {"sc-fences", "seq_cst fences",                          APART | ONE_GROUP, .fence = LIT_SEQ_CST},
    {"fence-acq", "release fences and acquire loads",        APART,    LIT_RELAXED, LIT_ACQUIRE, LIT_RELEASE},
    {"rel-fence", "release stores and acquire fences",       APART,    LIT_RELEASE, LIT_RELAXED, LIT_ACQUIRE},
    {"rmw",       "acq_rel read-modify-writes",              APART,    LIT_RELEASE, LIT_ACQUIRE, .form = LIT_FORM_UPDATES},
    {NULL},
};

static const LitStyle one_location_styles[] = {
    {"rlx",     "relaxed atomics",             ANYWHERE},
    {"rel-acq", "acquire and release atomics", APART, LIT_RELEASE, LIT_ACQUIRE},
    {"sc",      "seq_cst atomics",             APART, LIT_SEQ_CST, LIT_SEQ_CST},
    {"1x",      "the atomics of OpenCL 1.x",   APART | LOCAL, .form = LIT_FORM_LEGACY},
    {NULL},
};

typedef struct {
    const char *name, *family, *cycle;
    unsigned placements;
    const char *question;
} Shape;

static const Shape shapes[] = {
    {"MP",     "message-passing", "Po Rfe Po Fre",         ANYWHERE, "Can a thread see the flag and still miss the data"},
    {"SB",     "store-buffering", "Po Fre Po Fre",         ANYWHERE, "Can two threads each store, and then each miss the other's store"},
    {"SB-own", "store-buffering", "Rfi Po Fre Rfi Po Fre", APART,    "Can two threads each read back their own store, and then each miss the other's"},
    {"3.SB",   "store-buffering", "Po Fre Po Fre Po Fre",  APART,    "Can three threads in a ring each store, and then each miss the next one's store"},
    {"LB",     "load-buffering",  "Po Rfe Po Rfe",         ANYWHERE, "Can two threads each read what the other stores only afterwards"},
    {"3.LB",   "load-buffering",  "Po Rfe Po Rfe Po Rfe",  APART,    "Can three threads in a ring each read what the one before stores only afterwards"},
    {"2+2W",   "2+2W",            "Po Coe Po Coe",         ANYWHERE, "Can two threads store to two locations in opposite orders, and both first stores last"},
    {"R",      "R",               "Po Coe Po Fre",         ANYWHERE, "Can a thread overwrite the flag and still miss the data"},
    {"S",      "S",               "Po Rfe Po Coe",         ANYWHERE, "Can a thread see the flag, overwrite the data, and lose to the older store"},
    {"WRC",    "WRC",             "Rfe Po Rfe Po Fre",     APART | LOCAL, "Can a third thread miss a store that the second saw before it raised the flag"},
    {"RWC",    "RWC",             "Rfe Po Fre Po Fre",     APART | ONE_GROUP, "Can one thread see a store and miss a second, whose writer then misses the first"},
    {"ISA2",   "ISA2",            "Po Rfe Po Rfe Po Fre",  APART | LOCAL, "Can the data be missed at the end of a chain of two flags"},
    {"IRIW",   "IRIW",            "Rfe Po Fre Rfe Po Fre", APART | ONE_GROUP, "Can two readers see two independent stores in opposite orders"},
    {"CoRR",   "coherence",       "Rfe Pos Fre",           ANYWHERE, "Can a thread read a new value and then the old one"},
    {"CoRW",   "coherence",       "Rfe Pos Coe",           ANYWHERE, "Can a thread read a value, overwrite it, and lose to the store that it read"},
    {"CoWR",   "coherence",       "Pos Fre Coe",           ANYWHERE, "Can a thread store and then read a value older than its own"},
    {"CoLB",   "coherence",       "Pos Rfe Pos Rfe",       ANYWHERE, "Can two threads each read what the other stores to that location only afterwards"},
    {"MP-CO",  "coherence",       "Pos Rfe Pos Fre",       ANYWHERE, "Can a thread read the second of two stores and then the initial value"},
};

/* Two threads update one location, by 1 and by 2. */
typedef struct {
    const char *name, *function, *legacy_function;
    int initial;
    const char *question;
} Update;

static const Update updates[] = {
    {"Add",     "atomic_fetch_add",               "atomic_add",     0, "Can two additions both start from the initial value"},
    {"Sub",     "atomic_fetch_sub",               "atomic_sub",     3, "Can two subtractions both start from the initial value"},
    {"Or",      "atomic_fetch_or",                "atomic_or",      0, "Can two threads that set bits both start from the initial value"},
    {"Xor",     "atomic_fetch_xor",               "atomic_xor",     0, "Can two threads that flip bits both start from the initial value"},
    {"And",     "atomic_fetch_and",               "atomic_and",     3, "Can two threads that clear bits both start from the initial value"},
    {"Min",     "atomic_fetch_min",               "atomic_min",     3, "Can two threads that lower a minimum both start from the initial value"},
    {"Max",     "atomic_fetch_max",               "atomic_max",     0, "Can two threads that raise a maximum both start from the initial value"},
    {"Xchg",    "atomic_exchange",                "atomic_xchg",    0, "Can two exchanges both take the initial value"},
    {"CAS",     "atomic_compare_exchange_strong", "atomic_cmpxchg", 0, "Can two compare-exchanges both replace the initial value"},
    {"WeakCAS", "atomic_compare_exchange_weak",   NULL,             0, "Can two weak compare-exchanges both replace the initial value"},
    {"TAS",     "atomic_flag_test_and_set",       NULL,             0, "Can two threads both find a flag clear as they set it"},
};
/* clang-format on */

typedef struct {
    LitTestSink sink;
    gpointer data;
} Output;

/* The specification promises the 1.x atomics only work-group scope. Khronos's conformance tests run them across
 * work-groups too, but not the two exchanges: no driver can be blamed for those. */
static gboolean exchanges_beyond_promise(const LitDraft *draft)
{
    return !draft->placement->is_one_group && strstr(draft->threads->str, "xchg(");
}

static void emit(const Output *output, const LitDraft *draft, const char *family, const char *stem,
                 const char *question)
{
    if (exchanges_beyond_promise(draft))
        return;
    g_autofree char *name = g_strconcat(stem, "+", draft->style->suffix, draft->placement->suffix, NULL);
    g_autofree char *sentence =
        g_strdup_printf("%s, with %s, %s?", question, draft->style->phrase, draft->placement->phrase);
    g_autofree char *text = lit_draft_text(draft, name, sentence);
    output->sink(family, name, text, output->data);
}

static void generate_shape(const Output *output, const Shape *shape, size_t place)
{
    gboolean has_one_location = strstr(shape->cycle, "Po ") == NULL;
    for (const LitStyle *style = has_one_location ? one_location_styles : ordering_styles; style->suffix; style++) {
        if (!((shape->placements & style->placements) >> place & 1))
            continue;
        g_autoptr(LitDraft) draft = lit_draft_cycle(shape->cycle, style, &placements[place]);
        /* The other forms of a built-in are slow to run, and show nothing new on more threads. */
        gboolean adds_something = style->form == LIT_FORM_EXPLICIT || draft->n_threads == 2;
        if (adds_something && (style->fence == LIT_RELAXED || draft->n_fences > 0))
            emit(output, draft, shape->family, shape->name, shape->question);
    }
}

static void generate_update(const Output *output, const Update *update, size_t place)
{
    for (const LitStyle *style = one_location_styles; style->suffix; style++) {
        const char *function = style->form == LIT_FORM_LEGACY ? update->legacy_function : update->function;
        if (!function || !(style->placements >> place & 1))
            continue;
        g_autoptr(LitDraft) draft = lit_draft_new(style, &placements[place], 1);
        draft->initial = update->initial;
        draft->is_on_flags = (lit_builtin_find(function)->traits & LIT_ON_FLAG) != 0;
        for (int operand = 1; operand <= 2; operand++) {
            lit_draft_thread(draft);
            lit_draft_update(draft, function, operand, update->initial);
        }
        if (!draft->is_on_flags)
            lit_draft_final(draft, 0, -1);
        emit(output, draft, "atomicity", update->name, update->question);
    }
}

void lit_generate_core(LitTestSink sink, gpointer data)
{
    Output output = {sink, data};
    for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++)
        for (size_t place = 0; place < G_N_ELEMENTS(placements); place++)
            generate_shape(&output, &shapes[s], place);
    for (size_t u = 0; u < G_N_ELEMENTS(updates); u++)
        for (size_t place = 0; place < G_N_ELEMENTS(placements); place++)
            generate_update(&output, &updates[u], place);
}

int lit_family_rank(const char *family)
{
    int rank = 0;
    while (rank < (int)G_N_ELEMENTS(shapes) && strcmp(shapes[rank].family, family) != 0)
        rank++;
    return rank;
}
