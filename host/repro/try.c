#include "repro/reproduce.h"

#include "text/text.h"

#include <string.h>
#include <sys/wait.h>

/* What follows the first match of `pattern`, to the end of its line; "" if there is none. */
static char *line_after(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = (int)strlen(text);
    if (g_regex_match(regex, text, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return g_strndup(text + end, strcspn(text + end, "\n"));
}

/* The program prints "using device ...", and last of all "SEEN: 1 of 2 instances, in 3 of 4 launches". */
static LitReproTry read_rate(const char *out)
{
    g_autofree char *device = line_after("^using ", out);
    g_autofree char *rate = line_after("^(SEEN|not seen): (?=.*\\n\\z)", out);
    g_auto(GStrv) numbers = g_regex_split_simple("\\D+", rate, G_REGEX_RAW, 0);
    if (g_strv_length(numbers) < 4)
        return (LitReproTry){.was_tried = TRUE, .words = g_strdup("the driver ended the program")};
    guint64 counts[4];
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++)
        counts[c] = g_ascii_strtoull(numbers[c], NULL, 10);
    return (LitReproTry){.was_tried = TRUE,
                         .failing_launches = counts[2],
                         .words =
                             g_strdup_printf("%s of %s instances had a forbidden outcome, in %s of %s launches, on %s",
                                             lit_grouped(counts[0]).text, lit_grouped(counts[1]).text,
                                             lit_grouped(counts[2]).text, lit_grouped(counts[3]).text, device)};
}

/* The last line says how the driver ended. A program that saw another error, or none, has not reproduced this one. */
static LitReproTry read_ending(const char *out, int status)
{
    g_autofree char *device = line_after("^using ", out);
    g_autofree char *ending = line_after("^(SEEN: |not seen: |(?=another error: ))(?=.*\\n\\z)", out);
    return (LitReproTry){.was_tried = TRUE,
                         .failing_launches = status == LIT_REPRO_SEEN,
                         .words = g_strconcat(status == LIT_REPRO_SEEN ? "it showed the error, " : "", ending,
                                              *device ? ", on " : "", device, NULL)};
}

static LitReproTry untried(const char *why, const char *cause)
{
    return (LitReproTry){.words = g_strconcat(why, *cause ? ": " : "", cause, NULL)};
}

static LitReproTry run_program(const LitRepro *repro, const char *folder, double seconds)
{
    g_autofree char *program = g_build_filename(folder, "a.out", NULL);
    g_autofree char *time = g_strdup_printf("%g", seconds);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    /* It stays in our folder, against which the paths of drivers and layers may be relative. */
    if (!g_spawn_sync(NULL, (char *[]){program, "", time, NULL}, NULL, 0, NULL, NULL, &out, &err, &status, &error))
        return untried("it cannot be started", error->message);
    if (WIFSIGNALED(status))
        return (LitReproTry){.was_tried = TRUE,
                             .words = g_strconcat("it crashed or hung: ", g_strsignal(WTERMSIG(status)), NULL)};
    if (WEXITSTATUS(status) == LIT_REPRO_NO_DEVICE)
        return untried("the device that failed is not on this machine", "");
    if (repro->broken)
        return read_ending(out, WEXITSTATUS(status));
    if (WEXITSTATUS(status) <= LIT_REPRO_SEEN)
        return read_rate(out);
    return (LitReproTry){.was_tried = TRUE, .words = line_after("^repro: ", err)};
}

static LitReproTry build_and_run(const LitRepro *repro, const char *folder, double seconds)
{
    g_autofree char *err = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char *[]){"cc", "repro.c", "-lOpenCL", NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &err, &status, NULL))
        return untried("this machine has no C compiler called 'cc'", "");
    if (status == 0)
        return run_program(repro, folder, seconds);
    g_autofree char *cause = line_after("(?=cannot find|error: )", err);
    return untried("'cc repro.c -lOpenCL' fails on this machine", cause);
}

LitReproTry lit_repro_try(const LitRepro *repro, LitReproForm form, double seconds)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("litmus-repro-XXXXXX", &error);
    if (!folder)
        return untried("there is nowhere to build it", error->message);
    g_autofree char *program = lit_repro_program(repro, form);
    g_autofree char *kernel = lit_repro_kernel(repro, form);
    LitReproTry attempt = lit_repro_folder_write(folder, (const char *[LIT_REPRO_FILES]){program, kernel}, &error)
                              ? build_and_run(repro, folder, seconds)
                              : untried("there is nowhere to build it", error->message);
    lit_repro_folder_remove(folder);
    return attempt;
}
