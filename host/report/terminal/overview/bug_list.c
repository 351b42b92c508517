#include "report/terminal/overview/bug_list.h"

#include "report/bugs_met.h"
#include "review/known_bugs.h"

void lit_say_bugs(LitScreen *screen, const GArray *bugs, const char *culprit, LitBugForm form)
{
    if (bugs->len == 0)
        return;
    g_autofree char *folder = lit_bug_folder();
    if (bugs->len == 1)
        lit_screen_say(screen, LIT_BOLD, 0, "This %s has a known bug:", culprit);
    else
        lit_screen_say(screen, LIT_BOLD, 0, "This %s has %u known bugs:", culprit, bugs->len);
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint b = 0; b < bugs->len; b++) {
        const LitBugMet *bug = &g_array_index(bugs, LitBugMet, b);
        const char *title = bug->title ? bug->title : bug->id;
        guint count = bug->tests->len;
        g_autofree char *tests = lit_tests_text(bug->tests);
        if (form == LIT_BUGS_IN_FULL) {
            lit_screen_say(screen, LIT_PLAIN, 2, "%s", title);
            lit_screen_say(screen, LIT_PLAIN, 4, "Seen in %s", tests);
            lit_screen_quote(screen, 4, "Read %s/%s/README.md", folder, bug->id);
        } else if (form == LIT_BUGS_BY_TITLE) {
            lit_screen_say(screen, LIT_PLAIN, 2, "%s (%u test%s).", title, count, lit_plural(count));
        } else {
            g_string_append_printf(ids, "%s%s (%u test%s)", b ? ", " : "", bug->id, count, lit_plural(count));
        }
    }
    if (ids->len)
        lit_screen_say(screen, LIT_PLAIN, 2, "%s", ids->str);
    if (form != LIT_BUGS_IN_FULL)
        lit_screen_quote(screen, 2, "Read %s/README.md", folder);
    lit_screen_space(screen);
}
