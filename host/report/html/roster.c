#include "report/html/roster.h"

typedef struct {
    LitFinding finding;
    LitRow row;
} Absence;

static void absence_free(gpointer data)
{
    Absence *absence = data;
    lit_record_unref(absence->row.test);
    g_ptr_array_unref(absence->row.parts);
    g_free(absence);
}

/* `known` is any result of the test, or NULL. `seen` has the device's absences by hash. */
static LitFinding *absence_of(LitPageDevice *device, GHashTable *seen, const char *hash, const LitResult *known,
                              const char *reason)
{
    Absence *absence = g_hash_table_lookup(seen, hash);
    if (absence)
        return &absence->finding;
    LitResult *test = lit_result_new();
    test->run = lit_record_ref(device->config->run);
    test->verdict = LIT_SKIP;
    lit_set_text(&test->reason, reason);
    lit_set_text(&test->hash, hash);
    g_autofree char *digits = g_strndup(hash, 12);
    lit_set_text(&test->name, known ? known->name : digits);
    lit_set_text(&test->family, known ? known->family : "unknown");
    if (known) {
        lit_set_text(&test->file, known->file);
        lit_set_text(&test->description, known->description);
        lit_set_text(&test->source, known->source);
    }
    absence = g_new(Absence, 1);
    *absence = (Absence){.finding = {.config = device->config, .row = &absence->row, .test = test},
                         .row = {.test = test, .best = test, .parts = g_ptr_array_new()}};
    g_hash_table_insert(seen, test->hash, absence);
    g_ptr_array_add(device->absences, absence);
    g_ptr_array_add(device->findings, &absence->finding);
    return &absence->finding;
}

static const LitResult *any_result(const LitReview *review, const char *hash)
{
    for (guint s = 0; s < review->configs->len; s++) {
        const LitConfigurationReview *part = &g_array_index(review->configs, LitConfigurationReview, s);
        const LitRow *row = g_hash_table_lookup(part->config->by_hash, hash);
        if (!row && part->baseline)
            row = g_hash_table_lookup(part->baseline->by_hash, hash);
        if (row)
            return row->test;
    }
    return NULL;
}

static void find_absences(const LitReview *review, LitPageDevice *device)
{
    const LitConfiguration *config = device->config;
    /* Of a missing shard, the files do not say which tests it had. */
    const char *left_out =
        config->gaps->len ? "no result file of this device has it" : "it was not selected for this device";
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint h = 0; h < config->run->hashes->len; h++) {
        const char *hash = config->run->hashes->pdata[h];
        if (!g_hash_table_contains(config->by_hash, hash))
            absence_of(device, seen, hash, any_result(review, hash), "it was selected, but the run gave no result");
    }
    for (guint f = 0; f < review->findings->len; f++) {
        const LitResult *test = ((const LitFinding *)review->findings->pdata[f])->test;
        if (!g_hash_table_contains(config->by_hash, test->hash) && test->run->is_audit == config->run->is_audit)
            absence_of(device, seen, test->hash, test, left_out);
    }
    for (guint c = 0; c < review->changes->len; c++) {
        const LitChange *change = &g_array_index(review->changes, LitChange, c);
        if (change->config == config && change->kind == LIT_NOT_SEEN && !change->new)
            absence_of(device, seen, change->old->hash, change->old, left_out)->changes |= 1U << LIT_NOT_SEEN;
    }
}

static int urgency_of(const LitReview *review, const LitPageDevice *device)
{
    const LitConfiguration *config = device->config;
    for (guint f = 0; f < device->findings->len; f++)
        if (lit_review_rejects(review, device->findings->pdata[f]))
            return 4;
    const guint *verdicts = config->summary.claimed.verdicts;
    return verdicts[LIT_FAIL] ? 3 : verdicts[LIT_ERROR] ? 2 : config->gaps->len || device->review->shortfall;
}

static int most_urgent_first(gconstpointer a, gconstpointer b)
{
    return ((const LitPageDevice *)b)->urgency - ((const LitPageDevice *)a)->urgency;
}

static void clear_device(gpointer data)
{
    LitPageDevice *device = data;
    g_ptr_array_unref(device->findings);
    g_ptr_array_unref(device->absences);
}

GArray *lit_html_roster(const LitReview *review)
{
    GArray *roster = g_array_new(FALSE, FALSE, sizeof(LitPageDevice));
    g_array_set_clear_func(roster, clear_device);
    for (guint s = 0; s < review->configs->len; s++) {
        const LitConfigurationReview *part = &g_array_index(review->configs, LitConfigurationReview, s);
        LitPageDevice device = {.review = part,
                                .config = part->config,
                                .findings = g_ptr_array_new(),
                                .absences = g_ptr_array_new_with_free_func(absence_free)};
        for (guint f = 0; f < part->findings->len; f++)
            g_ptr_array_add(device.findings, &g_array_index(part->findings, LitFinding, f));
        device.urgency = urgency_of(review, &device);
        find_absences(review, &device);
        g_array_append_val(roster, device);
    }
    g_array_sort(roster, most_urgent_first);
    return roster;
}

gboolean lit_html_is_absent(const LitFinding *finding)
{
    return finding->row->parts->len == 0;
}

const char *lit_html_verdict(const LitFinding *finding)
{
    return lit_html_is_absent(finding) ? "not run" : lit_verdict_name(finding->test);
}
