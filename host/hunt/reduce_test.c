#include "hunt/reduce_test.h"

#include "campaign/signals.h"

gboolean lit_reduce_test(LitTester *tester, LitRunRequest request, LitEntry *entry, void (*on_step)(int statements),
                         LitReduced *reduced, GError **error)
{
    G_GNUC_UNUSED g_auto(LitSignals) signals = lit_signals_catch();
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    g_auto(LitJournal) journal = {.request = &request, .subjects = nothing};
    if (!lit_can_reduce(entry->test))
        return LIT_REFUSE(error, UNFIT, "'%s' is nested too deeply to be reduced; each 'else if' counts as a level",
                          lit_entry_origin(entry));
    if (!lit_tester_prepare(tester, &request, error) || !lit_journal_open(&journal, nothing, error))
        return FALSE;
    LitReducer reducer = {
        .tester = tester, .journal = &journal, .look_time = request.options.time_per_test, .on_step = on_step};
    g_autoptr(LitSubject) subject = lit_reducer_look(&reducer, entry, FALSE, error);
    if (!subject)
        return FALSE;
    reduced->first = lit_record_ref(subject->result);
    if (!lit_is_finding(subject->result)) {
        if (journal.dead_link)
            g_propagate_error(error, g_error_copy(journal.dead_link));
        return !journal.dead_link;
    }
    g_autofree char *name = g_str_has_suffix(entry->test->name, "+reduced")
                                ? g_strdup(entry->test->name)
                                : g_strconcat(entry->test->name, "+reduced", NULL);
    reduced->small = lit_reduce(&reducer, subject, name);
    reduced->dead_link = g_steal_pointer(&journal.dead_link);
    return TRUE;
}

void lit_reduced_clear(LitReduced *reduced)
{
    lit_record_unref(reduced->first);
    g_clear_error(&reduced->dead_link);
    lit_reduction_clear(&reduced->small);
}
