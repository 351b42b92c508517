/* The record of an audited test, and its verdict. */
#include "record/result.h"

const char *const lit_audit_verdict_names[LIT_VERDICTS] = {"kept", "broken", "unread", "racy", "skip", "error"};
static const char *const types[] = {[FALSE] = "progress", [TRUE] = "audit"};

/* A compiler may be built again between two audits, and say the same of itself. */
static void unite_causes(gpointer sum, gconstpointer part)
{
    char **cause = sum;
    if (!*cause || !*(char *const *)part)
        return;
    g_auto(GStrv) known = g_strsplit(*cause, LIT_CAUSE_SEPARATOR, -1);
    g_auto(GStrv) more = g_strsplit(*(char *const *)part, LIT_CAUSE_SEPARATOR, -1);
    for (char **other = more; *other; other++) {
        g_autofree char *joined = g_strconcat(*cause, LIT_CAUSE_SEPARATOR, *other, NULL);
        if (!g_strv_contains((const char *const *)known, *other))
            lit_set_text(cause, joined);
    }
}

static gboolean is_sum_with_errors(gconstpointer record)
{
    return ((const LitResult *)record)->is_sum && ((const LitResult *)record)->errors->len > 0;
}

#define RECORD LitAlterationRecord
static const LitField alteration_fields[] = {
    LIT_FIELD("thread", thread, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("text", text, TEXT, LIT_KEEP, .otherwise = ""),
    LIT_FIELD("line", line, INT, LIT_KEEP),
    LIT_FIELD("lifted_line", lifted_line, INT, LIT_KEEP),
    {0},
};
const LitSchema lit_alteration_schema = {.size = sizeof(RECORD), .fields = alteration_fields};
#undef RECORD

#define RECORD LitResult
static const LitField fields[] = {
    LIT_FIELD("type", is_finished, WORD, lit_keep_greater, LIT_WORDS(types)),
    LIT_FIELD("name", name, TEXT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("hash", hash, TEXT, LIT_KEEP),
    LIT_FIELD("family", family, TEXT, LIT_KEEP, LIT_ALWAYS, .otherwise = "other"),
    LIT_FIELD("file", file, TEXT, LIT_KEEP),
    LIT_FIELD("verdict", verdict, WORD, LIT_KEEP, LIT_WORDS(lit_audit_verdict_names)),
    LIT_FIELD("reason", reason, TEXT, LIT_KEEP),
    LIT_FIELD("cause", cause, TEXT, unite_causes),
    LIT_FIELD("new", novelty, TEXT, LIT_KEEP),
    LIT_FIELD("outcome", outcome, TEXT, LIT_KEEP),
    LIT_FIELD("alterations", alterations, LIST, LIT_KEEP, .schema = &lit_alteration_schema),
    LIT_FIELD("instruction", instruction, TEXT, LIT_KEEP),
    LIT_FIELD("caveat", caveat, TEXT, LIT_KEEP),
    LIT_FIELD("log", log, TEXT, LIT_KEEP),
    LIT_FIELD("excluded", excluded, TEXT, LIT_KEEP),
    LIT_FIELD("unclaimed", unclaimed, TEXTS, LIT_KEEP),
    LIT_FIELD("threads", threads, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("work_groups", work_groups, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("description", description, TEXT, LIT_KEEP),
    LIT_FIELD("source", source, TEXT, LIT_KEEP),
    LIT_FIELD("lifted", lifted, TEXT, LIT_KEEP),
    LIT_FIELD("known_bug", known_bug, TEXT, lit_set_by_caller),
    LIT_FIELD("round", round, INT, LIT_KEEP),
    LIT_FIELD("finding", finding, TEXT, LIT_KEEP),
    LIT_FIELD("traits", traits, TEXT, LIT_KEEP),
    LIT_FIELD("reduced", is_reduced, FLAG, LIT_KEEP),
    LIT_FIELD("errors", errors, TEXTS, lit_unite_texts, .is_written = is_sum_with_errors),
    LIT_FIELD("outcomes", outcomes, LIST, LIT_KEEP, .schema = &lit_outcome_schema), /* always empty */
    {0},
};
const LitSchema lit_audit_result_schema = {.size = sizeof(RECORD), .fields = fields, .clear = lit_result_clear};
#undef RECORD

LitResult *lit_audit_result_new(void)
{
    return lit_record_new(&lit_audit_result_schema);
}

gboolean lit_result_is_audit(const LitResult *result)
{
    return result->record.schema == &lit_audit_result_schema;
}

const char *lit_verdict_name(const LitResult *result)
{
    return (lit_result_is_audit(result) ? lit_audit_verdict_names : lit_verdict_names)[result->verdict];
}

void lit_audit_result_judge(LitResult *result)
{
    const struct {
        LitVerdict verdict;
        const char *reason;
    } rules[] =
        {
            {LIT_BROKEN, result->news},
            {LIT_ERROR, result->error},
            {LIT_SKIP, result->excluded ? "the expectations say never to compile it" : result->lack},
            {LIT_RACY, result->race},
            {LIT_UNREAD, result->unread || result->is_kept ? result->unread : "it has not been compiled"},
            {LIT_KEPT, NULL},
        },
      *rule = rules;
    while (!rule->reason && rule->verdict != LIT_KEPT)
        rule++;
    result->verdict = rule->verdict;
    lit_set_text(&result->reason, rule->reason);
    g_ptr_array_set_size(result->errors, 0);
    if (rule->verdict == LIT_ERROR)
        g_ptr_array_add(result->errors, g_strdup(result->error));
}
