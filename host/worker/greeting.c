#include "worker/greeting.h"

#include "worker/wire.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Of the sources that the worker runs, which differ between builds of one version. */
extern const char lit_worker_digest[];

enum { VERSION = 1, DIGEST, LAYOUT, STREAMS, ARCHITECTURE, HOST };

static const char greeting_pattern[] = "litmus (\\S+) relay (\\S+) (\\S+) (\\S+) (\\S+) ([^\\r\\n]*)\\r*\\n";

static char *own_layout(void)
{
    return g_strdup_printf("%zu-bit,%s-endian,%zu,%zu", 8 * sizeof(size_t),
                           G_BYTE_ORDER == G_LITTLE_ENDIAN ? "little" : "big", sizeof(LitLaunch),
                           sizeof(LitDeviceInfo));
}

char *lit_greeting(void)
{
    struct utsname machine = {0};
    uname(&machine);
    g_autofree char *layout = own_layout();
    return g_strdup_printf("litmus %s relay %s %s %s %s %s\n", LIT_VERSION, lit_worker_digest, layout,
                           isatty(STDIN_FILENO) || isatty(STDOUT_FILENO) ? "terminal" : "plain", machine.machine,
                           machine.nodename);
}

/* The match and its groups, or NULL. */
static GStrv match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch_all(found) : NULL;
}

gboolean lit_has_greeting(const char *text)
{
    g_auto(GStrv) words = match(greeting_pattern, text);
    return words != NULL;
}

static void copy_name(char *to, const char *name)
{
    g_strlcpy(to, name, LIT_HOST_BYTES);
    g_strcanon(to, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.", '?');
}

char *lit_greeting_read(const char *text, LitFarEnd *far)
{
    g_auto(GStrv) words = match(greeting_pattern, text);
    g_autofree char *layout = own_layout();
    copy_name(far->host, words[HOST]);
    copy_name(far->architecture, words[ARCHITECTURE]);
    if (strcmp(words[VERSION], LIT_VERSION) != 0 || strcmp(words[DIGEST], lit_worker_digest) != 0)
        return g_strdup_printf(
            "'%s' has litmus %s (build %s), and this is litmus %s (build %s); both ends need the same", far->host,
            words[VERSION], words[DIGEST], LIT_VERSION, lit_worker_digest);
    if (strcmp(words[LAYOUT], layout) != 0)
        return g_strdup_printf("litmus %s on '%s' lays out its data as %s, and this one as %s; both ends need the same",
                               words[VERSION], far->host, words[LAYOUT], layout);
    if (strcmp(words[STREAMS], "plain") != 0)
        return g_strdup("it gives litmus a terminal, which would change the bytes; leave out the option -t");
    return NULL;
}

char *lit_greeting_obstacle(const char *text)
{
    g_auto(GStrv) version = match("(?m)^litmus (\\d\\S*)\\r*\\n", text);
    if (version)
        return g_strdup_printf("it starts a litmus %s that has no --via, and this is litmus %s (build %s); both ends "
                               "need the same",
                               version[1], LIT_VERSION, lit_worker_digest);
    g_auto(GStrv) prompt = match("(?i)pass(word|phrase)[^\\n]*: ?\\z", text);
    return prompt ? g_strdup("it asks for a password, and litmus can give none; log in with a key") : NULL;
}
