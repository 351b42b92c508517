#include "cli/cli.h"
#include "report/picture/picture.h"
#include "report/terminal/story.h"

typedef enum { AS_TEXT, AS_JSON, AS_SVG, FORMS } Form;

typedef struct {
    LitRules rules;
    const char *outcome;
    Form form;
    guint explained;
} Request;

static gboolean explain_entry(Request *request, const LitEntry *entry)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(LitAnalysis) analysis = entry->test ? lit_analyse(entry->test, request->rules, &failure) : NULL;
    g_autoptr(LitStory) story = analysis ? lit_story_new(analysis, request->outcome, &failure) : NULL;
    if (!story) {
        const GError *error = failure ? failure : entry->error;
        if (request->form == AS_JSON)
            print_record(
                json_pack("{ss ss ss}", "type", "explain", "file", lit_entry_origin(entry), "error", error->message));
        complain_of_test(error);
        return FALSE;
    }

    if (request->form == AS_TEXT && request->explained++)
        putchar('\n');
    warn_of_test(analysis);
    if (request->form == AS_TEXT) {
        lit_explanation_print(story);
    } else if (request->form == AS_JSON) {
        print_record(lit_story_record(story, lit_entry_origin(entry)));
    } else {
        g_autofree char *picture = lit_picture_svg(story);
        fputs(picture, stdout);
    }
    return TRUE;
}

static ExitStatus explain_main(char **arguments)
{
    g_autofree char *outcome = NULL;
    g_autofree char *model = NULL;
    g_autofree char *version = NULL;
    g_autofree char *format = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("outcome", &outcome, "Explain this state, or part of one, and not the condition", "STATE"),
        MODEL_OPTION(&model),
        TEXT_OPTION("cl-version", &version, "2.0, 3.0 (the default) or 3.1", "V"),
        TEXT_OPTION("format", &format, "text, json or svg", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_explain, arguments, options);
    Request request = {.outcome = outcome};
    int form = AS_TEXT;
    if (!operands || !parse_rules(model, version, &request.rules) ||
        !parse_choice("format", format, (const char *[]){"text", "json", "svg"}, FORMS, &form))
        return EXIT_USAGE;
    request.form = (Form)form;
    if (!*operands)
        return bad_usage("explain takes a test, as in 'litmus explain MP+fences'");
    g_autoptr(GPtrArray) entries = select_tests(operands, &(Choice){0});
    if (!entries)
        return EXIT_USAGE;
    if (request.form == AS_SVG && entries->len > 1)
        return bad_usage("a picture shows one test, but %u are named, which 'litmus list' can show", entries->len);
    gboolean ok = TRUE;
    for (guint e = 0; e < entries->len; e++)
        ok &= explain_entry(&request, entries->pdata[e]);
    return ok ? EXIT_CLEAN : EXIT_USAGE;
}

const Command command_explain = {
    .name = "explain",
    .operands = "TEST...",
    .summary = "Say why a test's outcome can or cannot happen",
    .examples = "Examples:\n  litmus explain MP+fences\n  litmus explain SB+rlx --outcome '0:r0=1 1:r0=1'\n"
                "  litmus explain MP+rel-acq --format svg > mp.svg\n",
    .main = explain_main,
};
