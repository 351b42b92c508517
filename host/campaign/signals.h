/* signals.h: SIGINT, SIGTERM and SIGHUP end a run in good order, for as long as some LitSignals is alive. */
#pragma once

#include <glib.h>
#include <signal.h>

/* Set by a signal, or when results can no longer be saved or shown. It stays set. */
extern volatile sig_atomic_t lit_stop;

typedef struct {
    struct sigaction before[3];
} LitSignals;

/* A busy worker may have started a compiler, which only lit_worker_free ends. An idle one dies with the program. */
LitSignals lit_signals_catch(void);

/* Not after a signal, since a second must not cut the program's exit short. */
void lit_signals_release(LitSignals *signals);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitSignals, lit_signals_release)
