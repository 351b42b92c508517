#include "report/bugs_met.h"

#include "review/known_bugs.h"
#include "text/text.h"

#include <string.h>

enum { TESTS_NAMED = 2 };

const char *lit_bugs_heading(const LitReview *review)
{
    return lit_review_has_runs(review) ? "Known driver bugs" : "Known compiler bugs";
}

static void clear_bug(gpointer data)
{
    g_ptr_array_unref(((LitBugMet *)data)->tests);
}

GArray *lit_bugs_met_new(void)
{
    GArray *bugs = g_array_new(FALSE, FALSE, sizeof(LitBugMet));
    g_array_set_clear_func(bugs, clear_bug);
    return bugs;
}

void lit_bugs_met_add(GArray *bugs, const char *id, const char *test)
{
    guint b = 0;
    while (b < bugs->len && strcmp(g_array_index(bugs, LitBugMet, b).id, id) != 0)
        b++;
    if (b == bugs->len) {
        LitBugMet bug = {.id = id, .title = lit_known_bug_title(id), .tests = g_ptr_array_new()};
        g_array_append_val(bugs, bug);
    }
    g_ptr_array_add(g_array_index(bugs, LitBugMet, b).tests, (char *)test);
}

char *lit_tests_text(const GPtrArray *names)
{
    guint count = names->len;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s test%s", lit_grouped(count).text, lit_plural(count));
    for (guint t = 0; t < MIN(count, TESTS_NAMED); t++)
        g_string_append_printf(text, "%s %s", t ? "," : ":", (char *)names->pdata[t]);
    if (count > TESTS_NAMED)
        g_string_append_printf(text, " and %s more", lit_grouped(count - TESTS_NAMED).text);
    return g_string_free(text, FALSE);
}

static void add_config(GPtrArray *sentences, const LitConfiguration *config, const char *folder)
{
    g_autoptr(GArray) bugs = lit_bugs_met_new();
    for (guint r = 0; r < config->rows->len; r++) {
        const LitResult *test = ((const LitRow *)config->rows->pdata[r])->test;
        if (test->known_bug)
            lit_bugs_met_add(bugs, test->known_bug, test->name);
    }
    for (guint b = 0; b < bugs->len; b++) {
        const LitBugMet *bug = &g_array_index(bugs, LitBugMet, b);
        g_autofree char *tests = lit_tests_text(bug->tests);
        g_ptr_array_add(sentences,
                        g_strdup_printf("%s (%s/%s/README.md), on %s in %s", bug->title ? bug->title : bug->id, folder,
                                        bug->id, config->title, tests));
    }
}

GPtrArray *lit_review_bugs(const LitReview *review, const char *folder)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    for (guint s = 0; s < review->configs->len; s++)
        add_config(sentences, g_array_index(review->configs, LitConfigurationReview, s).config, folder);
    return sentences;
}
