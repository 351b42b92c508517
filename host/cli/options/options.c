#include "campaign/device_choice.h"
#include "cli/cli.h"
#include "suite/suggest.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *text;
    double factor;
} Suffix;

static char *advice_on_options(const GError *error, const GOptionEntry *entries)
{
    g_autofree char *see_help = g_strdup_printf("see '%s --help'", g_get_prgname());
    /* GLib names the unknown option only in its message. */
    const char *option = strchr(error->message, '-');
    if (error->code != G_OPTION_ERROR_UNKNOWN_OPTION || !option)
        return g_steal_pointer(&see_help);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
        g_ptr_array_add(names, g_strconcat("--", entry->long_name, NULL));
    g_ptr_array_add(names, g_strdup("--help"));
    g_autofree char *typed = g_strndup(option, strcspn(option, "="));
    return lit_suggestion(typed, names, see_help);
}

/* GLib takes "-D X" but not "-DX". */
static GStrv part_short_options(char **arguments, const GOptionEntry *entries)
{
    g_autoptr(GStrvBuilder) parted = g_strv_builder_new();
    gboolean has_ended = FALSE;
    for (char **word = arguments; *word; word++) {
        has_ended |= strcmp(*word, "--") == 0;
        gboolean is_joined = FALSE;
        for (const GOptionEntry *entry = entries; entry->long_name && !has_ended; entry++)
            is_joined |= entry->short_name && **word == '-' && (*word)[1] == entry->short_name && (*word)[2];
        if (is_joined)
            g_strv_builder_add(parted, (char[]){'-', (*word)[1], '\0'});
        g_strv_builder_add(parted, *word + (is_joined ? 2 : 0));
    }
    return g_strv_builder_end(parted);
}

GStrv parse_options(const Command *command, char **arguments, const GOptionEntry *entries)
{
    g_autofree char *program = g_strconcat("litmus ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->examples);
    GStrv operands = NULL;
    const GOptionEntry rest[] = {LIST_OPTION(G_OPTION_REMAINING, &operands, NULL, NULL), {0}};
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, rest, NULL);

    g_auto(GStrv) copy = part_short_options(arguments, entries);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse_strv(context, &copy, &error))
        return operands ? operands : g_new0(char *, 1);
    g_autofree char *advice = advice_on_options(error, entries);
    lit_complain("%c%s; %s", g_ascii_tolower(error->message[0]), error->message + 1, advice);
    return NULL;
}

gboolean parse_choice(const char *option, const char *text, const char *const *names, int n_names, int *choice)
{
    if (!text)
        return TRUE;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (int n = 0; n < n_names; n++) {
        if (g_ascii_strcasecmp(text, names[n]) == 0) {
            *choice = n;
            return TRUE;
        }
        g_ptr_array_add(known, (char *)names[n]);
    }
    g_autofree char *list = lit_either(names, known->len, "");
    g_autofree char *advice = lit_suggestion(text, known, "");
    return reject("--%s takes %s, not '%s'%s%s", option, list, text, *advice ? "; " : "", advice);
}

gboolean parse_format(const char *text, LitFormat last, LitFormat *format)
{
    static const char *const names[] = {"text", "json", "herd"};
    int choice = LIT_FORMAT_TEXT;
    gboolean ok = parse_choice("format", text, names, (int)last + 1, &choice);
    *format = (LitFormat)choice;
    return ok;
}

gboolean parse_form(const char *text, Form *form)
{
    int choice = AS_TEXT;
    gboolean ok = parse_choice("format", text, (const char *[]){"text", "json", "svg", "slide"}, FORMS, &choice);
    *form = (Form)choice;
    return ok;
}

gboolean parse_rules(const char *model, const char *version, LitRules *rules)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const LitModel *known = lit_models; known->name; known++)
        g_ptr_array_add(names, (char *)known->name);
    int model_choice = 0;
    int version_choice = LIT_DEFAULT_RULES.version;
    gboolean ok = parse_choice("model", model, (const char *const *)names->pdata, (int)names->len, &model_choice) &&
                  parse_choice("cl-version", version, lit_cl_version_names, LIT_CL_VERSIONS, &version_choice);
    *rules = (LitRules){.model = &lit_models[model_choice], .version = (LitClVersion)version_choice};
    return ok;
}

/* Returns 0 unless the text is a number and one of the suffixes, and comes to between 1 and 10^18. */
static gint64 parse_quantity(const char *text, const Suffix *suffixes)
{
    char *suffix = NULL;
    double number = g_ascii_isdigit(*text) ? g_ascii_strtod(text, &suffix) : 0;
    for (const Suffix *known = suffixes; suffix && known->text; known++)
        if (strcmp(suffix, known->text) == 0 && number * known->factor >= 1 && number * known->factor <= 1e18)
            return llround(number * known->factor);
    return 0;
}

gboolean parse_count(const char *option, const char *text, guint64 *count)
{
    static const Suffix suffixes[] = {{"", 1}, {"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}, {0}};
    if (!text || (*count = (guint64)parse_quantity(text, suffixes)))
        return TRUE;
    return reject("--%s takes a positive count such as 20000, 500k, 5M or 1G, not '%s'", option, text);
}

gboolean parse_time(const char *option, const char *text, gint64 *microseconds)
{
    static const Suffix suffixes[] = {{"ms", 1e3}, {"s", 1e6}, {"m", 60e6}, {"h", 3600e6}, {0}};
    if (!text || (*microseconds = parse_quantity(text, suffixes)))
        return TRUE;
    return reject("--%s takes a positive time such as 500ms, 2s, 10m or 8h, not '%s'", option, text);
}

gboolean parse_suite(const char *text, LitSuite *suite)
{
    int choice = 0;
    gboolean ok = parse_choice("suite", text, (const char *[]){"core", "full"}, 2, &choice);
    *suite = text ? (LitSuite)(LIT_CORE_SUITE + choice) : *suite;
    return ok;
}

gboolean parse_via(const char *text)
{
    if (!text)
        return TRUE;
    if (!g_utf8_validate(text, -1, NULL) || strlen(text) >= LIT_NAME_BYTES)
        return reject("--via takes UTF-8 text of less than %d bytes", LIT_NAME_BYTES);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (g_shell_parse_argv(text, NULL, &words, &error))
        return TRUE;
    if (error->code == G_SHELL_ERROR_BAD_QUOTING)
        return reject("--via has a quote that is not closed, or a backslash at its end: %s", text);
    return reject("--via takes a command that starts litmus, such as 'ssh lab3 /opt/litmus/bin/litmus'");
}

gboolean suits_details(gboolean is_detailed, gboolean is_text)
{
    return !is_detailed || is_text || reject("--details goes only with --format text");
}

ExitStatus follow_device(LitRunner *runner, const char *version, LitRules *rules, const LitDeviceInfo **device)
{
    g_autoptr(GError) error = NULL;
    *device = runner ? lit_runner_device(runner, &error) : NULL;
    if (*device && !version)
        rules->version = lit_device_version(*device);
    return error ? refuse(error) : EXIT_CLEAN;
}
