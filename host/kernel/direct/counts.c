#include "kernel/direct/counts.h"

#include "kernel/direct/source.h"
#include "kernel/reports.h"
#include "syntax/real.h"

#include <string.h>

enum { MAX_GROUPS = 1 << 14, MAX_BYTES = 1 << 22 };

/* The instances that keep a launch from a GPU's watchdog. */
static guint64 safe_instances(const LitCompiledTest *compiled, const LitInstance *instance, LitSizing sizing)
{
    enum { ITEM_STEPS = 8 };
    LitTestSteps steps = compiled->steps;
    guint64 items = (guint64)instance->groups * (guint64)instance->group_size;
    guint64 rounds = steps.waits ? LIT_DIRECT_LOOP_ROUNDS : LIT_LEAST_ROUNDS;
    guint64 each = items * ITEM_STEPS + (guint64)instance->bytes + steps.once + rounds * steps.round;
    /* Its waits share no budget, so no margin would do for them. */
    return MAX(LIT_UNTIMED_STEPS / each, steps.waits ? 0 : sizing.timed_instances);
}

void lit_direct_plan(LitLaunch *launch, const LitCompiledTest *compiled, const LitTarget *target, LitSizing sizing)
{
    const LitTest *test = compiled->test;
    LitInstance instance = lit_instance_of(test);
    guint64 room = target->buffer_bytes ? MIN(target->buffer_bytes / 2, MAX_BYTES) : MAX_BYTES;
    guint64 most = MIN(room / (guint64)instance.bytes, (guint64)(MAX_GROUPS / instance.groups));
    if (!target->is_on_host_cores && !sizing.is_unbounded)
        most = MIN(most, safe_instances(compiled, &instance, sizing));
    guint count = (guint)MAX(MIN(sizing.instances, most), 1);
    *launch = (LitLaunch){.plan = {.count = count,
                                   .clusters = 1,
                                   .chunks = 1,
                                   .cluster_groups = 1,
                                   .parties = 1,
                                   .rotation = sizing.rotation % (guint)instance.groups},
                          .groups = (size_t)count * (size_t)instance.groups,
                          .group_size = (size_t)instance.group_size,
                          .n_stages = 1,
                          .cell_bytes = (size_t)count * (size_t)instance.bytes,
                          .n_observed = test->n_observed,
                          .computes_reals = test->computes_reals,
                          .direct_kernel = compiled->direct_kernel,
                          .instance = instance};
    for (int g = 0; g < instance.groups; g++)
        launch->group_of[g] = g;
    for (int o = 0; o < test->n_observed; o++)
        launch->columns[o] = (LitColumn){.type = test->observed[o].type, .thread = test->observed[o].thread};
}

/* What a result holds until it is written. No register of 32 bits has this value, and a test cannot know it. */
static LitValue unwritten(guint32 stamp)
{
    return (LitValue)(0x5a3cc3a5ULL << 32 | stamp);
}

void lit_direct_reset(const LitLaunch *launch, guint32 stamp, guint8 *memory)
{
    const LitInstance *instance = &launch->instance;
    size_t bytes = (size_t)instance->bytes;
    memset(memory, 0, bytes);
    memcpy(memory, instance->initial, (size_t)instance->rows_at);
    for (int o = 0; o < launch->n_observed; o++)
        if (launch->columns[o].thread >= 0)
            memcpy(memory + instance->observed_at[o], &(LitValue){unwritten(stamp)}, sizeof(LitValue));
    for (size_t i = 1; i < launch->plan.count; i++)
        memcpy(memory + i * bytes, memory, bytes);
}

static LitValue read_value(const guint8 *at, int bytes)
{
    union {
        guint8 u8;
        guint16 u16;
        guint32 u32;
        LitValue i64;
    } value = {0};
    memcpy(&value, at, (size_t)bytes);
    return bytes == 1 ? value.u8 : bytes == 2 ? value.u16 : bytes == 4 ? value.u32 : value.i64;
}

/* Returns what is wrong with them, or NULL. */
static const char *read_rows(const LitInstance *instance, guint32 stamp, const guint8 *memory, gboolean *gave_up)
{
    LitValue row[LIT_ROW_REGISTERS];
    for (int at = instance->rows_at; at < instance->bytes; at += instance->row_length * (int)sizeof *row) {
        memcpy(row, memory + at, sizeof row);
        if (row[LIT_ROW_STAMP] == 0)
            return "the driver reported success, but a work-item never reached the kernel's end";
        if (row[LIT_ROW_STAMP] != stamp)
            return "a work-item reached the kernel's end twice, or the driver did not reset its memory";
        if (row[LIT_ROW_GAVE_UP] != 0 && row[LIT_ROW_GAVE_UP] != 1)
            return "some results were never written, or garbled";
        *gave_up |= row[LIT_ROW_GAVE_UP] != 0;
    }
    return NULL;
}

/* The same. */
static const char *read_state(const LitLaunch *launch, guint32 stamp, const guint8 *memory, LitValue *state)
{
    for (int o = 0; o < launch->n_observed; o++) {
        LitType type = launch->columns[o].type;
        gboolean is_register = launch->columns[o].thread >= 0;
        LitValue value =
            read_value(memory + launch->instance.observed_at[o], lit_types[is_register ? LIT_LONG : type].bytes);
        if (is_register && value == unwritten(stamp))
            return "some results were never written, or garbled";
        value = lit_convert(value, type);
        state[o] = launch->computes_reals ? lit_real_without_payload(value, type) : value;
    }
    return NULL;
}

LitCounts *lit_direct_tally(const LitLaunch *launch, guint32 stamp, const guint8 *memory, GError **error)
{
    guint n_values = (guint)launch->n_observed;
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(LitValue), n_values + 1);
    g_autoptr(GHashTable) starts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    guint64 given_up = 0;
    for (size_t i = 0; i < launch->plan.count; i++, memory += launch->instance.bytes) {
        gboolean gave_up = FALSE;
        LitValue row[1 + LIT_MAX_RUN_OBSERVED] = {0};
        const char *fault = read_rows(&launch->instance, stamp, memory, &gave_up);
        fault = fault ? fault : read_state(launch, stamp, memory, row + 1);
        if (fault) {
            lit_fail_misrun(error, fault);
            return NULL;
        }
        given_up += gave_up != FALSE;
        if (gave_up)
            continue;
        g_autoptr(GBytes) key = g_bytes_new(row + 1, n_values * sizeof *row);
        gpointer start = NULL;
        if (!g_hash_table_lookup_extended(starts, key, NULL, &start)) {
            g_hash_table_insert(starts, g_bytes_ref(key), start = GUINT_TO_POINTER(rows->len));
            g_array_append_vals(rows, row, n_values + 1);
        }
        g_array_index(rows, LitValue, GPOINTER_TO_UINT(start))++;
    }
    LitCounts *counts = g_malloc0(sizeof *counts + rows->len * sizeof(LitValue));
    *counts = (LitCounts){.gave_up = given_up, .n_rows = rows->len / (n_values + 1), .n_values = n_values};
    memcpy(counts->rows, rows->data, rows->len * sizeof(LitValue));
    return counts;
}
