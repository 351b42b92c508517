#include "generate/rounds.h"

/* clang-format off */
#define STORE_AND(its_receive) .send = "store", .receive = (its_receive), .send_operand = 1, .sent = 1, .receive_operand = 3
#define UPDATE(function, from, by, to, then_by) \
    .send = (function), .receive = (function), .initial = (from), .send_operand = (by), .sent = (to), .receive_operand = (then_by)
#define BY_STORE STORE_AND("load")
#define BY_ADD UPDATE("add", 0, 1, 1, 2)
#define BY_1X UPDATE("xchg", 0, 1, 1, 2), .kind = LIT_AS_LEGACY
#define BETWEEN(release, acquire) .release_fence = (release), .acquire_fence = (acquire)
#define AROUND(function) BETWEEN(function, function)
#define FENCES(order) AROUND("atomic_work_item_fence"), .fence_order = (order)
#define BOTH_FLAGS .has_both_flags = TRUE

/* No operand leaves the initial value as it is: the family `operands` tries those. */
static const LitSeriesRound rounds[] = {
    {"store",            BY_STORE},
    {"xchg",             UPDATE("xchg", 0, 1, 1, 2)},
    {"cas",              UPDATE("cas", 0, 1, 1, 2)},
    {"weak-cas",         UPDATE("weak-cas", 0, 1, 1, 2)},
    {"failing-cas",      STORE_AND("cas"), .fails = TRUE},
    {"failing-weak-cas", STORE_AND("weak-cas"), .fails = TRUE},
    {"add",              BY_ADD},
    {"sub",              UPDATE("sub", 4, 1, 3, 2)},
    {"min",              UPDATE("min", 3, 2, 2, 1)},
    {"max",              UPDATE("max", 0, 1, 1, 2)},
    {"or",               UPDATE("or", 0, 1, 1, 2)},
    {"xor",              UPDATE("xor", 0, 1, 1, 2)},
    {"and",              UPDATE("and", 3, 2, 2, 1)},
    {"tas",              .send = "tas", .receive = "tas", .sent = 1},
    {"clear",            .send = "clear", .receive = "tas", .sent = 0},

    {"acq-rel",          BY_STORE, FENCES(LIT_ACQ_REL)},
    {"acq-rel-both",     BY_STORE, FENCES(LIT_ACQ_REL), BOTH_FLAGS},
    {"acq-rel-1x",       BY_1X,    FENCES(LIT_ACQ_REL)},
    {"rel-acq-both",     BY_STORE, FENCES(LIT_RELEASE), BOTH_FLAGS},
    {"rel-acq-add",      BY_ADD,   FENCES(LIT_RELEASE)},
    {"sc",               BY_STORE, FENCES(LIT_SEQ_CST)},
    {"sc-both",          BY_STORE, FENCES(LIT_SEQ_CST), BOTH_FLAGS},
    {"sc-add",           BY_ADD,   FENCES(LIT_SEQ_CST)},
    {"mem-both",         BY_STORE, AROUND("mem_fence"), BOTH_FLAGS},
    {"mem-1x",           BY_1X,    AROUND("mem_fence")},
    {"rw-both",          BY_STORE, BETWEEN("write_mem_fence", "read_mem_fence"), BOTH_FLAGS},
    {"rw-1x",            BY_1X,    BETWEEN("write_mem_fence", "read_mem_fence")},
    {"wg-barrier",       BY_STORE, AROUND("work_group_barrier")},
    {"wg-barrier-both",  BY_STORE, AROUND("work_group_barrier"), BOTH_FLAGS},
    {"sg-barrier",       BY_STORE, AROUND("sub_group_barrier")},
    {"sg-barrier-both",  BY_STORE, AROUND("sub_group_barrier"), BOTH_FLAGS},
};
/* clang-format on */

const LitSeriesRound *lit_series_round_find(const char *word)
{
    return LIT_ROW(rounds, word);
}
