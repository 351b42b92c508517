#include "kernel/run_error.h"

typedef struct {
    char *log;
} LitRunErrorPrivate;

static void lit_run_error_private_init(LitRunErrorPrivate *extra)
{
    extra->log = NULL;
}

static void lit_run_error_private_copy(const LitRunErrorPrivate *from, LitRunErrorPrivate *to)
{
    to->log = g_strdup(from->log);
}

static void lit_run_error_private_clear(LitRunErrorPrivate *extra)
{
    g_free(extra->log);
}

G_DEFINE_EXTENDED_ERROR(LitRunError, lit_run_error)

void lit_run_error_set(GError **error, LitRunError code, const char *message, const char *log)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    GError *failure = g_error_new_literal(LIT_RUN_ERROR, (int)code, valid);
    lit_run_error_get_private(failure)->log = log ? g_utf8_make_valid(log, -1) : NULL;
    g_propagate_error(error, failure);
}

const char *lit_run_error_log(const GError *error)
{
    return error->domain == LIT_RUN_ERROR ? lit_run_error_get_private(error)->log : NULL;
}

char *lit_run_error_text(const GError *error)
{
    return g_strjoin("\n", error->message, lit_run_error_log(error), NULL);
}
