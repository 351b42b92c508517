#include "report/terminal/check.h"

#include "explain/caveats.h"
#include "explain/hang.h"
#include "explain/race_text.h"
#include "report/terminal/histogram.h"
#include "report/terminal/kernel.h"
#include "report/terminal/terminal.h"
#include "syntax/hash.h"
#include "syntax/needs.h"
#include "syntax/print.h"

#include <string.h>

static const struct {
    const char *of_exists, *of_forall;
    LitColour colour;
} headlines[LIT_ANSWERS] = {
    [LIT_ANSWER_NO_CONDITION] = {"it has no condition to answer", NULL, LIT_PLAIN},
    [LIT_ANSWER_NEVER] = {"the condition can never happen", "the condition always holds", LIT_GREEN},
    [LIT_ANSWER_REACHABLE] = {"the condition can happen", "the condition can be broken", LIT_CYAN},
    [LIT_ANSWER_DISPUTED] = {"whether the condition can happen is disputed",
                             "whether the condition can be broken is disputed", LIT_YELLOW},
    [LIT_ANSWER_RACY] = {"it is racy, so anything can happen", NULL, LIT_RED},
    [LIT_ANSWER_NEVER_ENDS] = {"no execution ends: a wait is never satisfied", NULL, LIT_RED},
};

char *lit_check_headline(const LitAnalysis *analysis)
{
    LitAnswer answer = lit_answer(analysis);
    gboolean is_forall = analysis->test->quantifier == LIT_FORALL && headlines[answer].of_forall;
    gboolean adds_hang = analysis->hang && answer != LIT_ANSWER_RACY && answer != LIT_ANSWER_NEVER_ENDS;
    return g_strconcat(adds_hang ? "it can deadlock; apart from that, " : "",
                       is_forall ? headlines[answer].of_forall : headlines[answer].of_exists, NULL);
}

static void print_sentences(const char *label, GStrv sentences)
{
    for (char **sentence = sentences; *sentence; sentence++)
        lit_print_field(label, *sentence);
    g_free(sentences);
}

static void print_states(const LitAnalysis *analysis)
{
    int width = 0;
    gboolean any_sought = FALSE;
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        width = MAX(width, (int)strlen(state->text));
        any_sought |= lit_state_is_sought(analysis->test, state->values);
    }
    lit_print_field("outcomes",
                    g_strdup_printf("%u%s%s", analysis->states->len,
                                    lit_analysis_is_incomplete(analysis) ? ", and perhaps more" : "",
                                    !any_sought                                ? ""
                                    : analysis->test->quantifier == LIT_FORALL ? " (* breaks the condition)"
                                                                               : " (* meets the condition)"));
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        printf("  %c %-*s  ", lit_state_is_sought(analysis->test, state->values) ? '*' : ' ', width, state->text);
        lit_paint_line(lit_class_colour(lit_class_names[state->class]), "%s", lit_class_names[state->class]);
    }
}

void lit_check_print(const LitAnalysis *analysis, const char *file)
{
    const LitTest *test = analysis->test;
    lit_paint(LIT_BOLD, "%s: ", test->name);
    g_autofree char *headline = lit_check_headline(analysis);
    lit_paint_line(analysis->hang ? LIT_RED : headlines[lit_answer(analysis)].colour, "%s", headline);

    lit_print_field("condition", lit_print_condition(test));
    lit_print_field("race", lit_race_text(analysis));
    lit_print_field("hangs", lit_hang_text(analysis));
    LitFeatures needs = lit_test_needs(test);
    lit_print_field("needs", needs ? lit_features_text(needs) : g_strdup("nothing beyond the minimum of OpenCL 3.0"));
    print_sentences("versions", lit_explain_versions(analysis));
    print_sentences("waits", lit_explain_waits(analysis));

    lit_print_field("model", lit_rules_text(analysis->rules));
    lit_print_field("file", g_strdup(file));
    if (!lit_analysis_is_racy(analysis))
        print_states(analysis);
}

void lit_check_print_legend(const LitAnalysis *analysis)
{
    guint classes = 0;
    for (guint s = 0; s < analysis->states->len && !lit_analysis_is_racy(analysis); s++)
        classes |= 1U << ((const LitState *)analysis->states->pdata[s])->class;
    lit_print_class_legend(classes);
}

static json_t *states_of(const LitAnalysis *analysis, gboolean disputed)
{
    json_t *states = json_array();
    for (guint s = 0; s < analysis->states->len && !analysis->test->source->author; s++) {
        const LitState *state = analysis->states->pdata[s];
        if ((state->class == LIT_DISPUTED) == disputed)
            json_array_append_new(states, json_string(state->text));
    }
    return states;
}

static json_t *take_strings(GStrv strings)
{
    json_t *array = lit_json_strings(strings);
    g_strfreev(strings);
    return array;
}

json_t *lit_features_json(LitFeatures features)
{
    return take_strings(lit_features_keys(features));
}

json_t *lit_check_record(const LitAnalysis *analysis, const char *file)
{
    const LitTest *test = analysis->test;
    const LitRules *rules = &analysis->rules;
    g_autofree char *hash = lit_test_hash(test);
    g_autofree char *race = lit_race_text(analysis);
    json_t *record = json_pack("{ss ss ss ss ss ss* ss sb ss* so so sb}", "type", "check", "file", file, "name",
                               test->name, "hash", hash, "model", rules->model->name, "cl_version",
                               lit_rules_version(*rules), "answer", lit_answer_names[lit_answer(analysis)], "race",
                               race != NULL, "reason", race, "states", states_of(analysis, FALSE), "disputed",
                               states_of(analysis, TRUE), "incomplete", lit_analysis_is_incomplete(analysis));
    g_autofree char *hang = lit_hang_text(analysis);
    json_object_set_new(record, "hangs", json_boolean(hang));
    if (hang)
        json_object_set_new(record, "deadlock", json_string(hang));
    json_object_set_new(record, "needs", lit_features_json(lit_test_needs(test)));
    json_object_set_new(record, "versions", take_strings(lit_explain_versions(analysis)));
    json_object_set_new(record, "waits", take_strings(lit_explain_waits(analysis)));
    json_object_set_new(record, "warnings", take_strings(lit_explain_warnings(analysis)));
    if (test->source->author)
        lit_kernel_extend_record(record, analysis);
    return record;
}
