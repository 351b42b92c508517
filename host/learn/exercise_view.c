#include "learn/exercise_view.h"

#include "report/terminal/terminal.h"

#include <string.h>

void lit_exercises_print(const GPtrArray *exercises)
{
    int width = 0;
    for (guint e = 0; e < exercises->len; e++)
        width = MAX(width, (int)strlen(((const LitExercise *)exercises->pdata[e])->name));
    lit_print_prose(0, "In each exercise you repair a broken test in your editor, and the checker grades it. An "
                       "exercise goes with the lesson of the same number.\n");
    for (guint e = 0; e < exercises->len; e++) {
        const LitExercise *exercise = exercises->pdata[e];
        lit_print_prose(printf("%3d  %-*s  ", exercise->number, width, exercise->name), exercise->title);
    }
    g_autofree char *start = lit_exercise_command(exercises->pdata[0], "exercise");
    g_autofree char *grade = lit_exercise_command(exercises->pdata[0], "grade");
    putchar('\n');
    lit_print_paragraph(0, "'%s' writes the file to repair, and '%s' grades it.", start, grade);
}

static void print_command(const char *label, const char *command)
{
    lit_paint(LIT_DIM, "  %-10s", label);
    lit_print_lines(stdout, 0, command);
}

/* A file that starts with a dash would be taken for an option. */
static char *file_word(const char *file)
{
    g_autofree char *path = g_strconcat(*file == '-' ? "./" : "", file, NULL);
    return lit_shell_word(path);
}

void lit_exercise_print(const LitExercise *exercise, const char *file)
{
    lit_paint_line(LIT_BOLD, "Exercise %d: %s", exercise->number, exercise->title);
    for (guint p = 0; p < exercise->task->len; p++) {
        putchar('\n');
        lit_print_prose(0, exercise->task->pdata[p]);
    }
    g_autofree char *grade = lit_exercise_command(exercise, "grade");
    g_autofree char *word = file_word(file);
    g_autofree char *command = g_strjoin(" ", grade, word, NULL);
    putchar('\n');
    print_command("edit", word);
    print_command("then run", command);
}

static json_t *paragraphs_json(const GPtrArray *paragraphs)
{
    json_t *array = json_array();
    for (guint p = 0; p < paragraphs->len; p++)
        json_array_append_new(array, json_string(paragraphs->pdata[p]));
    return array;
}

json_t *lit_exercise_record(const LitExercise *exercise)
{
    g_autofree char *file = lit_exercise_file(exercise);
    g_autofree char *start = lit_exercise_start(exercise);
    return json_pack("{ss si ss ss so ss ss}", "type", "exercise", "number", exercise->number, "name", exercise->name,
                     "title", exercise->title, "task", paragraphs_json(exercise->task), "file", file, "source", start);
}

/* NULL if `explain` has nothing to add. */
static char *explain_command(const LitSubmission *submission)
{
    const LitRuling *ruling = submission->grading ? submission->grading->ruling : NULL;
    if (!ruling || !ruling->has_story)
        return NULL;
    g_autofree char *file = file_word(submission->file);
    g_autofree char *outcome = ruling->outcome ? lit_shell_word(ruling->outcome) : NULL;
    return g_strconcat("litmus explain ", file, outcome ? " --outcome " : NULL, outcome, NULL);
}

static char *reason_of(const LitGrading *grading)
{
    gboolean is_lost = grading->unmet == LIT_DEMAND_REACHABLE;
    return grading->ruling->reason
               ? g_strconcat(grading->ruling->reason, is_lost ? ", but that outcome must stay possible" : "", NULL)
               : NULL;
}

/* The hints are about the synchronisation, so they help only where that is wrong. */
static gboolean needs_hints(const LitGrading *grading)
{
    return grading->mark == LIT_MARK_WRONG && grading->unmet != LIT_DEMAND_SAME_CODE &&
           grading->unmet != LIT_DEMAND_OPENCL_C;
}

static void print_verdict(const LitSubmission *submission, LitColour colour, const char *words)
{
    g_autofree char *file = lit_harmless_line(submission->file);
    lit_paint(LIT_BOLD, "%s: ", file);
    lit_paint_line(colour, "%s: %s", submission->has_passed ? "pass" : "fail", words);
}

static void print_weakenings(const GArray *weakenings)
{
    lit_print_paragraph(2, "It stays right with %s:", weakenings->len > 1 ? "all of these changes" : "this change");
    for (guint w = 0; w < weakenings->len; w++) {
        const LitWeakening *weakening = &g_array_index(weakenings, LitWeakening, w);
        g_autofree char *label = g_strdup_printf("line %d", weakening->line);
        lit_print_field(label, g_strdup(weakening->words));
    }
}

void lit_submission_print(const LitSubmission *submission)
{
    const LitGrading *grading = submission->grading;
    if (!grading) {
        print_verdict(submission, LIT_RED, "it could not be checked");
        lit_print_lines(stdout, 2, submission->error->message);
    } else if (grading->mark == LIT_MARK_RIGHT) {
        print_verdict(submission, LIT_GREEN, "right, and no stronger than it needs to be");
    } else if (grading->mark == LIT_MARK_TOO_STRONG) {
        print_verdict(submission, LIT_YELLOW, "right, but stronger than it needs to be");
        print_weakenings(grading->ruling->weakenings);
    } else {
        gboolean is_other_code = grading->unmet == LIT_DEMAND_SAME_CODE;
        const GPtrArray *task = submission->exercise->task;
        const GPtrArray *hints = submission->exercise->hints;
        print_verdict(submission, LIT_RED,
                      is_other_code          ? "it changes what must stay"
                      : needs_hints(grading) ? "not repaired yet"
                                             : "it synchronises rightly, but is not OpenCL C");
        lit_print_field("why", reason_of(grading));
        g_autofree char *command = explain_command(submission);
        if (command)
            print_command("see", command);
        if (is_other_code)
            lit_print_field("rule", g_strdup(task->pdata[task->len - 1]));
        for (guint h = 0; h < hints->len && needs_hints(grading); h++)
            lit_print_field(h ? "" : "hint", g_strdup(hints->pdata[h]));
    }
}

/* NULL without any. */
static json_t *weakenings_json(const LitRuling *ruling)
{
    json_t *array = ruling->weakenings ? json_array() : NULL;
    for (guint w = 0; array && w < ruling->weakenings->len; w++) {
        const LitWeakening *weakening = &g_array_index(ruling->weakenings, LitWeakening, w);
        json_array_append_new(array, json_pack("{si si ss}", "thread", weakening->thread, "line", weakening->line,
                                               "change", weakening->words));
    }
    return array;
}

json_t *lit_submission_record(const LitSubmission *submission)
{
    const LitExercise *exercise = submission->exercise;
    const LitGrading *grading = submission->grading;
    g_autofree char *reason = grading ? reason_of(grading) : g_utf8_make_valid(submission->error->message, -1);
    g_autofree char *command = explain_command(submission);
    gboolean has_hints = grading && needs_hints(grading);
    return json_pack("{ss ss si ss ss sb ss* ss* ss* so* so*}", "type", "grade", "exercise", exercise->name, "number",
                     exercise->number, "file", submission->file, "verdict",
                     grading ? lit_mark_names[grading->mark] : "error", "passed", submission->has_passed, "unmet",
                     grading && reason ? lit_demand_names[grading->unmet] : NULL, "reason", reason, "explain", command,
                     "hints", has_hints ? paragraphs_json(exercise->hints) : NULL, "weaker",
                     grading ? weakenings_json(grading->ruling) : NULL);
}

json_t *lit_ruling_record(const LitDemand *demand, const LitRuling *ruling)
{
    g_autofree char *text = lit_demand_text(demand);
    return json_pack("{ss sb ss* so*}", "expect", text, "met", !ruling->reason, "reason", ruling->reason, "weaker",
                     weakenings_json(ruling));
}
