/* run_error.h: how a build or a launch fails. The message is our one line, and the driver's own words are its log. */
#pragma once

#include <glib.h>

#define LIT_RUN_ERROR (lit_run_error_quark())
GQuark lit_run_error_quark(void);

typedef enum {
    LIT_RUN_ERROR_DRIVER, /* a call failed, or the kernel did not run as launched */
    LIT_RUN_ERROR_BUILD,
    LIT_RUN_ERROR_CRASH,
    LIT_RUN_ERROR_TIMEOUT,
    LIT_RUN_ERROR_INTERRUPTED,
    LIT_RUN_ERROR_LACK,       /* of the device, which is no fault */
    LIT_RUN_ERROR_TOOL,       /* of clang or the SPIR-V translator, before the driver saw the kernel */
    LIT_RUN_ERROR_LINK_LOST,  /* to a worker on another machine */
    LIT_RUN_ERROR_NO_LINK,    /* none can be opened */
    LIT_RUN_ERROR_UNREADABLE, /* what a compiler wrote is no module that LLVM can read */
} LitRunError;

/* Such an error says nothing about the driver or the test. */
static inline gboolean lit_is_link_error(LitRunError code)
{
    return code == LIT_RUN_ERROR_LINK_LOST || code == LIT_RUN_ERROR_NO_LINK;
}

/* The request was given up or lost, and has no result, good or bad. */
static inline gboolean lit_is_unanswered(LitRunError code)
{
    return code == LIT_RUN_ERROR_INTERRUPTED || lit_is_link_error(code);
}

/* As g_set_error_literal, with a log, which may be NULL. Both texts are copied and made valid UTF-8. */
void lit_run_error_set(GError **error, LitRunError code, const char *message, const char *log);

/* NULL if the error has none, or is of another domain. */
const char *lit_run_error_log(const GError *error);

/* The message of any error, with its log on further lines. The caller frees it. */
char *lit_run_error_text(const GError *error);
