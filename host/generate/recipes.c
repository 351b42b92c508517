#include "generate/recipes.h"

#define PAIRS "MP SB LB 2+2W R S"
#define TRIPLES "3.SB 3.LB WRC RWC ISA2"
#define MORE_TRIPLES "3.2W WWC WRW+WR WRW+2W WRR+2W W+RWC Z6.0 Z6.1 Z6.2 Z6.3 Z6.4 Z6.5"
#define COHERENCE "CoRR CoRW CoWR CoLB MP-CO"
#define ARITHMETIC "Add Sub Or Xor And Min Max"
#define UPDATES ARITHMETIC " Xchg CAS WeakCAS"
#define LEGACY_UPDATES ARITHMETIC " Inc Dec Xchg CAS"
#define STAGED "Relay Relay3 Upload Download RoundTrip Echo"

#define ORDERINGS "rel-acq sc fences sc-fences"
#define ALL_ORDERS "rlx acq rel rel-acq sc"
#define BARRIERS "barrier wg-barrier wg-barrier-scope"

#define INTEGERS "int uint long ulong"
#define REALS "half float double"
#define ADDRESSES "intptr_t uintptr_t size_t ptrdiff_t"
#define ALL_TYPES INTEGERS " " REALS " " ADDRESSES

/* clang-format off */
const LitRecipe lit_core_recipes[] = {
    {"MP",                     ORDERINGS " default fence-acq rel-fence rmw", "apart", "-"},
    {"LB S",                   "rel-acq fences sc",                       "apart",    "-"},
    {"SB R 2+2W",              "sc sc-fences",                            "apart",    "-"},
    {"SB",                     "default",                                 "apart",    "-"},
    {"SB-own",                 "rlx sc",                                  "apart",    "-"},
    {"WRC ISA2 RelSeq",        "rel-acq fences",                          "apart",    "-"},
    {"3.SB RWC IRIW",          "sc sc-fences",                            "apart",    "-"},
    {COHERENCE,                "rlx",                                     "apart",    "-"},
    {"CoRR CoWR",              "1x",                                      "apart",    "-"},
    {"MP",                     "flag-rmw rel-acq-noscope",                "apart",    "-"},
    {"Xor TAS",                "rlx",                                     "apart",    "-"},
    {"MP LB WRC",              "rel-acq fences",                          "wg local", "-"},
    {"SB",                     "sc sc-fences",                            "wg local", "-"},
    {"S 2+2W",                 "sc",                                      "wg",       "-"},
    {COHERENCE,                "rlx",                                     "wg local", "-"},

    /* An x86 CPU shows a weak store only in store buffering, where a fault in either thread is enough. */
    {"SB",                     "default.sc-noscope sc",                   "apart",    INTEGERS " " REALS},
    {"SB",                     "default.sc",                              "apart",    ADDRESSES},
    {"SB",                     "sc.sc-fences add-fences xchg-fences",     "apart",    "-"},
    {"SB",                     "sc-fences",                               "both-flags", "-"},
    {"SB",                     "sc sc-fences",                            "generic all-devices", "-"},
    {"MP-CO",                  "rlx",                                     "apart",    INTEGERS " " REALS},

    /* It shows any update that is not atomic. Each thread has another form, and each type other orders. */
    {UPDATES,                  "default.rlx-noscope.rel",                 "apart",    "int"},
    {UPDATES,                  "default.rel-acq-noscope.acq",             "apart",    "uint"},
    {UPDATES,                  "default.sc-noscope.rlx",                  "apart",    "long"},
    {UPDATES,                  "default.rlx-noscope.sc",                  "apart",    "ulong"},
    {"Add Sub Min Max Xchg CAS WeakCAS", "default.acq-noscope.rlx",       "apart",    REALS},
    {"Add CAS",                "default.rlx",                             "apart",    ADDRESSES},
    {"TAS",                    "default.rlx-noscope.acq",                 "apart",    "-"},
    {"CAS WeakCAS",            "sc-fail-rlx.rel-acq-fail-rlx",            "apart",    "-"},
    {LEGACY_UPDATES,           "1x.atom",                                 "apart",    "int"},
    {"Add Xor Min Xchg CAS",   "atom",                                    "apart",    "ulong"},
    {"Min Max",                "1x.atom",                                 "apart",    "uint"},
    {"Max",                    "atom",                                    "apart",    "long"},
    {"Xchg",                   "1x",                                      "apart",    "float"},
    {"Add CAS",                "rlx",                                     "generic all-devices", "-"},

    /* All that the minimum of OpenCL 3.0 can say. */
    {UPDATES,                  "rlx",                                     "local",    "uint"},
    {LEGACY_UPDATES,           "1x.atom",                                 "local",    "int"},
    {"Add Xchg CAS TAS",       "rlx",                                     "wg",       "-"},
    {"TAS",                    "rlx",                                     "local",    "-"},
    {"MP",                     "mem-fence rw-fences 1x-fences",           "wg local", "-"},
    {"MP",                     "fences",                                  "mixed",    "-"},
    {"SB",                     "barrier",                                 "wg",       "-"},
    {"SB",                     "wg-barrier",                              "local",    "-"},
    {"SB",                     "wg-barrier-scope",                        "mixed",    "-"},
    {"Relay",                  "queue event finish",                      "buffer",   "-"},
    {"RoundTrip",              "event",                                   "buffer svm", "-"},

    {"Add Min",                "rlx",                                     "local",    "long"},
    {"MP",                     "rel-acq fences",                          "sg sg-local local-generic host host-first", "-"},
    {"Add",                    "rlx",                                     "sg sg-local local-generic host", "-"},
    {"SB",                     "sg-barrier",                              "sg",       "-"},
    {"SB",                     "sg-barrier-scope",                        "sg-local", "-"},
    {"SB",                     "rlx sc sc-fences",                        "host",     "-"},
    {NULL},
};

const LitRecipe lit_textbook_recipes[] = {
    {PAIRS " SB-own",          "default rmw",                             "apart",    "-"},
    {PAIRS " SB-own IRIW " TRIPLES, "rlx " ORDERINGS " fence-acq rel-fence", "apart", "-"},
    {PAIRS " RWC IRIW",        ORDERINGS,                                 "wg",       "-"},
    {PAIRS " WRC ISA2",        "rel-acq sc fences",                       "local",    "-"},
    {COHERENCE " TAS " UPDATES, "rlx rel-acq sc 1x",                      "apart",    "-"},
    {COHERENCE " TAS " UPDATES, "rlx",                                    "wg local", "-"},
    {COHERENCE " " UPDATES,    "1x",                                      "local",    "-"},
    {NULL},
};

const LitRecipe lit_full_recipes[] = {
    {PAIRS,                    ORDERINGS " default sc-noscope rel-acq-noscope fence-acq rel-fence mem-fence rw-fences 1x-fences "
                               "add-fences xchg-fences rmw sc-rmw flag-rmw",
                               "apart both-flags generic all-devices wg wg-device local local-generic mixed sg sg-local", "-"},
    {PAIRS,                    ORDERINGS " fence-acq rel-fence rmw sc-rmw", "host host-first", "-"},
    {PAIRS,                    ORDERINGS " sc-rmw",                       "apart wg local sg host", "-", .mixes = TRUE},
    {"MP SB LB",               ORDERINGS " default",                      "apart local", ALL_TYPES},
    {"MP SB",                  "sc",                                      "generic host", ALL_TYPES},
    {TRIPLES " " MORE_TRIPLES " IRIW IRRWIW IRWIW RelSeq RelSeq2", ORDERINGS, "apart wg local sg pair pair-narrow host", "-"},
    {TRIPLES " " MORE_TRIPLES " RelSeq", "rel-acq sc sc-fences",          "apart",    "-", .mixes = TRUE},
    {COHERENCE,                "rlx rel-acq sc default 1x atom",          "apart wg local generic sg", "-"},
    {COHERENCE,                "rlx sc",                                  "host host-first", "-"},
    {"CoRR MP-CO",             "rlx rel-acq",                             "apart wg local", ALL_TYPES},
    {UPDATES " TAS",           ALL_ORDERS " default rlx-noscope",         "apart local", "-"},
    {UPDATES,                  ALL_ORDERS,                                "apart",    ALL_TYPES},
    {UPDATES,                  "rlx",                                     "wg local generic host", INTEGERS " " REALS},
    {UPDATES " TAS",           "rlx sc",                                  "all-devices local-generic sg sg-local host", "-"},
    {"CAS WeakCAS",            "acq-fail-rlx rel-acq-fail-rlx sc-fail-acq sc-fail-rlx", "apart local", "int long"},
    {LEGACY_UPDATES,           "1x atom",                                 "apart local", INTEGERS},
    {PAIRS,                    BARRIERS,                                  "wg local mixed wg-device", "-"},
    {"MP SB",                  "barrier",                                 "wg local", ALL_TYPES},
    {PAIRS,                    "sg-barrier sg-barrier-scope",             "sg sg-local", "-"},
    {STAGED,                   "queue event finish",                      "buffer svm", "- long"},
    {"Relay Download",         "flush-finish",                            "buffer svm", "-"},
    {NULL},
};

const LitRecipe lit_cycle_recipes[] = {
    {NULL, "rlx " ORDERINGS " default fence-acq rel-fence rmw sc-rmw", "apart all-devices generic wg local mixed sg host", "-"},
    {NULL, "rlx " ORDERINGS, "apart local", ALL_TYPES},
    {NULL, ORDERINGS,        "apart",       "-", .mixes = TRUE},
    {NULL},
};
/* clang-format on */
