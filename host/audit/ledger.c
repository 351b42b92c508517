#include "audit/ledger.h"

#include "campaign/checks.h"
#include "campaign/device_choice.h"
#include "campaign/signals.h"
#include "kernel/run_error.h"

/* Of a GPU. They decide only which tests a hunt makes. */
enum { COMPUTE_UNITS = 16, MAX_GROUP_SIZE = 256, LOCAL_BYTES = 1 << 16, BUFFER_BYTES = 1 << 30 };

static void set_name(char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_utf8_strncpy(name, g_strstrip(valid), (LIT_NAME_BYTES - 1) / 4);
}

static void make_up_device(LitAudited *audited)
{
    LitDeviceInfo *device = &audited->device;
    *device = (LitDeviceInfo){.index = LIT_NO_INDEX,
                              .language = 2,
                              .compute_units = COMPUTE_UNITS,
                              .usable_compute_units = COMPUTE_UNITS,
                              .host_cores = COMPUTE_UNITS,
                              .max_group_size = MAX_GROUP_SIZE,
                              .local_bytes = LOCAL_BYTES,
                              .buffer_bytes = BUFFER_BYTES};
    g_auto(GStrv) words = NULL;
    g_autofree char *program =
        g_path_get_basename(g_shell_parse_argv(audited->command, NULL, &words, NULL) ? *words : audited->command);
    const LitMaker *maker = lit_auditor_maker(audited->auditor);
    g_auto(GStrv) parts = g_strsplit(maker->producer && *maker->producer ? maker->producer : program, " version ", 2);
    set_name(device->platform, parts[0] ? parts[0] : "");
    set_name(device->driver, parts[0] && parts[1] ? parts[1] : "");
    set_name(device->name, maker->target && *maker->target ? maker->target : "unknown target");
}

void lit_audit_prepare(LitAudited *audited, LitRunRequest *request)
{
    LitRunOptions *options = &request->options;
    if (audited->command)
        make_up_device(audited);
    else if (request->follows_version)
        options->rules.version = lit_device_version(&audited->device);
    options->is_audit = TRUE;
    options->compiler = audited->command;
    options->device = &audited->device;
    options->target = lit_device_target(&audited->device, LIT_LAYOUT_GPU);
    if (!request->shard.count)
        request->shard = (LitShard){.index = 1, .count = 1};
}

static int line_of(const LitTest *test, const LitNode *node)
{
    return node ? lit_source_line(test->source, node->pos) : 0;
}

static void note_breakage(LitResult *result, const LitJudgement *judgement)
{
    static const char *const novelties[] = {
        [LIT_NEW_OUTCOME] = "outcome", [LIT_NEW_RACE] = "race", [LIT_NEW_DEADLOCK] = "deadlock"};
    result->cause = g_strdup(judgement->cause && *judgement->cause ? judgement->cause : LIT_NO_CAUSE);
    result->novelty = g_strdup(novelties[judgement->novelty]);
    result->outcome = g_strdup(judgement->outcome);
    result->lifted = g_strdup(judgement->lifted->test->source->text);
    for (guint a = 0; a < judgement->alterations->len; a++) {
        const LitAlteration *alteration = &g_array_index(judgement->alterations, LitAlteration, a);
        if (!alteration->matters)
            continue;
        LitAlterationRecord *record = lit_record_new(&lit_alteration_schema);
        record->thread = alteration->thread;
        record->text = g_strdup(alteration->text);
        record->line = line_of(judgement->test, alteration->before);
        record->lifted_line = line_of(judgement->lifted->test, alteration->after);
        g_ptr_array_add(result->alterations, record);
    }
}

static void note_judgement(LitResult *result, const LitJudgement *judgement)
{
    char **reasons[LIT_JUDGED_KINDS] = {[LIT_JUDGED_BROKEN] = &result->news,
                                        [LIT_JUDGED_UNREAD] = &result->unread,
                                        [LIT_JUDGED_RACY] = &result->race,
                                        [LIT_JUDGED_SKIP] = &result->lack,
                                        [LIT_JUDGED_ERROR] = &result->error};
    result->is_kept = judgement->verdict == LIT_JUDGED_KEPT;
    if (!result->is_kept)
        lit_set_text(reasons[judgement->verdict], judgement->reason);
    lit_set_text(&result->instruction, judgement->instruction);
    lit_set_text(&result->log, judgement->error ? lit_run_error_log(judgement->error) : NULL);
    if (judgement->verdict == LIT_JUDGED_BROKEN)
        note_breakage(result, judgement);
}

typedef struct {
    LitJournal *journal;
    GPtrArray *subjects; /* those that the auditor gets */
} Watch;

static void on_judgement(const LitJudgement *judgement, guint index, gpointer data)
{
    const Watch *watch = data;
    LitSubject *subject = watch->subjects->pdata[index];
    subject->judgement = judgement;
    note_judgement(subject->result, judgement);
    lit_journal_finish(watch->journal, subject);
}

GPtrArray *lit_audit_subjects(LitAuditor *auditor, LitJournal *journal)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (guint s = 0; s < journal->subjects->len; s++) {
        LitSubject *subject = journal->subjects->pdata[s];
        if (subject->can_run) {
            g_ptr_array_add(subjects, subject);
            g_ptr_array_add(tests, subject->entry->test);
        } else {
            lit_journal_finish(journal, subject);
        }
    }
    GPtrArray *judgements = lit_audit(auditor, (const LitTest *const *)tests->pdata, tests->len, on_judgement,
                                      &(Watch){.journal = journal, .subjects = subjects});
    if (lit_auditor_dead_link(auditor))
        lit_journal_link_dead(journal, lit_auditor_dead_link(auditor));
    return judgements;
}

gboolean lit_audit_run(LitAudited *audited, LitRunRequest request, const GPtrArray *entries, LitGate *gate,
                       GError **error)
{
    lit_audit_prepare(audited, &request);
    request.options.omits_analysis = TRUE;
    g_autoptr(GPtrArray) subjects = lit_check_tests(&request, entries, error);
    g_auto(LitJournal) journal = {.request = &request, .subjects = subjects};
    if (subjects && lit_stop) {
        lit_run_error_set(error, LIT_RUN_ERROR_INTERRUPTED, "interrupted", NULL);
        return FALSE;
    }
    if (!subjects || !lit_journal_open(&journal, entries, error))
        return FALSE;
    lit_journal_begin(&journal);
    G_GNUC_UNUSED g_autoptr(GPtrArray) judgements = lit_audit_subjects(audited->auditor, &journal);
    lit_journal_end(&journal);
    *gate = journal.gate;
    return TRUE;
}
