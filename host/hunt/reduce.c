/* Passes over the test's steps, as delta debugging does. A build costs far more than a launch, so many steps are tried
 * in one program, each alone, and then those that kept the failure are tried together. */
#include "hunt/judge.h"
#include "hunt/traits.h"
#include "record/error.h"
#include "rewrite/shrink/shrink.h"
#include "syntax/hash.h"
#include "syntax/parse/parse.h"
#include "text/text.h"

#include <string.h>

typedef struct {
    LitJudge judge;
    LitTest *test;     /* asks for the outcome that it showed most often */
    LitResult *result; /* that it had */
    GArray *taken;     /* in this pass, which the next applies to the test */
    LitSubject *best;  /* the test after those steps, or NULL */
} Reduction;

static const char *commonest_failure(const LitResult *result)
{
    const LitOutcome *commonest = NULL;
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        if (outcome->is_forbidden && (!commonest || outcome->count > commonest->count))
            commonest = outcome;
    }
    return commonest ? commonest->state : NULL;
}

static GPtrArray *subjects_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free);
}

static GArray *steps_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(LitShrinkStep));
}

/* The test after `steps` and one more, if that is worth a run and changes something. */
static LitSubject *admit(const Reduction *r, const GArray *steps, const LitShrinkStep *step)
{
    for (guint s = 0; s < steps->len; s++)
        if (lit_steps_clash(&g_array_index(steps, LitShrinkStep, s), step))
            return NULL;
    g_autoptr(GArray) more = g_array_append_vals(g_array_copy((GArray *)steps), step, 1);
    return lit_judge_admit(&r->judge, lit_shrink(r->test, more), step->kind == LIT_STEP_FOLD);
}

static void keep(Reduction *r, GPtrArray *subjects, guint index, const LitShrinkStep *steps, guint count)
{
    g_clear_pointer(&r->best, lit_subject_free);
    r->best = g_ptr_array_steal_index(subjects, index);
    g_array_append_vals(r->taken, steps, count);
    lit_judge_follow(&r->judge, r->best);
    if (r->judge.reducer->on_step)
        r->judge.reducer->on_step(lit_count_statements(r->best->entry->test));
}

/* Tries the first 1, 2, 4 and so on of the steps, and all of them, leaving out any that the checker refuses in that
 * company. Takes the most that keep the failure, and removes them from `steps`. */
static void try_together(Reduction *r, GArray *steps)
{
    g_autoptr(GArray) chain = g_array_copy(r->taken);
    g_autoptr(GPtrArray) subjects = subjects_new();
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(guint));
    guint length = 0;
    while (length < steps->len && lit_judge_has_time(&r->judge)) {
        LitSubject *subject = admit(r, chain, &g_array_index(steps, LitShrinkStep, length));
        if (!subject) {
            g_array_remove_index(steps, length);
            continue;
        }
        g_array_append_val(chain, g_array_index(steps, LitShrinkStep, length));
        if (length & (length - 1)) {
            g_ptr_array_remove_index(subjects, subjects->len - 1);
            g_array_set_size(lengths, subjects->len);
        }
        length++;
        g_ptr_array_add(subjects, subject);
        g_array_append_val(lengths, length);
    }
    lit_judge_run(&r->judge, subjects);
    guint s = subjects->len;
    while (s > 0 && !lit_judge_convicts(&r->judge, subjects->pdata[s - 1]))
        s--;
    guint count = s ? g_array_index(lengths, guint, s - 1) : 0;
    if (count)
        keep(r, subjects, s - 1, (const LitShrinkStep *)(gconstpointer)steps->data, count);
    g_array_remove_range(steps, 0, count ? count : MIN(steps->len, 1));
}

static gboolean has_test(const GPtrArray *subjects, const LitSubject *subject)
{
    for (guint s = 0; s < subjects->len; s++)
        if (strcmp(((const LitSubject *)subjects->pdata[s])->result->hash, subject->result->hash) == 0)
            return TRUE;
    return FALSE;
}

/* Tries as many from the head of `steps` as fit a batch. */
static void try_each(Reduction *r, GArray *steps)
{
    g_autoptr(GPtrArray) subjects = subjects_new();
    g_autoptr(GArray) tried = steps_new();
    while (steps->len && lit_batch_load(subjects) < 1 && lit_judge_has_time(&r->judge)) {
        g_autoptr(LitSubject) subject = admit(r, r->taken, &g_array_index(steps, LitShrinkStep, 0));
        if (subject && !has_test(subjects, subject)) {
            g_ptr_array_add(subjects, g_steal_pointer(&subject));
            g_array_append_val(tried, g_array_index(steps, LitShrinkStep, 0));
        }
        g_array_remove_index(steps, 0);
    }
    lit_judge_run(&r->judge, subjects);
    for (guint s = subjects->len; s-- > 0;) {
        if (!lit_judge_convicts(&r->judge, subjects->pdata[s])) {
            g_ptr_array_remove_index(subjects, s);
            g_array_remove_index(tried, s);
        }
    }
    if (!subjects->len)
        return;
    keep(r, subjects, 0, &g_array_index(tried, LitShrinkStep, 0), 1);
    g_array_remove_index(tried, 0);
    if (tried->len)
        try_together(r, tried);
    g_array_prepend_vals(steps, tried->data, tried->len);
}

/* Tests that break the driver run one at a time, and those that keep the error are the slow ones. So the steps are
 * taken in strides, which grow while the error stays. */
static void try_in_strides(Reduction *r, GArray *steps)
{
    for (guint stride = 1; steps->len && lit_judge_has_time(&r->judge);) {
        g_autoptr(GArray) chain = g_array_copy(r->taken);
        g_autoptr(GPtrArray) subjects = subjects_new();
        guint length = 0;
        while (length < MIN(stride, steps->len)) {
            LitSubject *subject = admit(r, chain, &g_array_index(steps, LitShrinkStep, length));
            if (!subject || has_test(subjects, subject)) {
                g_clear_pointer(&subject, lit_subject_free);
                g_array_remove_index(steps, length);
                continue;
            }
            g_ptr_array_set_size(subjects, 0);
            g_ptr_array_add(subjects, subject);
            g_array_append_val(chain, g_array_index(steps, LitShrinkStep, length));
            length++;
        }
        lit_judge_run(&r->judge, subjects);
        gboolean is_kept = length && lit_judge_convicts(&r->judge, subjects->pdata[0]);
        if (is_kept)
            keep(r, subjects, 0, (const LitShrinkStep *)(gconstpointer)steps->data, length);
        g_array_remove_range(steps, 0, is_kept || length == 1 ? length : 0);
        stride = is_kept ? 2 * stride : MAX(length / 2, 1);
    }
}

static void start_from(Reduction *r, const LitTest *test, const LitResult *result)
{
    LitTest *asking = lit_test_asking(test, "reduced", r->judge.signature ? NULL : commonest_failure(result));
    g_assert(asking);
    g_clear_pointer(&r->test, lit_test_free);
    r->test = asking;
    lit_record_unref(r->result);
    r->result = lit_record_ref(result);
    g_array_set_size(r->taken, 0);
    /* So that a step which changes nothing is not tried. */
    g_autoptr(LitTest) same = lit_shrink(r->test, r->taken);
    g_hash_table_add(r->judge.rejected, lit_test_hash(r->test));
    if (same && same->n_observed == r->test->n_observed)
        g_hash_table_add(r->judge.rejected, lit_test_hash(same));
}

/* Returns whether it took a step. */
static gboolean pass(Reduction *r, LitShrinkKind first, LitShrinkKind last)
{
    g_autoptr(GArray) steps = lit_shrink_steps(r->test, first, last);
    /* The checker alone knows which names make the outcome forbidden. */
    if (first == LIT_STEP_OBSERVED && !r->judge.signature)
        try_together(r, steps);
    while (steps->len && lit_judge_has_time(&r->judge))
        (r->judge.signature ? try_in_strides : try_each)(r, steps);
    g_autoptr(LitSubject) best = g_steal_pointer(&r->best);
    if (best)
        start_from(r, best->entry->test, best->result);
    return best != NULL;
}

/* A wrong value may take several statements to reach the one name that is still observed. Returns whether fewer will do
 * when all names are. */
static gboolean pass_observing_all(Reduction *r)
{
    g_autoptr(GPtrArray) subjects = subjects_new();
    LitSubject *wide = r->judge.is_certain ? lit_judge_admit(&r->judge, lit_test_observing_all(r->test), TRUE) : NULL;
    if (!wide)
        return FALSE;
    g_ptr_array_add(subjects, wide);
    lit_judge_run(&r->judge, subjects);
    if (!lit_judge_convicts(&r->judge, wide))
        return FALSE;
    g_autoptr(LitTest) narrow = g_steal_pointer(&r->test);
    g_autoptr(LitResult) of_narrow = g_steal_pointer(&r->result);
    start_from(r, wide->entry->test, wide->result);
    gboolean has_shrunk = pass(r, LIT_STEP_THREAD, LIT_FIRST_DETAIL_STEP - 1);
    if (!has_shrunk)
        start_from(r, narrow, of_narrow);
    return has_shrunk;
}

static void shrink(Reduction *r)
{
    /* An error has no outcome to say which names matter, so those come last, when few are left. */
    gboolean has_outcome = !r->judge.signature;
    for (gboolean goes_on = TRUE; goes_on && lit_judge_has_time(&r->judge);) {
        goes_on = has_outcome && pass(r, LIT_STEP_OBSERVED, LIT_STEP_OBSERVED);
        goes_on |= pass(r, LIT_STEP_THREAD, LIT_FIRST_DETAIL_STEP - 1);
        goes_on = goes_on || pass(r, LIT_FIRST_DETAIL_STEP, LIT_STEP_HARNESS) ||
                  (has_outcome ? pass_observing_all(r) : pass(r, LIT_STEP_OBSERVED, LIT_STEP_OBSERVED)) ||
                  lit_judge_grow_patient(&r->judge);
    }
}

/* Fences hide a fault of ordering, but only in the thread that has it. The other threads just complete the cycle, in
 * any of many ways, and would make one cause look like many. */
static char *traits_of_fault(Reduction *r)
{
    int n_threads = r->test->n_threads;
    g_autoptr(GPtrArray) subjects = subjects_new();
    for (int spared = -1; spared < n_threads && !r->judge.signature && !r->judge.is_certain; spared++) {
        LitSubject *subject = lit_judge_admit(
            &r->judge, lit_test_fenced(r->test, spared < 0 ? LIT_ALL_THREADS : ~LIT_THREAD(spared)), TRUE);
        if (!subject)
            break;
        g_ptr_array_add(subjects, subject);
    }
    lit_judge_run(&r->judge, subjects);
    const LitResult *all_fenced = subjects->len ? ((const LitSubject *)subjects->pdata[0])->result : NULL;
    gboolean is_of_ordering = all_fenced && all_fenced->instances && !all_fenced->forbidden;
    for (guint s = 1; is_of_ordering && s < subjects->len; s++)
        if (((const LitSubject *)subjects->pdata[s])->result->forbidden)
            return lit_traits(r->test, LIT_THREAD(s - 1), TRUE);
    return lit_traits(r->test, LIT_ALL_THREADS, is_of_ordering);
}

static void add_comment(GString *out, const char *text)
{
    g_autofree char *line = lit_harmless_line(text);
    g_string_append_printf(out, "// %s\n", line);
}

/* What someone who gets the file alone must know. */
static char *comments_on(const Reduction *r, const char *traits, gboolean is_whole)
{
    const LitRun *run = r->judge.reducer->journal->header;
    const LitResult *result = r->result;
    g_autofree char *signature = lit_error_signature(result);
    g_autofree char *what =
        r->judge.signature ? g_strdup(signature)
                           : g_strdup_printf("the model forbids the condition, yet %s of %s instances failed",
                                             lit_grouped(result->forbidden).text, lit_grouped(result->instances).text);
    g_autofree char *options = *run->build_options ? g_shell_quote(run->build_options) : NULL;
    g_autofree char *where =
        g_strdup_printf("%s, %s, driver %s", run->device->name, run->device->platform, run->device->driver);
    g_autofree char *how =
        g_strdup_printf("with --layout %s --compile %s --model %s%s%s%s%s", run->layout, run->compile, run->model,
                        run->tries_unclaimed ? " --try-unclaimed" : "", options ? " --build-options " : "",
                        options ? options : "", is_whole ? "" : "; not fully reduced");
    g_autofree char *pattern = g_strconcat("traits: ", traits, NULL);
    GString *out = g_string_new(NULL);
    const char *const lines[] = {what, where, how, pattern};
    for (size_t l = 0; l < G_N_ELEMENTS(lines); l++)
        add_comment(out, lines[l]);
    return g_string_free(out, FALSE);
}

static LitEntry *final_entry(const Reduction *r, const char *name, const char *traits, gboolean is_whole)
{
    g_autofree char *hash = lit_test_hash(r->test);
    g_autofree char *own_name = name ? g_strdup(name) : g_strdup_printf("reduced-%.8s", hash);
    g_autofree char *comments = comments_on(r, traits, is_whole);
    g_autofree char *text =
        g_strconcat("OpenCL ", own_name, "\n", comments, strchr(r->test->source->text, '\n') + 1, NULL);
    LitTest *test = lit_parse_text(own_name, text, NULL);
    g_assert(test);
    return lit_entry_new(NULL, "reduced", test);
}

static LitReduction conclude(Reduction *r, const char *name)
{
    LitReduction reduction = {.traits = traits_of_fault(r)};
    reduction.is_whole = lit_judge_has_time(&r->judge);
    g_autoptr(LitEntry) entry = final_entry(r, name, reduction.traits, reduction.is_whole);
    reduction.subject = lit_reducer_look(r->judge.reducer, entry, NULL);
    g_assert(reduction.subject);
    const LitResult *last = reduction.subject->result;
    reduction.recurs = r->judge.signature ? lit_judge_convicts(&r->judge, reduction.subject) : last->forbidden > 0;
    return reduction;
}

LitReduction lit_reduce(const LitReducer *reducer, const LitResult *failure, const char *name)
{
    g_autoptr(LitTest) original = lit_parse_text(failure->name, failure->source, NULL);
    g_autoptr(GArray) taken = steps_new();
    Reduction r = {.judge = lit_judge_new(reducer, original, failure), .taken = taken};
    start_from(&r, original, failure);
    shrink(&r);
    LitReduction reduction = conclude(&r, name);
    /* The steps took a short wait for a hang, and may have ended at a test that is only slow. */
    if (reduction.is_whole && !reduction.recurs && lit_error_break(failure).kind == LIT_BREAK_HANG &&
        lit_judge_has_time(&r.judge)) {
        lit_reduction_clear(&reduction);
        start_from(&r, original, failure);
        reduction = conclude(&r, name);
    }
    lit_judge_clear(&r.judge);
    lit_test_free(r.test);
    lit_record_unref(r.result);
    return reduction;
}

void lit_reduction_clear(LitReduction *reduction)
{
    g_clear_pointer(&reduction->subject, lit_subject_free);
    g_free(reduction->traits);
}
