/* auditor.h: tests and a compiler to judgements. One auditor serves any number of calls, from one thread. */
#pragma once

#include "audit/compiler.h"
#include "audit/judgement.h"

typedef struct {
    LitRules rules;       /* for the tests themselves; compiled code is always judged under OpenCL 3.1 */
    LitToolLimits limits; /* for each run of the compiler or the lifter; `must_end` is called from any thread */
} LitAuditOptions;

typedef struct LitAuditor LitAuditor;

/* The compiler must outlive the auditor. Fails if the lifter is not installed. */
LitAuditor *lit_auditor_new(LitCompiler *compiler, LitAuditOptions options, GError **error);
void lit_auditor_free(LitAuditor *auditor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitAuditor, lit_auditor_free)

void lit_auditor_set_timeout(LitAuditor *auditor, gint64 timeout);

/* NULL if the compiler can compile an empty kernel. Otherwise every test will have this error, or be unread for it.
 * It lasts until the next call on the auditor. */
const GError *lit_auditor_trouble(LitAuditor *auditor);

/* NULL unless the link to a compiler on another machine would not stay up, which ends an audit as an interruption does.
 */
const GError *lit_auditor_dead_link(const LitAuditor *auditor);

/* What the module of that empty kernel says of itself. */
const LitMaker *lit_auditor_maker(LitAuditor *auditor);

/* Of `wanted`, the features that the compiler lacks. Each is tried once. */
LitFeatures lit_auditor_lacks(LitAuditor *auditor, LitFeatures wanted);

/* Sees each judgement as soon as it and those before it are made, on the caller's thread. */
typedef void (*LitJudgementWatcher)(const LitJudgement *judgement, guint index, gpointer data);

/* A LitJudgement for each test, in their order. After an interruption some are NULL, and the watcher has seen the
 * others. The watcher may be NULL. A test that is too big to check is `unread`. */
GPtrArray *lit_audit(LitAuditor *auditor, const LitTest *const *tests, guint n_tests, LitJudgementWatcher watcher,
                     gpointer data);
