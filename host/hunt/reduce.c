/* Passes over the test's steps, as delta debugging does. A build costs far more than a launch, so many steps are tried
 * in one program, each alone, and then those that kept the failure are tried together. */
#include "hunt/handover.h"
#include "hunt/judge.h"
#include "hunt/traits.h"
#include "record/error.h"
#include "review/known_bugs.h"
#include "rewrite/shrink/shrink.h"
#include "syntax/hash.h"
#include "syntax/parse/parse.h"

#include <string.h>

typedef struct {
    LitJudge judge;
    LitTest *test;     /* asks for the outcome that it showed most often */
    LitResult *result; /* that it had */
    GArray *taken;     /* in this pass, which the next applies to the test */
    LitSubject *best;  /* the test after those steps, or NULL */
} Reduction;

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
    return lit_judge_admit(&r->judge, lit_shrink_further(r->test, steps, step), step->kind == LIT_STEP_FOLD);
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
    LitTest *asking = lit_judge_question(&r->judge, test, result);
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
        (r->judge.signature && !r->judge.is_broken ? try_in_strides : try_each)(r, steps);
    g_autoptr(LitSubject) best = g_steal_pointer(&r->best);
    if (best)
        start_from(r, best->entry->test, best->result);
    return best != NULL;
}

/* A value may take several statements to reach the one name that is still observed. Returns whether fewer will do
 * when all names are. */
static gboolean pass_observing_all(Reduction *r)
{
    g_autoptr(GPtrArray) subjects = subjects_new();
    LitSubject *wide = lit_judge_admit(&r->judge, lit_test_observing_all(r->test), TRUE);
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

/* Runs the test alone. If it fails in the same way, that is its result from now on. */
static LitSubject *look(Reduction *r, const char *name)
{
    g_autofree char *hash = lit_test_hash(r->test);
    g_autofree char *own_name = name ? g_strdup(name) : g_strdup_printf("reduced-%.8s", hash);
    LitTest *test = lit_parse_text(own_name, r->test->source->text, NULL);
    test->name = lit_test_own(test, g_steal_pointer(&own_name));
    g_autoptr(LitEntry) entry = lit_entry_new(NULL, "reduced", test);
    LitSubject *subject = lit_reducer_look(r->judge.reducer, entry, r->judge.omits_controls, NULL);
    g_assert(subject); /* the checker has taken this code before */
    if (r->judge.signature ? lit_judge_convicts(&r->judge, subject) : subject->result->forbidden > 0) {
        lit_record_unref(r->result);
        r->result = lit_record_ref(subject->result);
        lit_judge_follow(&r->judge, subject);
    }
    return subject;
}

static LitReduction conclude(Reduction *r, LitSubject *last, const char *traits, const char *caveat)
{
    g_autofree char *text = lit_handover_text(r->test, last->result->name, r->result, traits, caveat);
    lit_result_move_source(last->result, text);
    LitReduction reduction = {.subject = last, .failure = lit_record_ref(r->result), .is_whole = !caveat};
    if (traits && !caveat && lit_traits_are_specific(traits))
        lit_set_text(&reduction.failure->traits, traits);
    lit_set_text(&reduction.failure->known_bug, lit_known_bug_of(reduction.failure));
    return reduction;
}

static void reduction_end(Reduction *r)
{
    lit_judge_clear(&r->judge);
    g_array_unref(r->taken);
    lit_test_free(r->test);
    lit_record_unref(r->result);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reduction, reduction_end)

gboolean lit_can_reduce(const LitTest *test)
{
    g_autoptr(LitTest) copy = lit_test_asking(test, "reduced", NULL);
    return copy != NULL;
}

static const char *why_cut_short(const LitReducer *reducer)
{
    return reducer->journal->dead_link ? "not fully reduced, since the link to the device was lost"
                                       : "not fully reduced, for lack of time";
}

LitReduction lit_reduce(const LitReducer *reducer, const LitSubject *failure, const char *name)
{
    g_auto(Reduction) r = {.judge = lit_judge_new(reducer, failure), .taken = steps_new()};
    start_from(&r, failure->entry->test, failure->result);
    g_autoptr(LitSubject) first = look(&r, name);
    if (r.result != first->result)
        return conclude(&r, g_steal_pointer(&first), NULL,
                        lit_judge_has_time(&r.judge) ? "not reduced, since it did not fail again when run alone"
                                                     : why_cut_short(reducer));

    shrink(&r);
    g_autofree char *traits = r.judge.is_broken ? NULL : traits_of_fault(&r);
    const char *caveat = lit_judge_has_time(&r.judge) ? NULL : why_cut_short(reducer);
    g_autoptr(LitSubject) last = look(&r, name);
    /* The steps took a short wait for a hang, and may have ended at a test that is only slow. */
    if (!caveat && r.result != last->result && lit_error_break(r.result).kind == LIT_BREAK_HANG) {
        start_from(&r, first->entry->test, first->result);
        return conclude(&r, g_steal_pointer(&first), NULL, "not reduced, since smaller tests were only slow");
    }
    return conclude(&r, g_steal_pointer(&last), traits, caveat);
}

void lit_reduction_clear(LitReduction *reduction)
{
    g_clear_pointer(&reduction->subject, lit_subject_free);
    lit_record_unref(reduction->failure);
}
