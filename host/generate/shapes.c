#include "generate/shapes.h"

#include "generate/cycle.h"
#include "generate/samples.h"

#include <string.h>

/* clang-format off */
#define UPDATE(name, word, question) {name, "atomicity", question, .function = (word)}
#define STAGES(name, letters, question) {name, "commands", question, .stages = (letters)}

/* The cycles have the names that herd's users know. */
static const LitTestShape shapes[] = {
    {"MP",     "message-passing", "Can a thread see the flag and still miss the data", .cycle = "Po Rfe Po Fre"},
    {"SB",     "store-buffering", "Can two threads each store, and then each miss the other's store", .cycle = "Po Fre Po Fre"},
    {"SB-own", "store-buffering", "Can two threads each read back their own store, and then each miss the other's", .cycle = "Rfi Po Fre Rfi Po Fre"},
    {"3.SB",   "store-buffering", "Can three threads in a ring each store, and then each miss the next one's store", .cycle = "Po Fre Po Fre Po Fre"},
    {"LB",     "load-buffering",  "Can two threads each read what the other stores only afterwards", .cycle = "Po Rfe Po Rfe"},
    {"3.LB",   "load-buffering",  "Can three threads in a ring each read what the one before stores only afterwards", .cycle = "Po Rfe Po Rfe Po Rfe"},
    {"2+2W",   "2+2W",            "Can two threads store to two locations in opposite orders, and both first stores last", .cycle = "Po Coe Po Coe"},
    {"3.2W",   "2+2W",            "Can three threads in a ring each store twice, and all first stores last", .cycle = "Po Coe Po Coe Po Coe"},
    {"R",      "R",               "Can a thread overwrite the flag and still miss the data", .cycle = "Po Coe Po Fre"},
    {"S",      "S",               "Can a thread see the flag, overwrite the data, and lose to the older store", .cycle = "Po Rfe Po Coe"},
    {"WRC",    "WRC",             "Can a third thread miss a store that the second saw before it raised the flag", .cycle = "Rfe Po Rfe Po Fre"},
    {"WWC",    "WRC",             "Can a third thread lose to a store that the second saw before it raised the flag", .cycle = "Rfe Po Rfe Po Coe"},
    {"WRW+WR", "WRC",             "Can a thread overwrite the flag and miss a store that the flag's writer had seen", .cycle = "Rfe Po Coe Po Fre"},
    {"WRW+2W", "WRC",             "Can a thread overwrite the flag and lose to a store that the flag's writer had seen", .cycle = "Rfe Po Coe Po Coe"},
    {"RWC",    "RWC",             "Can one thread see a store and miss a second, whose writer then misses the first", .cycle = "Rfe Po Fre Po Fre"},
    {"WRR+2W", "RWC",             "Can one thread see a store and miss a second, whose writer then loses to the first", .cycle = "Rfe Po Fre Po Coe"},
    {"W+RWC",  "RWC",             "Can one thread see a flag and miss a store, whose writer then misses the data", .cycle = "Po Rfe Po Fre Po Fre"},
    {"ISA2",   "ISA2",            "Can the data be missed at the end of a chain of two flags", .cycle = "Po Rfe Po Rfe Po Fre"},
    {"Z6.0",   "ISA2",            "Can the data be missed after one flag was read and the next overwritten", .cycle = "Po Rfe Po Coe Po Fre"},
    {"Z6.1",   "ISA2",            "Can a store lose to the data after one flag was overwritten and the next read", .cycle = "Po Coe Po Rfe Po Coe"},
    {"Z6.2",   "ISA2",            "Can a store lose to the data at the end of a chain of two flags", .cycle = "Po Rfe Po Rfe Po Coe"},
    {"Z6.3",   "ISA2",            "Can the data be missed after one flag was overwritten and the next read", .cycle = "Po Coe Po Rfe Po Fre"},
    {"Z6.4",   "ISA2",            "Can the data be missed after a flag was overwritten and a store missed", .cycle = "Po Coe Po Fre Po Fre"},
    {"Z6.5",   "ISA2",            "Can the data be missed after two flags were overwritten", .cycle = "Po Coe Po Coe Po Fre"},
    {"IRIW",   "IRIW",            "Can two readers see two independent stores in opposite orders", .cycle = "Rfe Po Fre Rfe Po Fre"},
    {"IRRWIW", "IRIW",            "Can two threads each see one of two stores, and then miss or lose to the other", .cycle = "Rfe Po Fre Rfe Po Coe"},
    {"IRWIW",  "IRIW",            "Can two threads each see one of two stores, and then lose to the other", .cycle = "Rfe Po Coe Rfe Po Coe"},
    {"RelSeq", "release-sequence", "Can a thread miss the data when a relaxed exchange has passed the flag on", .cycle = "Po Rfe Rmw Rfe Po Fre"},
    {"RelSeq2", "release-sequence", "Can a thread miss the data when two relaxed exchanges have passed the flag on", .cycle = "Po Rfe Rmw Rfe Rmw Rfe Po Fre"},
    {"CoRR",   "coherence",       "Can a thread read a new value and then the old one", .cycle = "Rfe Pos Fre"},
    {"CoRW",   "coherence",       "Can a thread read a value, overwrite it, and lose to the store that it read", .cycle = "Rfe Pos Coe"},
    {"CoWR",   "coherence",       "Can a thread store and then read a value older than its own", .cycle = "Pos Fre Coe"},
    {"CoLB",   "coherence",       "Can two threads each read what the other stores to that location only afterwards", .cycle = "Pos Rfe Pos Rfe"},
    {"MP-CO",  "coherence",       "Can a thread read the second of two stores and then the initial value", .cycle = "Pos Rfe Pos Fre"},

    UPDATE("Add",     "add",      "Can two additions both start from the initial value"),
    UPDATE("Sub",     "sub",      "Can two subtractions both start from the initial value"),
    UPDATE("Inc",     "inc",      "Can two increments both start from the initial value"),
    UPDATE("Dec",     "dec",      "Can two decrements both start from the initial value"),
    UPDATE("Or",      "or",       "Can two threads that set bits both start from the initial value"),
    UPDATE("Xor",     "xor",      "Can two threads that flip bits both start from the initial value"),
    UPDATE("And",     "and",      "Can two threads that clear bits both start from the initial value"),
    UPDATE("Min",     "min",      "Can two threads that lower a minimum both start from the initial value"),
    UPDATE("Max",     "max",      "Can two threads that raise a maximum both start from the initial value"),
    UPDATE("Xchg",    "xchg",     "Can two exchanges both take the initial value"),
    UPDATE("CAS",     "cas",      "Can two compare-exchanges both replace the initial value"),
    UPDATE("WeakCAS", "weak-cas", "Can two weak compare-exchanges both replace the initial value"),
    UPDATE("TAS",     "tas",      "Can two threads both find a flag clear as they set it"),

    STAGES("Relay",     "KK",  "Can a kernel miss what the kernel before it wrote"),
    STAGES("Relay3",    "KKK", "Can the third of three kernels still see a value from the first"),
    STAGES("Upload",    "HK",  "Can a kernel miss what the host wrote before it unmapped the memory"),
    STAGES("Download",  "KH",  "Can the host map the memory and miss what a kernel wrote"),
    STAGES("RoundTrip", "KHK", "Can a kernel still see an earlier kernel's value after the host has replaced it"),
    STAGES("Echo",      "HKH", "Can the host still see its own value after a kernel has replaced it"),
};
/* clang-format on */

const LitTestShape *lit_test_shape_find(const char *name)
{
    return LIT_ROW(shapes, name);
}

int lit_test_shape_threads(const LitTestShape *shape)
{
    return shape->cycle ? lit_cycle_check(shape->cycle, NULL) : shape->stages ? (int)strlen(shape->stages) : 2;
}

static LitDraft draft_updates(const LitTestShape *shape, const LitVariant *variant)
{
    LitDraft draft = lit_draft_start(variant, 1);
    draft.question = LIT_ASKS_ANY_TWO;
    if (strcmp(shape->function, "tas") == 0 && variant->type == LIT_VOID)
        draft.type = LIT_FLAG;
    for (int t = 0; t < MAX(variant->n_styles, 2) && !draft.is_impossible; t++) {
        lit_draft_thread(&draft);
        const LitBuiltin *update = lit_draft_choose(&draft, shape->function);
        if (!update)
            return (LitDraft){.is_impossible = TRUE};
        draft.initial = lit_update_initial(variant->type, update);
        lit_draft_update(&draft, update, lit_update_operand(variant->type, update, t));
    }
    draft.finals[0].is_observed = draft.type != LIT_FLAG;
    return draft;
}

/* Each stage reads before it writes, so that a cache would hold something to go stale. */
static LitDraft draft_stages(const LitTestShape *shape, const LitVariant *variant)
{
    LitDraft draft = lit_draft_start(variant, 1);
    draft.question = LIT_ASKS_NOT_ALL;
    draft.is_staged = draft.finals[0].is_observed = draft.finals[0].is_sought = TRUE;
    for (int t = 0; shape->stages[t]; t++) {
        draft.host_stages |= (guint32)(shape->stages[t] == 'H') << t;
        draft.finals[0].sought = lit_sample(variant->type, t + 1);
        lit_draft_thread(&draft);
        lit_draft_load(&draft, 0, lit_sample(variant->type, t));
        lit_draft_store(&draft, 0, draft.finals[0].sought);
    }
    return draft;
}

LitDraft lit_test_shape_draft(const LitTestShape *shape, const LitVariant *variant)
{
    return shape->cycle ? lit_draft_cycle(shape->cycle, variant)
                        : (shape->stages ? draft_stages : draft_updates)(shape, variant);
}

int lit_family_rank(const char *family)
{
    int rank = 0;
    while (rank < (int)G_N_ELEMENTS(shapes) && strcmp(shapes[rank].family, family) != 0)
        rank++;
    return rank;
}
