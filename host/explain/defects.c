#include "explain/defects.h"

#include "explain/caveats.h"
#include "explain/hang.h"
#include "explain/race_text.h"

const char *const lit_defect_names[LIT_DEFECT_KINDS] = {"race",      "barrier", "index", "hang",
                                                        "assertion", "unknown", "none"};

/* The threads in which the assertion fails in some state of at most this class, and those in which it always does. */
static LitThreads failing(const LitAnalysis *analysis, guint assertion, LitClass worst, LitThreads *always)
{
    LitThreads ever = 0;
    *always = lit_analysis_is_incomplete(analysis) || analysis->hang ? 0 : LIT_ALL_THREADS;
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        LitThreads threads = lit_failing_threads(analysis->test, state->values, assertion);
        ever |= state->class <= worst ? threads : 0;
        *always &= threads;
    }
    return ever;
}

static gboolean may_fail_assertion(const LitAnalysis *analysis)
{
    for (guint s = 0; s < analysis->states->len; s++)
        if (lit_state_is_sought(analysis->test, ((const LitState *)analysis->states->pdata[s])->values))
            return TRUE;
    return FALSE;
}

LitDefectKind lit_worst_defect(const LitAnalysis *analysis)
{
    if (lit_analysis_is_racy(analysis))
        return analysis->race.kind == LIT_RACE_BARRIER ? LIT_DEFECT_BARRIER
               : analysis->race.kind == LIT_RACE_INDEX ? LIT_DEFECT_INDEX
                                                       : LIT_DEFECT_RACE;
    if (analysis->stray_address)
        return LIT_DEFECT_INDEX;
    if (analysis->hang || lit_answer(analysis) == LIT_ANSWER_NEVER_ENDS)
        return LIT_DEFECT_HANG;
    if (may_fail_assertion(analysis))
        return LIT_DEFECT_ASSERTION;
    return lit_analysis_is_incomplete(analysis) || !analysis->rules.model->has_races ? LIT_DEFECT_UNKNOWN
                                                                                     : LIT_DEFECT_NONE;
}

const char *lit_defects_headline(const LitAnalysis *analysis)
{
    static const char *const headlines[LIT_DEFECT_KINDS] = {
        [LIT_DEFECT_RACE] = "has a data race",
        [LIT_DEFECT_BARRIER] = "has barriers that do not match",
        [LIT_DEFECT_INDEX] = "has an index outside its array",
        [LIT_DEFECT_HANG] = "can hang",
        [LIT_DEFECT_ASSERTION] = "has an assertion that can fail",
        [LIT_DEFECT_UNKNOWN] = "was not checked in full: no fault was found, but there may be one",
        [LIT_DEFECT_NONE] = "has no race, mismatched barrier, bad index or hang",
    };
    LitDefectKind kind = lit_worst_defect(analysis);
    if (kind == LIT_DEFECT_NONE && analysis->test->proposition)
        return "has no race, mismatched barrier, bad index or hang, and no assertion can fail";
    return headlines[kind];
}

/* Takes the text. */
static LitDefect *add(GArray *defects, const LitTest *test, LitDefectKind kind, char *text, const LitNode *node)
{
    LitDefect defect = {.kind = kind,
                        .text = lit_in_authors_words(test, text),
                        .sites = {{node ? lit_place_at(test->source, node->pos) : NULL, -1}}};
    g_free(text);
    g_array_append_val(defects, defect);
    return &g_array_index(defects, LitDefect, defects->len - 1);
}

static void add_race(GArray *defects, const LitAnalysis *analysis)
{
    LitRaceReport report = lit_race_report(analysis);
    LitDefect *defect = add(defects, analysis->test, lit_worst_defect(analysis), report.text, NULL);
    for (int s = 0; s < 2 && report.nodes[s]; s++)
        defect->sites[s] =
            (LitDefectSite){lit_place_at(analysis->test->source, report.nodes[s]->pos), report.threads[s]};
}

static void add_assertion(GArray *defects, const LitAnalysis *analysis, guint assertion)
{
    const LitPlace *place = analysis->test->source->author->assertions->pdata[assertion];
    LitThreads always = 0;
    LitThreads sure = failing(analysis, assertion, LIT_WEAK, &always);
    LitThreads ever = sure ? sure : failing(analysis, assertion, LIT_DISPUTED, &always);
    if (!ever)
        return;
    g_autofree char *threads = lit_threads_text(analysis->test, ever);
    char *text = g_strdup_printf("the assertion at %s %s in %s%s", place->name, ever == always ? "fails" : "can fail",
                                 threads, sure ? "" : ", under the lenient reading of the specification");
    add(defects, analysis->test, LIT_DEFECT_ASSERTION, text, NULL)->sites[0] =
        (LitDefectSite){place, lit_first_thread(ever)};
}

static void add_blind_spots(GArray *defects, const LitAnalysis *analysis)
{
    const LitTest *test = analysis->test;
    LitBlindSpot spots[LIT_MAX_BLIND_SPOTS];
    for (int s = 0, count = lit_find_blind_spots(analysis, spots); s < count; s++)
        if (spots[s].node != analysis->stray_address)
            add(defects, test, LIT_DEFECT_UNKNOWN,
                g_strdup_printf("the %s at %s %s", spots[s].subject,
                                lit_line_name(test->source, spots[s].node->pos).text, spots[s].cause),
                spots[s].node);
    if (!analysis->rules.model->has_races)
        add(defects, test, LIT_DEFECT_UNKNOWN,
            g_strdup_printf("the model %s knows no races and no mismatched barriers, so none were sought",
                            analysis->rules.model->name),
            NULL);
}

static void clear_defect(gpointer data)
{
    g_free(((LitDefect *)data)->text);
}

GArray *lit_defects(const LitAnalysis *analysis)
{
    const LitTest *test = analysis->test;
    GArray *defects = g_array_new(FALSE, FALSE, sizeof(LitDefect));
    g_array_set_clear_func(defects, clear_defect);
    if (lit_analysis_is_racy(analysis)) {
        add_race(defects, analysis);
        return defects;
    }
    if (analysis->stray_address)
        add(defects, test, LIT_DEFECT_INDEX,
            g_strdup_printf("the index at %s can lie outside its array",
                            lit_line_name(test->source, analysis->stray_address->pos).text),
            analysis->stray_address);
    if (analysis->hang)
        add(defects, test, LIT_DEFECT_HANG, lit_hang_text(analysis), analysis->hang);
    else if (lit_answer(analysis) == LIT_ANSWER_NEVER_ENDS)
        add(defects, test, LIT_DEFECT_HANG, g_strdup("no execution ends: a wait is never satisfied"), NULL);
    for (guint a = 0; a < test->source->author->assertions->len; a++)
        add_assertion(defects, analysis, a);
    add_blind_spots(defects, analysis);
    return defects;
}

char *lit_launch_caveat(const LitTest *test)
{
    return g_strconcat(test->source->author->launch, "; the answer holds only for this size and these arguments", NULL);
}
