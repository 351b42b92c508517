#include "learn/sentences.h"

#include "device/simulator.h"
#include "report/terminal/terminal.h"
#include "review/known_bugs.h"

enum { LABEL_CHARACTERS = 80, REASON_CHARACTERS = 300 };

const char *const lit_side_names[LIT_SIDES] = {"your device", "the simulated GPU", "the other device"};

static const struct {
    const char *phrase, *sentence;
} answers[LIT_ANSWERS] = {
    [LIT_ANSWER_NO_CONDITION] = {"no question", "The test asks no question."},
    [LIT_ANSWER_NEVER] = {"bad outcome: forbidden", "The answer is no: the model forbids it."},
    [LIT_ANSWER_REACHABLE] = {"bad outcome: allowed", "The answer is yes: the model allows it."},
    [LIT_ANSWER_DISPUTED] = {"bad outcome: disputed", "The specification can be read either way."},
    [LIT_ANSWER_RACY] = {"a data race", "The answer is yes: a data race in the code lets anything happen."},
    [LIT_ANSWER_NEVER_ENDS] = {"never ends", "The program never ends."},
};

void lit_lesson_say(const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    if (g_str_has_prefix(text, "- "))
        lit_print_prose(printf("  - "), text + 2);
    else
        lit_print_prose(0, text);
    putchar('\n');
}

static char *tame(const char *text, int most)
{
    g_autofree char *line = lit_harmless_line(text);
    return lit_shortened(line, most);
}

char *lit_device_label(const char *name, const char *platform, gboolean is_simulated)
{
    g_autofree char *short_name = tame(name, LABEL_CHARACTERS);
    g_autofree char *tame_name = lit_device_title(short_name, is_simulated);
    g_autofree char *tame_platform = tame(platform, LABEL_CHARACTERS);
    return *platform ? g_strdup_printf("%s (%s)", tame_name, tame_platform) : g_steal_pointer(&tame_name);
}

const char *lit_answer_phrase(LitAnswer answer)
{
    return answers[answer].phrase;
}

char *lit_answer_sentence(LitAnswer answer, LitAnswer prediction)
{
    const char *remark = prediction == LIT_ANSWER_NO_CONDITION                             ? ""
                         : prediction == answer                                            ? "Right. "
                         : prediction == LIT_ANSWER_REACHABLE && answer == LIT_ANSWER_RACY ? "Partly right. "
                                                                                           : "Not so. ";
    return g_strconcat(remark, answers[answer].sentence, NULL);
}

GPtrArray *lit_table_notes(const LitLessonTable *table, const char *const *names)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    if (table->n_unlisted)
        g_ptr_array_add(notes, g_strdup_printf("The table leaves out %s more outcome%s.",
                                               lit_grouped(table->n_unlisted).text, lit_plural(table->n_unlisted)));
    for (LitSide side = 0; side < LIT_SIDES; side++)
        if (table->columns[side].unlisted)
            g_ptr_array_add(notes, g_strdup_printf("On %s, %s tries gave an outcome that has no row.", names[side],
                                                   lit_grouped(table->columns[side].unlisted).text));
    if (lit_answer(table->analysis) == LIT_ANSWER_NEVER && !table->n_unlisted &&
        !lit_analysis_may_miss_executions(table->analysis))
        g_ptr_array_add(notes, g_strdup("Every outcome that is not listed is forbidden too."));
    if (lit_analysis_is_racy(table->analysis))
        g_ptr_array_add(notes, g_strdup("With a race any outcome can happen, though the result often looks right."));
    return notes;
}

/* Where the threads may never have run at the same time, says why. */
static const char *lack_of_overlap(const LitAnalysis *analysis, const LitResult *test)
{
    if (test->verdict == LIT_PASS || test->run->device->is_simulated)
        return NULL;
    if (lit_run_is_on_cpu(test->run) && analysis->test->n_work_groups == 1)
        return "A CPU driver usually runs the threads of one work-group one after another.";
    if (test->verdict == LIT_INCONCLUSIVE)
        return "Nothing shows that the threads ever ran at the same time; that takes two idle cores.";
    return NULL;
}

static const char *blame(const LitLessonTable *table, const LitResult *test)
{
    if (lit_result_is_unclaimed(test))
        return "It does not claim the features that this needs, so that is no fault.";
    if (test->run->device->is_simulated)
        return "That is a fault in the simulation or in the checker, and not in any hardware.";
    if (lit_table_meets_bug(table, test))
        return "That is the known bug of this driver. The program is right, and you did nothing wrong.";
    if (table->bug)
        return "That is a fault in the device or its driver, and none of yours. The catalogue of known bugs does not "
               "list it for this driver, so it is worth a report.";
    return "That is a fault in the device or its driver.";
}

static gboolean is_known_to_have_bug(const LitLessonTable *table, const LitResult *test)
{
    g_autoptr(GPtrArray) patterns = table->bug ? lit_known_bug_patterns(test->run, table->bug) : NULL;
    return patterns && patterns->len;
}

static void describe_counts(GString *out, const LitLessonTable *table, const LitCountColumn *column)
{
    LitAnswer answer = lit_answer(table->analysis);
    LitNumber tries = lit_grouped(column->test->instances);
    const char *no_overlap = lack_of_overlap(table->analysis, column->test);
    if (column->forbidden) {
        g_string_append_printf(out, " gave a forbidden outcome in %s of %s tries. %s",
                               lit_grouped(column->forbidden).text, tries.text, blame(table, column->test));
        return;
    }
    if (column->sought) {
        g_string_append_printf(out, " showed a starred outcome in %s of %s tries.", lit_grouped(column->sought).text,
                               tries.text);
        return;
    }
    g_string_append_printf(out, " did not show a starred outcome in %s tries.", tries.text);
    if (no_overlap)
        g_string_append_printf(out, " %s%s", no_overlap,
                               answer == LIT_ANSWER_NEVER ? " So this run says little about the device." : "");
    if (is_known_to_have_bug(table, column->test))
        g_string_append(out, " This driver is known to have the bug all the same.");
}

char *lit_observation(const LitLessonTable *table, LitSide side, const char *name, const char *operand)
{
    const LitCountColumn *column = &table->columns[side];
    const LitResult *test = column->test;
    g_autofree char *reason = tame(test->reason ? test->reason : "no reason is given", REASON_CHARACTERS);
    GString *out = g_string_new(name);
    out->str[0] = g_ascii_toupper(out->str[0]);
    if (side == LIT_OTHER_DEVICE) {
        g_autofree char *label = lit_device_label(test->run->device->name, "", test->run->device->is_simulated);
        g_string_append_printf(out, ", %s,", label);
    }

    if (test->instances)
        describe_counts(out, table, column);
    else if (test->verdict == LIT_ERROR)
        g_string_append_printf(out, " failed to run it: %s.", reason);
    else
        g_string_append_printf(out, " %s: %s.", test->verdict == LIT_SKIP ? "cannot run it" : "gave no outcome",
                               reason);
    if (test->instances && test->error)
        g_string_append_printf(out, " The run ended in an error: %s.", reason);
    g_autofree char *simulator = lit_simulator_word(test->run->device->profile);
    if (side != LIT_OTHER_DEVICE && (column->forbidden || test->verdict == LIT_ERROR))
        g_string_append_printf(out, " 'litmus run %s%s%s' gives the details.", operand,
                               side == LIT_SIMULATED_GPU ? " --device " : "",
                               side == LIT_SIMULATED_GPU ? simulator : "");
    return g_string_free(out, FALSE);
}

char *lit_caution(const LitLessonTable *table, const char *unseen)
{
    gboolean is_seen = FALSE;
    gboolean missed[2] = {FALSE, FALSE}; /* by a real device, and by a simulated one */
    for (LitSide side = 0; side < LIT_SIDES; side++) {
        const LitCountColumn *column = &table->columns[side];
        if (!lit_table_has_counts(table, side))
            continue;
        is_seen |= column->sought > 0;
        missed[column->test->run->device->is_simulated != 0] |= !column->sought && !column->forbidden;
    }
    if (table->bug)
        return missed[FALSE] ? g_strdup(unseen) : NULL;
    if (lit_answer(table->analysis) == LIT_ANSWER_NEVER || (!missed[FALSE] && !missed[TRUE]))
        return NULL;
    gboolean is_racy = lit_analysis_is_racy(table->analysis);
    GString *out = g_string_new(is_seen ? "So a count of 0 proves nothing: " : "Not seeing it proves nothing: ");
    g_string_append(out, is_racy
                             ? "a program with a data race may seem to work, until the device or the compiler changes."
                             : "the model says what a device may do, not what it must do.");
    if (!is_racy && !is_seen)
        g_string_append(out, " Another device or compiler, or a longer run, may show it.");
    if (unseen && missed[FALSE])
        g_string_append_printf(out, " %s", unseen);
    if (!is_racy && missed[TRUE])
        g_string_append(out, " The simulated GPU does not do everything that the model allows.");
    return g_string_free(out, FALSE);
}
