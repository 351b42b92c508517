/* carrier.h: the process of the --via command, from its start to the relay's greeting, and its end. It has no terminal,
 * so it can neither ask a question nor get Ctrl-C. Not for use outside worker/. */
#pragma once

#include "device/info.h"
#include "worker/wire.h"

typedef struct {
    GPid pid;          /* 0 while there is none */
    int socket;        /* its standard input and output */
    int errors;        /* a file with its standard error */
    gboolean is_unfit; /* it failed in a way that another try would too */
} LitCarrier;

/* Runs the command of `far`, and fills in the rest of that. Fails with LIT_RUN_ERROR_NO_LINK, whose message is a
 * clause and whose log is what the command printed. */
gboolean lit_carrier_start(LitCarrier *carrier, LitFarEnd *far, gint64 timeout, LitWatch watch, GError **error);

/* Gives it a moment to end by itself. Returns how it did, as a clause, or NULL if it had to be killed. `errors` gets
 * the end of its standard error. The caller frees both. */
char *lit_carrier_stop(LitCarrier *carrier, char **errors);
