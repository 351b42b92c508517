#include "repro/reproduce.h"

#include "device/simulator.h"
#include "text/text.h"

#include <string.h>

enum { WIDTH = 100, MOST_STATES = 12, FACT_COLUMN = 16 };

/* The label is padded to `indent`, at which the text starts and goes on. */
G_GNUC_PRINTF(4, 5) static void add_prose(GString *out, int indent, const char *label, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    g_autofree char *safe = lit_harmless_line(text);
    g_auto(GStrv) words = g_strsplit(safe, " ", 0);
    g_string_append_printf(out, "%-*s", indent, label);
    long used = indent;
    for (char **word = words; *word; word++) {
        long length = g_utf8_strlen(*word, -1);
        gboolean breaks = word != words && used + 1 + length > WIDTH;
        g_string_append_printf(out, "%s%*s%s", breaks ? "\n" : "", breaks ? indent : word != words, "", *word);
        used = (breaks ? indent : used + 1) + length;
    }
    g_string_append_c(out, '\n');
}

static void add_heading(GString *out, const char *heading)
{
    g_autofree char *rule = g_strnfill(strlen(heading), '-');
    g_string_append_printf(out, "\n%s\n%s\n", heading, rule);
}

static void add_line(GString *out, const char *label, const char *text)
{
    g_autofree char *safe = lit_harmless_line(text);
    g_string_append_printf(out, "%-*s%s\n", *label ? FACT_COLUMN : 0, label, safe);
}

static void add_facts(GString *out, const LitResult *failure)
{
    const LitDeviceRecord *device = failure->run->device;
    const char *const facts[][2] = {
        {"Device:", device->name},
        {"Platform:", device->platform},
        {"Driver:", device->driver},
        {"Version:", device->version},
        {"Compiled via:", failure->run->compile},
        {"SPIR-V from:", failure->run->il_tools ? failure->run->il_tools : ""},
        {"Build options:", failure->run->build_options},
        {"Run started:", failure->run->started},
        {"Test hash:", failure->hash},
    };
    for (size_t f = 0; f < G_N_ELEMENTS(facts); f++)
        if (*facts[f][1])
            add_line(out, facts[f][0], facts[f][1]);
    for (guint l = 0; l < failure->run->labels->len; l++) {
        const LitLabel *label = failure->run->labels->pdata[l];
        g_autofree char *text = g_strconcat(label->key, "=", label->value, NULL);
        add_line(out, "Label:", text);
    }
}

static void add_expected(GString *out, const LitAnalysis *analysis)
{
    const LitModel *model = analysis->rules.model;
    const char *version = lit_rules_version(analysis->rules);
    add_heading(out, "Expected");
    add_prose(out, 0, "",
              "The model %s%s%s allows only these outcomes (\"0:r0\" is the register r0 of thread P0):", model->name,
              version ? " " : "", version ? version : "");
    for (guint s = 0; s < MIN(analysis->states->len, MOST_STATES); s++)
        g_string_append_printf(out, "  %s\n", ((const LitState *)analysis->states->pdata[s])->text);
    if (analysis->states->len > MOST_STATES)
        g_string_append_printf(out, "  and %u more, which repro.c lists\n", analysis->states->len - MOST_STATES);
}

static void add_seen(GString *out, const LitResult *failure)
{
    add_heading(out, "Seen");
    add_prose(out, 0, "", "The run had %s instance%s, and these forbidden outcomes among them:",
              lit_grouped(failure->instances).text, lit_plural(failure->instances));
    guint listed = 0;
    for (guint o = 0; o < failure->outcomes->len; o++) {
        const LitOutcome *outcome = failure->outcomes->pdata[o];
        if (outcome->is_forbidden && listed++ < MOST_STATES)
            add_prose(out, 2, "", "%s   %s time%s", outcome->state, lit_grouped(outcome->count).text,
                      lit_plural(outcome->count));
    }
    if (listed > MOST_STATES)
        g_string_append_printf(out, "  and %u more\n", listed - MOST_STATES);
}

static void add_story(GString *out, const LitStory *story)
{
    add_heading(out, "Why it is forbidden");
    add_prose(out, 0, "", "%s", story->headline);
    for (guint s = 0; s < story->scenes->len; s++) {
        const LitScene *scene = story->scenes->pdata[s];
        add_prose(g_string_append_c(out, '\n'), 0, "", "%s:", scene->title);
        for (guint i = 0; i < scene->sentences->len; i++) {
            g_autofree char *number = i < scene->n_steps ? g_strdup_printf("%3u.", i + 1) : NULL;
            add_prose(out, number ? 5 : 2, number ? number : "", "%s", (const char *)scene->sentences->pdata[i]);
        }
    }
    for (guint n = 0; n < story->notes->len; n++)
        add_prose(g_string_append_c(out, '\n'), 0, "", "%s", (const char *)story->notes->pdata[n]);
}

/* With the line numbers that the story uses. */
static void add_test(GString *out, const LitTest *test)
{
    add_heading(out, "The test");
    g_auto(GStrv) lines = g_strsplit(test->source->text, "\n", 0);
    for (guint l = 0; lines[l] && (lines[l + 1] || *lines[l]); l++) {
        g_autofree char *line = g_strdup_printf("%3u  %s", l + 1, lines[l]);
        add_line(out, "", g_strchomp(line));
    }
}

static void add_error(GString *out, const LitResult *broken)
{
    add_heading(out, "Seen");
    add_prose(out, 0, "", "The run said: %s.", broken->error);
    if (broken->launches)
        add_prose(out, 0, "", "Launches of the test that had gone well before: %s.",
                  lit_grouped(broken->launches).text);
    if (!broken->log)
        return;
    g_string_append(out, "\nThe driver said:\n");
    g_auto(GStrv) lines = g_strsplit(broken->log, "\n", 0);
    for (char **line = lines; *line; line++)
        add_line(g_string_append(out, "  "), "", *line);
}

static void add_simulator_use(GString *out)
{
    g_autofree char *library = lit_simulator_library();
    g_autofree char *quoted = g_shell_quote(library);
    g_autofree char *command = g_strdup_printf("  OCL_ICD_VENDORS=%s ./a.out", quoted);
    add_prose(out, 0, "",
              "Without a DEVICE, it loads the simulated GPU of litmus itself. On a machine where that "
              "has another path than this one, name it:");
    add_line(g_string_append_c(out, '\n'), "", command);
    g_string_append_c(out, '\n');
}

static void add_use(GString *out, const LitReproNote *note)
{
    add_heading(out, "To reproduce");
    g_string_append(out, "  cc repro.c -lOpenCL && ./a.out [DEVICE [SECONDS]]\n\n");
    if (!note->story)
        add_prose(
            out, 0, "",
            "It uses the device above, or the DEVICE given by index or by a part of its name. It exits 1 if it "
            "sees the error below, 0 if all goes well, 2 on another error, 3 if the device lacks a feature, and 4 "
            "if the device is absent. %s",
            note->form);
    else
        add_prose(
            out, 0, "",
            "It looks for up to %d seconds on the device above, or on the DEVICE given by index or by a part of its "
            "name. It exits 1 if it sees a forbidden outcome, 0 if it does not, 2 on an error, 3 if nothing was "
            "really tested, and 4 if the device is absent. Such outcomes can be rare, so one exit 0 proves no fix. %s",
            note->seconds, note->form);
    g_string_append_c(out, '\n');
    if (note->failure->run->device->is_simulated)
        add_simulator_use(out);
    g_auto(GStrv) lines = g_strsplit(note->tries, "\n", 0);
    for (char **line = lines; *line && **line; line++)
        add_prose(out, 0, "", "%s", *line);
}

char *lit_repro_note(const LitReproNote *note)
{
    const LitTest *test = note->test;
    GString *out = g_string_new(NULL);
    add_prose(out, 0, "", "%s in the litmus test %s%s", note->story ? "A forbidden outcome" : "An error of the driver",
              test->name, note->failure->run->device->is_simulated ? ", on a simulated GPU" : "");
    if (*test->description)
        add_prose(out, 2, "", "%s", test->description);
    add_facts(g_string_append_c(out, '\n'), note->failure);
    for (char *const *caveat = note->caveats; *caveat; caveat++)
        add_prose(g_string_append_c(out, '\n'), 0, "", "Beware: %s.", *caveat);
    add_use(out, note);
    if (note->story) {
        add_expected(out, note->story->analysis);
        add_seen(out, note->failure);
        add_story(out, note->story);
    } else {
        add_error(out, note->failure);
    }
    add_test(out, test);
    return g_string_free(out, FALSE);
}
