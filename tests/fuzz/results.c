/* Any result file is refused or can be reviewed and reported, and no forbidden outcome in it goes unnoticed.
 * A form feed ends the results, and expectations follow. LITMUS_FUZZ_FIXTURE names the results of another night. */
#include "fuzz.h"
#include "report/documents.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The path of a file in memory, which holds these bytes until the next call. */
static const char *file_with(const void *bytes, size_t size)
{
    static int file;
    static char *path;
    if (!path) {
        file = memfd_create("input", 0);
        path = g_strdup_printf("/proc/self/fd/%d", file);
    }
    g_assert_true(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    return path;
}

static GPtrArray *merge(const char *path, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    return lit_merge((const char *[]){path, NULL}, warnings, error);
}

static gboolean claims_failure(const char *path)
{
    g_autoptr(LitResultFile) file = lit_result_file_read(path, NULL);
    for (guint r = 0; r < file->runs->len; r++) {
        const GPtrArray *tests = ((const LitSavedRun *)file->runs->pdata[r])->results;
        for (guint t = 0; t < tests->len; t++)
            if (((LitResult *)tests->pdata[t])->forbidden && !lit_result_is_unclaimed(((LitResult *)tests->pdata[t])))
                return TRUE;
    }
    return FALSE;
}

static void report(LitReview *review)
{
    static const struct {
        char *(*make)(const LitReview *review);
        void (*check)(const char *text);
    } formats[] = {
        {lit_text_report, fuzz_assert_printable},
        {lit_text_difference, fuzz_assert_printable},
        {lit_markdown_report, fuzz_assert_printable},
        {lit_junit_report, fuzz_assert_xml},
        {lit_html_report, NULL},
        {lit_json_difference, NULL},
    };
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
        g_autofree char *text = formats[f].make(review);
        g_assert_true(g_utf8_validate(text, -1, NULL));
        if (formats[f].check)
            formats[f].check(text);
    }
}

static void review_alone(const GPtrArray *night, gboolean has_failure)
{
    g_autoptr(LitPast) past = lit_past_new();
    g_autoptr(LitReview) review = lit_review_new(night, past, NULL, (LitGateRules){.is_strict = 0});
    g_assert_true(!has_failure || review->gate == LIT_GATE_FAILED);

    g_autofree char *records = lit_json_report(review);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) read_back = merge(file_with(records, strlen(records)), &error);
    g_assert_no_error(error);
    g_autoptr(LitReview) again = lit_review_new(read_back, past, NULL, (LitGateRules){.is_strict = 0});
    g_assert_cmpint(again->gate, ==, review->gate);
}

static void review_against(const GPtrArray *history, const GPtrArray *baseline, const GPtrArray *tonight,
                           const LitExpectations *expectations)
{
    g_autoptr(LitPast) past = lit_past_new();
    lit_past_add(past, history);
    lit_past_add(past, baseline);
    g_autoptr(LitReview) review = lit_review_new(tonight, past, expectations, (LitGateRules){.is_strict = 0});
    report(review);
    g_autoptr(LitReview) strict =
        lit_review_new(tonight, past, expectations, (LitGateRules){.is_strict = TRUE, .is_difference = TRUE});
    g_assert_true(review->gate != LIT_GATE_FAILED || strict->gate == LIT_GATE_FAILED);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static GPtrArray *fixture;
    if (!fixture)
        fixture = merge(g_getenv("LITMUS_FUZZ_FIXTURE"), NULL);
    g_assert_nonnull(fixture);

    const uint8_t *feed = memchr(data, '\f', size);
    size_t length = feed ? (size_t)(feed - data) : size;
    g_autoptr(LitExpectations) expectations =
        feed ? lit_expectations_read((const char *[]){file_with(feed + 1, size - length - 1), NULL}, NULL) : NULL;
    const char *path = file_with(data, length);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) night = merge(path, &error);
    g_assert_true(!night != !error);
    if (!night)
        return 0;

    review_alone(night, claims_failure(path));
    const GPtrArray *orders[][3] = {{night, night, night}, {night, fixture, night}, {fixture, night, fixture}};
    const GPtrArray **order = orders[size % G_N_ELEMENTS(orders)];
    review_against(order[0], order[1], order[2], expectations);
    return 0;
}
