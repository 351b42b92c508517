#include "hunt/handover.h"

#include "device/simulator.h"
#include "explain/caveats.h"
#include "hunt/causes.h"
#include "record/breakage.h"
#include "syntax/parse/parse.h"
#include "text/text.h"

#include <string.h>

static void add_comment(GString *out, const char *start, const char *text)
{
    g_autofree char *line = text ? lit_harmless_line(text) : NULL;
    if (line)
        g_string_append_printf(out, "// %s%s\n", start, line);
}

static char *options_of(const LitRun *run)
{
    g_autofree char *command = run->compiler ? g_shell_quote(run->compiler) : NULL;
    if (command)
        return g_strdup_printf("--compiler %s --cl-version %s", command, run->cl_version);
    const char *const given[][2] = {{"settings", run->fixed_settings}, {"build-options", run->build_options}};
    GString *text = g_string_new(NULL);
    g_autofree char *simulator = lit_simulator_word(run->device->profile);
    if (run->device->is_simulated)
        g_string_printf(text, "--device %s ", simulator);
    g_string_append_printf(text, "--layout %s --compile %s --model %s --cl-version %s%s", run->layout, run->compile,
                           run->model, run->cl_version, run->tries_unclaimed ? " --try-unclaimed" : "");
    for (size_t g = 0; g < G_N_ELEMENTS(given); g++) {
        g_autofree char *quoted = given[g][1] && *given[g][1] ? g_shell_quote(given[g][1]) : NULL;
        if (quoted)
            g_string_append_printf(text, " --%s=%s", given[g][0], quoted);
    }
    return g_string_free(text, FALSE);
}

/* The caveat names a line, which the comments above the code have moved. */
static void renew_caveat(LitResult *failure, const char *text)
{
    LitRules rules;
    g_autoptr(LitTest) test = lit_run_rules(failure->run, &rules) ? lit_parse_text("reduced", text, NULL) : NULL;
    g_autoptr(LitAnalysis) analysis = test ? lit_analyse(test, rules, NULL) : NULL;
    g_assert(analysis); /* the checker has taken this code before */
    g_free(failure->caveat);
    failure->caveat = lit_explain_failure_caveat(analysis);
}

static void add_breakage(GString *out, const LitResult *broken)
{
    g_autoptr(GString) excerpt = g_string_new(NULL);
    lit_excerpt_breakage(excerpt, broken);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(excerpt->str), "\n", -1);
    for (char **line = lines; *line; line++)
        add_comment(out, "", *line);
}

void lit_result_move_source(LitResult *result, const char *text)
{
    const char *code = strstr(text, strchr(result->source, '\n'));
    int comments = 0;
    for (const char *c = text; result->cause && c < code; c++)
        comments += *c == '\n';
    for (guint a = 0; result->cause && a < result->alterations->len; a++) {
        LitAlterationRecord *alteration = result->alterations->pdata[a];
        alteration->line += alteration->line ? comments : 0;
    }
    lit_set_text(&result->source, text);
}

char *lit_handover_text(const LitTest *test, const char *name, LitResult *failure, const char *traits,
                        const char *caveat)
{
    const LitRun *run = failure->run;
    g_autofree char *signature = lit_failure_signature(failure);
    g_autofree char *count =
        g_strdup_printf("the model forbids the condition, yet %s of %s instances failed",
                        lit_grouped(failure->forbidden).text, lit_grouped(failure->instances).text);
    g_autofree char *device = g_strdup_printf("%s, %s%s%s", run->device->name, run->device->platform,
                                              run->compiler ? " " : ", driver ", run->device->driver);
    g_autofree char *options = options_of(run);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "OpenCL %s\n", name);
    add_comment(out, "", signature ? signature : count);
    add_comment(out, "so ", failure->cause ? failure->reason : NULL);
    add_comment(out, "", caveat);
    add_comment(out, "", device);
    add_comment(out, "", run->device->is_simulated ? LIT_SIMULATED_CLAUSE : NULL);
    add_comment(out, "with ", options);
    add_comment(out, "", lit_run_caveat(run));
    add_comment(out, "traits: ", traits);
    g_string_append(out, strchr(test->source->text, '\n') + 1);
    if (failure->caveat)
        renew_caveat(failure, out->str);
    add_comment(out, "beware: ", failure->caveat);
    if (failure->cause)
        add_breakage(out, failure);
    return g_string_free(out, FALSE);
}
