/* What a compiler's author needs of an audit: the kernel, and a note on what became of it. */
#include "audit/source.h"
#include "record/breakage.h"
#include "repro/reproduce.h"
#include "syntax/parse/parse.h"
#include "text/text.h"

static char *note_on(const LitResult *failure)
{
    const LitRun *run = failure->run;
    g_autoptr(GString) note = g_string_new(NULL);
    g_string_printf(note, "%s: %s\n\n", failure->name, failure->cause ? failure->cause : failure->error);
    g_string_append_printf(note, "Compiler: %s %s, for %s\n", run->device->platform, run->device->driver,
                           run->device->name);
    if (run->compiler)
        g_string_append_printf(note, "Command:  %s\n", run->compiler);
    if (*run->build_options)
        g_string_append_printf(note, "Options:  %s\n", run->build_options);
    g_string_append_printf(note, "\nkernel.cl%s has a kernel for each thread of this test:\n\n%s\n",
                           run->compiler ? ", which is the command's {in}," : "", failure->source);
    if (failure->cause && failure->reason)
        g_string_append_printf(note, "Unlike the test, %s.\n\n", failure->reason);
    if (failure->cause)
        lit_excerpt_breakage(note, failure);
    if (failure->log)
        g_string_append_printf(note, "The compiler's log:\n%s\n", failure->log);
    if (failure->known_bug)
        g_string_append_printf(note, "\nlitmus knows this as the bug %s.\n", failure->known_bug);
    return lit_harmless(note->str);
}

gboolean lit_reproduce_audited(const LitReproRequest *request, const LitResult *failure, GError **error)
{
    if (request->form != LIT_REPRO_FORMS || request->time)
        return LIT_REFUSE(error, UNFIT, "'%s' is from an audit, which has one form and nothing to time", failure->name);
    if (!failure->cause && !failure->error)
        return LIT_REFUSE(error, UNFIT, "'%s' is not broken and has no error; its verdict is '%s'", failure->name,
                          lit_verdict_name(failure));
    g_autoptr(LitTest) test = failure->source ? lit_parse_text(failure->name, failure->source, NULL) : NULL;
    if (!test)
        return LIT_REFUSE(error, DAMAGED, "the record of '%s' has no 'source' that can be read", failure->name);
    g_autofree char *kernel = lit_audit_source_of(test);
    g_autofree char *note = note_on(failure);
    if (!lit_repro_folder_is_free(request->folder, error) ||
        !lit_repro_folder_write(request->folder, (const char *[]){NULL, kernel, note}, error))
        return FALSE;
    g_autofree char *line = g_strdup_printf(
        "Wrote kernel.cl and README.txt to '%s'. An audit launches nothing, so there is no program.", request->folder);
    request->say(line);
    return TRUE;
}
