#include "report/reanalysis.h"

#include "record/read.h"
#include "syntax/parse/parse.h"

static gboolean read_rules(const json_t *run, LitRules *rules, GError **error)
{
    const char *model = lit_json_text(run, "model");
    const char *version = lit_json_text(run, "cl_version");
    *rules = (LitRules){model && *model ? lit_model_find(model) : lit_models, version ? 0 : LIT_CL_3_0};
    while (version && rules->version < LIT_CL_VERSIONS && !g_str_equal(lit_cl_version_names[rules->version], version))
        rules->version++;
    if (rules->model && rules->version < LIT_CL_VERSIONS)
        return TRUE;
    g_set_error_literal(error, LIT_READ_ERROR, LIT_READ_ERROR_NEWER,
                        "this release does not know the run's model or OpenCL version");
    return FALSE;
}

LitAnalysis *lit_reanalyse(const LitSavedTest *saved, LitTest **test, GError **error)
{
    LitRules rules;
    if (!read_rules(saved->run, &rules, error))
        return NULL;
    if (!saved->source) {
        g_set_error_literal(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED, "the record has no source");
        return NULL;
    }
    *test = lit_parse_text("source", saved->source, error);
    return *test ? lit_analyse(*test, rules, error) : NULL;
}
