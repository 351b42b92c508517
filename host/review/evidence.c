#include "review/evidence.h"

/* A control that fired in fewer launches stays silent by luck on more than one night in twenty. */
enum { FIRM_SIGHTINGS = 5 };

/* Of a kind that is only a part of all passes, fewer than this are noise. */
enum { FEWEST_LOST = 5 };

#define NOT_LOST LIT_FATES

static gboolean is_pass(const LitResult *test)
{
    return test->verdict == LIT_PASS && !lit_result_is_unclaimed(test);
}

/* A file need not count the sightings. */
static gboolean has_firm_control(const LitResult *pass)
{
    return pass->evidence == LIT_BY_CONTROL && (!pass->sightings || pass->sightings >= FIRM_SIGHTINGS);
}

static LitFate fate_of(const LitResult *pass, const LitResult *now)
{
    if (!now)
        return LIT_NOW_MISSING;
    if (now->verdict == LIT_SKIP || lit_result_is_unclaimed(now))
        return LIT_NOW_SKIPPED;
    if (now->verdict == LIT_ERROR)
        return LIT_NOW_ERROR;
    if (now->verdict == LIT_PASS)
        return has_firm_control(pass) && now->evidence != LIT_BY_CONTROL ? LIT_NOW_WITHOUT_CONTROL : NOT_LOST;
    return now->verdict == LIT_FAIL ? NOT_LOST : LIT_NOW_INCONCLUSIVE;
}

/* LitResult by name: tests that may be an edited copy of one that passed. */
static GHashTable *arrivals_of(GHashTable *passes, const LitConfiguration *tonight)
{
    GHashTable *arrivals = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; tonight && r < tonight->rows->len; r++) {
        LitResult *test = ((const LitRow *)tonight->rows->pdata[r])->test;
        if (!g_hash_table_contains(passes, test->hash))
            g_hash_table_insert(arrivals, test->name, test);
    }
    return arrivals;
}

static void add_pass(LitLoss *loss, LitFate fate)
{
    loss->passes++;
    if (fate == NOT_LOST)
        return;
    loss->lost++;
    loss->fates[fate]++;
}

static void count_losses(GHashTable *passes, const LitConfiguration *tonight, LitLoss losses[LIT_PASS_KINDS])
{
    g_autoptr(GHashTable) arrivals = arrivals_of(passes, tonight);
    g_autoptr(GList) earlier = g_hash_table_get_values(passes);
    for (const GList *item = earlier; item; item = item->next) {
        const LitResult *pass = item->data;
        const LitRow *row = tonight ? g_hash_table_lookup(tonight->by_hash, pass->hash) : NULL;
        LitFate fate = fate_of(pass, row ? row->test : g_hash_table_lookup(arrivals, pass->name));
        add_pass(&losses[LIT_ALL_PASSES], fate);
        if (pass->needs_overlap)
            add_pass(&losses[LIT_OVERLAP_PASSES], fate);
        if (has_firm_control(pass))
            add_pass(&losses[LIT_CONTROL_PASSES], fate);
    }
}

gboolean lit_has_lost_reading(GHashTable *passes, const LitConfiguration *tonight, LitLoss *loss)
{
    LitLoss losses[LIT_PASS_KINDS] = {0};
    count_losses(passes, tonight, losses);
    *loss = losses[LIT_ALL_PASSES];
    return loss->fates[LIT_NOW_INCONCLUSIVE] > 0;
}

gboolean lit_has_lost_most(GHashTable *passes, const LitConfiguration *tonight, LitLoss *loss)
{
    LitLoss losses[LIT_PASS_KINDS] = {0};
    count_losses(passes, tonight, losses);
    for (LitPassKind kind = 0; kind < LIT_PASS_KINDS; kind++) {
        *loss = losses[kind];
        loss->kind = kind;
        if (loss->lost > loss->passes / 2 && (kind == LIT_ALL_PASSES || loss->lost >= FEWEST_LOST))
            return TRUE;
    }
    return FALSE;
}

/* In an incomplete night, a test without a result may only be late. */
static gboolean is_left_out(gpointer hash, gpointer pass G_GNUC_UNUSED, gpointer data)
{
    const LitConfiguration *night = data;
    const LitRow *row = g_hash_table_lookup(night->by_hash, hash);
    return row ? row->test->verdict == LIT_SKIP && row->test->excluded : night->gaps->len == 0;
}

void lit_follow_passes(GHashTable *passes, const LitConfiguration *night)
{
    gboolean keeps_bar = lit_has_lost_most(passes, night, &(LitLoss){0});
    g_hash_table_foreach_remove(passes, is_left_out, (gpointer)night);
    for (guint r = 0; r < night->rows->len; r++) {
        LitResult *test = ((const LitRow *)night->rows->pdata[r])->test;
        /* No later hunt has the same tests. */
        if (test->round || ((keeps_bar || !test->is_finished) && g_hash_table_contains(passes, test->hash)))
            continue;
        if (is_pass(test))
            g_hash_table_replace(passes, test->hash, lit_record_ref(test));
        else
            g_hash_table_remove(passes, test->hash);
    }
}
