#include "kernel/tally.h"

#include "kernel/reports.h"
#include "syntax/real.h"

#include <string.h>

/* For the loops over every result, during which no test runs. */
#if defined __x86_64__ && defined __GLIBC__
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS __attribute__((noinline))
#endif

enum { MAX_COLUMNS = LIT_MAX_RUN_OBSERVED + LIT_MAX_RUN_THREADS, MAX_KEYS = 1 << 15, BLOCK = 2048, MAX_COMMON = 16 };

enum { WIDEST_GAP = 1 << 14 }; /* within a run of escapes: another read would cost more than the results between */

typedef struct {
    guint16 keys[MAX_COMMON];
    int n_keys;
} Common;

/* The values that one name took in a launch, as a byte for each instance. */
typedef struct {
    const LitLaunch *launch;
    const guint8 *codes;
    guint8 least, greatest; /* of the codes; the greatest is LIT_ESCAPE if some value has none */
    guint8 *own_codes;
    const LitValue *values; /* at least those that have no code */
} Codes;

typedef struct {
    const LitLaunch *launch;
    const LitMemory *memory;
    Codes *columns;
    guint64 gave_up, unplayable, strayed;
    GArray *rows;
} Tally;

size_t lit_counts_size(const LitCounts *counts)
{
    return sizeof *counts + sizeof(LitValue) * counts->n_rows * (counts->n_values + 1);
}

const LitValue *lit_counts_row(const LitCounts *counts, guint row)
{
    return counts->rows + (size_t)row * (counts->n_values + 1);
}

static const guint8 *result_bytes(const LitLaunch *launch, const guint32 *read_back)
{
    return (const guint8 *)(read_back + (launch->plan.bytes_at - launch->read_at));
}

gboolean lit_next_escapes(const LitLaunch *launch, const guint32 *read_back, LitEscapes *run)
{
    const guint8 *bytes = result_bytes(launch, read_back);
    const guint8 *end = bytes + launch->wide_bytes / sizeof(LitValue) - 1;
    const guint8 *next = bytes + run->first + run->length;
    const guint8 *first = memchr(next, LIT_ESCAPE, (size_t)(end - next));
    if (!first)
        return FALSE;
    for (const guint8 *last = first; last; last = memrchr(next, LIT_ESCAPE, (size_t)MIN(end - next, WIDEST_GAP)))
        next = last + 1;
    *run = (LitEscapes){.first = (size_t)(first - bytes), .length = (size_t)(next - first)};
    return TRUE;
}

gboolean lit_fail_stale(GError **error)
{
    return lit_fail_misrun(error, "a write or read of its memory reported success, but left stale data");
}

static gboolean check_stamps(const Tally *t, GError **error)
{
    const LitLaunch *launch = t->launch;
    const LitMemory *memory = t->memory;
    const guint32 *stamps = memory->read_back + (launch->plan.stamp_at - launch->read_at);
    if (stamps[0] != memory->stamp || (memory->wide && memory->wide[0] != memory->stamp))
        return lit_fail_stale(error);
    if (launch->n_fills && memcmp(&stamps[1], launch->fills[0].pattern, sizeof *stamps) != 0)
        return lit_fail_misrun(error, "the reset of its memory reported success, but did not take place");
    return TRUE;
}

static LitValue decode(const LitLaunch *launch, guint code)
{
    return launch->dictionary.n_values ? launch->dictionary.values[code - 1] : code - 1;
}

static LitValue value_at(const Codes *codes, size_t instance)
{
    guint8 code = codes->codes[instance];
    if (code != LIT_ESCAPE)
        return decode(codes->launch, code);
    g_assert(codes->values); /* read_codes saw to that */
    return codes->values[instance];
}

/* As the kernel codes its own. */
static guint8 *code_values(const LitLaunch *launch, const LitValue *values)
{
    size_t count = launch->plan.count;
    guint8 *restrict codes = g_malloc0(count);
    for (size_t i = 0; i < count; i++)
        codes[i] = launch->dictionary.n_values ? lit_dictionary_code(&launch->plan, values[i])
                                               : (guint8)(MIN((guint64)values[i], LIT_ESCAPE - 1) + 1);
    return codes;
}

WIDE_VECTORS static void find_range(Codes *codes, size_t count)
{
    guint8 least = LIT_ESCAPE;
    guint8 greatest = LIT_UNWRITTEN;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, codes->codes[i]);
        greatest = MAX(greatest, codes->codes[i]);
    }
    codes->least = least;
    codes->greatest = greatest;
}

/* Returns FALSE if the kernel left some result unwritten, or wrote a code that stands for nothing. */
static gboolean read_codes(Codes *codes, const LitColumn *column, const LitLaunch *launch, const LitMemory *memory)
{
    size_t count = launch->plan.count;
    size_t start = (size_t)column->index * count;
    *codes = (Codes){.launch = launch,
                     .values = column->is_on_host ? memory->host_results + start
                               : memory->wide     ? memory->wide + 1 + start
                                                  : NULL};
    codes->own_codes = column->is_on_host ? code_values(launch, codes->values) : NULL;
    codes->codes = codes->own_codes ? codes->own_codes : result_bytes(launch, memory->read_back) + start;

    const guint8 *bytes = codes->codes;
    find_range(codes, count);
    guint last = launch->dictionary.n_values ? (guint)launch->dictionary.n_values : LIT_ESCAPE;
    gboolean is_sound = codes->least != LIT_UNWRITTEN && (codes->greatest != LIT_ESCAPE || codes->values);
    for (size_t i = 0; i < count && codes->greatest > last; i++)
        is_sound &= bytes[i] <= last || bytes[i] == LIT_ESCAPE;
    return is_sound;
}

/* Returns whether the instances count. A thread may stray just because another gave up. */
static gboolean read_statuses(Tally *t, const LitValue *values, guint64 count)
{
    gboolean gave_up = FALSE;
    gboolean strayed = FALSE;
    gboolean is_unplayable = FALSE;
    for (int c = t->launch->n_observed; c < t->launch->n_columns; c++) {
        gave_up |= values[c] != LIT_PLAYED && values[c] != LIT_STRAYED;
        strayed |= values[c] == LIT_STRAYED;
        is_unplayable |= values[c] == LIT_UNPLAYABLE;
    }
    t->gave_up += gave_up ? count : 0;
    t->unplayable += is_unplayable ? count : 0;
    t->strayed += strayed && !gave_up ? count : 0;
    return !gave_up;
}

static void add_row(Tally *t, LitValue *values, guint64 count)
{
    const LitLaunch *launch = t->launch;
    if (!read_statuses(t, values, count))
        return;
    gboolean has_nan = FALSE;
    for (int c = 0; c < launch->n_observed; c++) {
        LitType type = launch->columns[c].type;
        values[c] = lit_convert(values[c], type);
        if (launch->computes_reals) {
            values[c] = lit_real_without_payload(values[c], type);
            has_nan |= lit_real_is_nan(values[c], type);
        }
    }
    /* Outcomes that differ only in their NaNs are one. */
    for (guint start = 0; has_nan && start < t->rows->len; start += (guint)launch->n_observed + 1) {
        LitValue *row = &g_array_index(t->rows, LitValue, start);
        if (memcmp(row + 1, values, sizeof *values * (size_t)launch->n_observed) == 0) {
            row[0] += (LitValue)count;
            return;
        }
    }
    g_array_append_val(t->rows, count);
    g_array_append_vals(t->rows, values, (guint)launch->n_observed);
}

static guint16 radix_of(const Codes *column)
{
    return (guint16)((guint8)(column->greatest - column->least) + 1);
}

/* Inlined, GCC fuses the loops of two columns into one that it no longer vectorises. */
WIDE_VECTORS static void append_digits(guint16 *restrict keys, const Codes *column, size_t start, size_t length,
                                       gboolean is_first)
{
    const guint8 *restrict codes = column->codes + start;
    const guint16 radix = is_first ? 0 : radix_of(column);
    const guint16 least = column->least;
    for (size_t i = 0; i < length; i++)
        keys[i] = (guint16)(keys[i] * radix + codes[i] - least);
}

/* Each outcome's codes are packed into an index. `keys` holds those of the last block, or zeros. */
static void make_keys(const Tally *t, size_t start, size_t length, guint16 *restrict keys)
{
    int digits = 0;
    for (const Codes *column = t->columns; column < t->columns + t->launch->n_columns; column++)
        if (radix_of(column) > 1)
            append_digits(keys, column, start, length, digits++ == 0);
}

WIDE_VECTORS static void count_four(const guint16 *restrict keys, size_t length, const guint16 *restrict sought,
                                    guint16 *restrict counts)
{
    guint16 sums[4] = {0};
    for (size_t i = 0; i < length; i++)
        for (int k = 0; k < 4; k++)
            sums[k] -= keys[i] == sought[k] ? G_MAXUINT16 : 0;
    memcpy(counts, sums, sizeof sums);
}

/* A launch has few outcomes, and a vector pass for each four beats a table. Returns FALSE, and counts nothing, if the
 * block has one that is not among them. */
static gboolean count_common(const Common *common, const guint16 *keys, size_t length, guint32 *table)
{
    guint16 counts[MAX_COMMON] = {0};
    size_t total = 0;
    for (int k = 0; k < common->n_keys && total < length; k++) {
        if (k % 4 == 0)
            count_four(keys, length, common->keys + k, counts + k);
        total += counts[k];
    }
    for (int k = 0; k < common->n_keys && total == length; k++)
        table[common->keys[k]] += counts[k];
    return total == length;
}

static void count_densely(Tally *t, size_t n_keys)
{
    const LitLaunch *launch = t->launch;
    g_autofree guint32 *table = g_new0(guint32, n_keys);
    Common common = {0};
    _Alignas(64) guint16 keys[BLOCK] = {0};
    for (size_t start = 0; start < launch->plan.count; start += BLOCK) {
        size_t length = MIN(BLOCK, launch->plan.count - start);
        make_keys(t, start, length, keys);
        if (count_common(&common, keys, length, table))
            continue;
        for (size_t i = 0; i < length; i++)
            if (table[keys[i]]++ == 0 && common.n_keys < MAX_COMMON)
                common.keys[common.n_keys++] = keys[i];
    }
    for (size_t key = 0; key < n_keys; key++) {
        if (table[key] == 0)
            continue;
        LitValue values[MAX_COLUMNS] = {0};
        size_t rest = key;
        for (int c = launch->n_columns - 1; c >= 0; c--) {
            size_t radix = radix_of(&t->columns[c]);
            values[c] = decode(launch, (guint)(rest % radix) + t->columns[c].least);
            rest /= radix;
        }
        add_row(t, values, table[key]);
    }
}

static void count_by_hashing(Tally *t)
{
    const LitLaunch *launch = t->launch;
    size_t size = sizeof(LitValue) * (size_t)launch->n_columns;
    g_autoptr(GHashTable) counts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    LitValue values[MAX_COLUMNS] = {0};
    g_autoptr(GBytes) view = g_bytes_new_static(values, size);
    guint64 *count = NULL;
    for (size_t i = 0; i < launch->plan.count; i++) {
        for (int c = 0; c < launch->n_columns; c++) {
            LitValue value = value_at(&t->columns[c], i);
            count = value == values[c] ? count : NULL;
            values[c] = value;
        }
        count = count ? count : g_hash_table_lookup(counts, view);
        if (!count)
            g_hash_table_insert(counts, g_bytes_new(values, size), count = g_new0(guint64, 1));
        ++*count;
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, counts);
    for (GBytes *key; g_hash_table_iter_next(&iterator, (gpointer *)&key, (gpointer *)&count);) {
        memcpy(values, g_bytes_get_data(key, NULL), size);
        add_row(t, values, *count);
    }
}

static gboolean count_outcomes(Tally *t, GError **error)
{
    const LitLaunch *launch = t->launch;
    g_autofree Codes *columns = t->columns = g_new0(Codes, (size_t)launch->n_columns);
    size_t n_keys = 1;
    gboolean is_whole = TRUE;
    for (int c = 0; c < launch->n_columns; c++) {
        is_whole &= read_codes(&columns[c], &launch->columns[c], launch, t->memory);
        n_keys = columns[c].greatest == LIT_ESCAPE ? MAX_KEYS : MIN(n_keys * radix_of(&columns[c]), MAX_KEYS);
    }
    if (is_whole && n_keys == MAX_KEYS)
        count_by_hashing(t);
    else if (is_whole)
        count_densely(t, n_keys);
    for (int c = 0; c < launch->n_columns; c++)
        g_free(columns[c].own_codes);
    return is_whole || lit_fail_misrun(error, "some results were never written, or garbled");
}

LitCounts *lit_tally(const LitLaunch *launch, const LitMemory *memory, GError **error)
{
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(LitValue), 64);
    Tally t = {.launch = launch, .memory = memory, .rows = rows};
    LitReports reports;
    if (!lit_reports_check(&reports, launch, memory->read_back, error) || !check_stamps(&t, error) ||
        (!reports.is_short && !reports.is_misplaced && !count_outcomes(&t, error)))
        return NULL;
    LitCounts *counts = g_malloc0(sizeof *counts + rows->len * sizeof(LitValue));
    guint32 n_values = (guint32)launch->n_observed;
    *counts = (LitCounts){.is_short = reports.is_short,
                          .is_misplaced = reports.is_misplaced,
                          .most_rendezvous = reports.most_rendezvous,
                          .all_rendezvous = reports.all_rendezvous,
                          .gave_up = t.gave_up,
                          .unplayable = t.unplayable,
                          .strayed = t.strayed,
                          .n_rows = rows->len / (n_values + 1),
                          .n_values = n_values};
    memcpy(counts->rows, rows->data, rows->len * sizeof(LitValue));
    return counts;
}
