#include "campaign/resume.h"

#include <string.h>

/* How many of the hashes the others lack. */
static guint missing_from(const GPtrArray *others, const GPtrArray *hashes)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint h = 0; h < others->len; h++)
        g_hash_table_add(known, others->pdata[h]);
    guint missing = 0;
    for (guint h = 0; h < hashes->len; h++)
        missing += !g_hash_table_contains(known, hashes->pdata[h]);
    return missing;
}

static gboolean is_same(const char *what, const char *then, const char *now, GError **error)
{
    then = then ? then : "";
    now = now ? now : "";
    return strcmp(then, now) == 0 || LIT_REFUSE(error, UNFIT, "it has %s: '%s', and not '%s'", what, then, now);
}

static const char *as_saved(const char *saved, const char *now)
{
    return lit_is_same_name(saved, now) ? saved : now;
}

static const char *nature_of(const LitRun *run)
{
    return run->device->is_simulated ? "simulated" : "real";
}

static gboolean is_same_run(const LitRun *then, const LitRun *now, GError **error)
{
    const char *const fields[][3] = {
        {"another kind of result", then->is_audit ? "audit" : "run", now->is_audit ? "audit" : "run"},
        {"another --compiler", then->compiler, now->compiler},
        {"another kind of device", nature_of(then), nature_of(now)},
        {"another profile", then->device->profile, now->device->profile},
        {"another device", then->device->name, as_saved(then->device->name, now->device->name)},
        {"another platform", then->device->platform, as_saved(then->device->platform, now->device->platform)},
        {"another driver", then->device->driver, as_saved(then->device->driver, now->device->driver)},
        {"another driver", then->device->version, as_saved(then->device->version, now->device->version)},
        {"another model", then->model, now->model},
        {"another OpenCL version", then->cl_version, now->cl_version},
        {"another layout", then->layout, now->layout},
        {"another shard", then->shard, now->shard},
        {"another --compile", then->compile, now->compile},
        {"other tools for SPIR-V", then->il_tools, now->il_tools},
        {"other build options", then->build_options, now->build_options},
        {"other fixed settings", then->fixed_settings, now->fixed_settings},
        {"another --try-unclaimed", then->tries_unclaimed ? "on" : "", now->tries_unclaimed ? "on" : ""},
    };
    for (size_t f = 0; f < G_N_ELEMENTS(fields); f++)
        if (!is_same(fields[f][0], fields[f][1], fields[f][2], error))
            return FALSE;
    guint gone = missing_from(now->hashes, then->hashes);
    guint added = missing_from(then->hashes, now->hashes);
    if (gone || added)
        return LIT_REFUSE(error, UNFIT, "it has another selection: this one leaves out %u of its tests, and adds %u",
                          gone, added);
    if (then->selection && strcmp(then->selection, now->selection) != 0)
        return LIT_REFUSE(error, UNFIT, "it has another selection, which differs in the other shards");
    /* Labels that are not given again stand. */
    for (guint l = 0; l < now->labels->len; l++) {
        const LitLabel *label = now->labels->pdata[l];
        g_autofree char *what = g_strdup_printf("another label '%s'", label->key);
        if (!lit_label_is_passing(label->key) &&
            !is_same(what, lit_label(then->labels, label->key), label->value, error))
            return FALSE;
    }
    return TRUE;
}

static void restore_breakage(LitResult *result, const LitResult *saved)
{
    lit_set_text(&result->news, saved->reason ? saved->reason : "no reason is recorded");
    lit_set_text(&result->cause, saved->cause);
    lit_set_text(&result->novelty, saved->novelty);
    lit_set_text(&result->outcome, saved->outcome);
    lit_set_text(&result->lifted, saved->lifted);
    for (guint a = 0; a < saved->alterations->len; a++)
        g_ptr_array_add(result->alterations, lit_record_ref(saved->alterations->pdata[a]));
}

void lit_subject_restore(LitSubject *subject, const LitResult *saved, const LitResultFile *file)
{
    LitResult *result = subject->result;
    lit_record_merge(result, saved);
    result->overlapping = MAX(result->overlapping, saved->evidence == LIT_BY_OVERLAP);
    subject->program = lit_record_ref(lit_result_file_program(file, saved));
    lit_set_text(&result->program, subject->program ? saved->program : NULL);
    for (guint o = 0; o < result->outcomes->len; o++) {
        LitOutcome *outcome = result->outcomes->pdata[o];
        lit_set_text(&outcome->class, outcome->class ? outcome->class : lit_class_names[LIT_DISPUTED]);
    }
    result->round = saved->round;
    if (saved->cause)
        restore_breakage(result, saved);
    if (saved->is_finished || saved->error) {
        const char *reason = saved->reason ? saved->reason : "no reason is recorded";
        lit_set_text(&result->error, saved->error);
        lit_set_text(&result->lack, saved->verdict == LIT_SKIP ? reason : NULL);
        lit_set_text(&result->excluded, saved->excluded);
        lit_set_text(&result->log, saved->log);
        result->compute_units = saved->compute_units;
    }
    lit_result_judge(result);
}

static char *key_of(const LitResult *result)
{
    return g_strconcat(result->hash, " ", result->name, NULL);
}

static gboolean restore_all(const LitJournal *journal, const LitResultFile *file, GError **error)
{
    const LitSavedRun *run = file->runs->pdata[0];
    if ((g_strcmp0(run->header->selection, "hunt") == 0) != journal->is_hunt)
        return LIT_REFUSE(error, UNFIT, "it holds %s", journal->is_hunt ? "no hunt" : "a hunt");
    if (file->runs->len > 1 || run->header->replay)
        return LIT_REFUSE(error, UNFIT, "it holds %s", file->runs->len > 1 ? "several runs" : "a replay");
    if (!is_same_run(run->header, journal->header, error))
        return FALSE;
    g_autoptr(GHashTable) subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint s = 0; s < journal->subjects->len; s++) {
        LitSubject *subject = journal->subjects->pdata[s];
        g_hash_table_insert(subjects, key_of(subject->result), subject);
    }
    for (guint r = 0; r < run->results->len && !journal->is_hunt; r++) {
        const LitResult *saved = run->results->pdata[r];
        g_autofree char *key = key_of(saved);
        if (!g_hash_table_contains(subjects, key))
            return LIT_REFUSE(error, UNFIT, "it has another selection: its test '%s' now has another name",
                              saved->name);
        lit_subject_restore(g_hash_table_lookup(subjects, key), saved, file);
    }
    return TRUE;
}

static void recall_incident(LitJournal *journal, const LitIncident *incident)
{
    journal->summary.incidents += !lit_incident_is_of_link(incident);
    lit_journal_add(journal, lit_record_json(incident));
    for (guint s = 0; s < journal->subjects->len; s++) {
        LitSubject *subject = journal->subjects->pdata[s];
        subject->is_cut_off |= g_strcmp0(subject->result->hash, incident->test) == 0;
    }
}

/* Counts and shows what the file has, and writes nothing. */
static void recall(LitJournal *journal, const LitSavedRun *run)
{
    lit_record_unref(journal->header);
    journal->header = lit_record_ref(run->header);
    journal->is_recalling = TRUE;
    lit_journal_begin(journal);
    for (guint s = 0; s < journal->subjects->len; s++)
        if (((const LitSubject *)journal->subjects->pdata[s])->result->is_finished)
            lit_journal_finish(journal, journal->subjects->pdata[s]);
    for (guint i = 0; i < run->incidents->len; i++)
        recall_incident(journal, run->incidents->pdata[i]);
    for (guint p = 0; p < run->programs->len; p++)
        lit_journal_add_program(journal, run->programs->pdata[p]);
    /* A run that was killed has no summary, and only its tests tell of its time. */
    double seconds = 0;
    for (guint r = 0; r < run->results->len; r++) {
        LitResult *saved = run->results->pdata[r];
        seconds += saved->seconds;
        if (!saved->is_finished || journal->is_hunt)
            lit_journal_add(journal, lit_record_json(saved));
        if (saved->is_finished && journal->is_hunt)
            lit_journal_count(journal, &(LitSubject){.result = saved});
    }
    journal->summary.seconds = MAX(seconds, run->seconds);
}

static gboolean has_seed_of(LitJournal *journal, const LitRun *saved, GError **error)
{
    g_autofree char *then = g_strdup_printf("%" G_GUINT64_FORMAT, saved->seed);
    g_autofree char *now = g_strdup_printf("%" G_GUINT64_FORMAT, journal->header->seed);
    journal->header->seed = saved->seed;
    return !journal->request->is_seed_stated || is_same("another seed", then, now, error);
}

gboolean lit_resume(LitJournal *journal, LitResultFile **saved, GError **error)
{
    const char *path = journal->writer.path;
    gboolean is_stream = !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (is_stream || lit_result_file_is_blank(path)) {
        gboolean ok = is_stream || lit_writer_cut(&journal->writer, 0, FALSE, error);
        if (ok)
            lit_journal_begin(journal);
        return ok;
    }
    g_autoptr(LitResultFile) file = lit_result_file_read(path, error);
    if (!file)
        return FALSE;
    const LitSavedRun *run = file->runs->pdata[0];
    if (!restore_all(journal, file, error) || (journal->is_hunt && !has_seed_of(journal, run->header, error))) {
        g_prefix_error(error, "cannot resume '%s': ", file->path);
        return FALSE;
    }
    if (file->warning)
        lit_note(journal->request, "warning: %s", file->warning);
    gboolean goes_on = !run->has_summary || run->not_run || journal->is_hunt;
    for (guint s = 0; s < journal->subjects->len; s++)
        goes_on |= !((const LitSubject *)journal->subjects->pdata[s])->result->is_finished;
    if ((goes_on || file->warning) && !lit_writer_cut(&journal->writer, file->whole_bytes, file->lacks_line_end, error))
        return FALSE;

    g_autoptr(json_t) resumption = lit_resume_json(journal->header);
    recall(journal, run);
    journal->is_recalling = !goes_on;
    if (goes_on)
        lit_journal_add(journal, g_steal_pointer(&resumption));
    else
        lit_note(journal->request, "the run is finished already, and its file stays as it is");
    if (saved)
        *saved = g_steal_pointer(&file);
    return TRUE;
}
