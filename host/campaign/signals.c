#include "campaign/signals.h"

volatile sig_atomic_t lit_stop;

static const int stopping_signals[G_N_ELEMENTS((LitSignals){0}.before)] = {SIGINT, SIGTERM, SIGHUP};

static void on_signal(int number G_GNUC_UNUSED)
{
    lit_stop = TRUE;
}

LitSignals lit_signals_catch(void)
{
    LitSignals signals;
    for (size_t s = 0; s < G_N_ELEMENTS(stopping_signals); s++) {
        sigaction(stopping_signals[s], NULL, &signals.before[s]);
        if (stopping_signals[s] != SIGHUP || signals.before[s].sa_handler != SIG_IGN) /* as under nohup */
            sigaction(stopping_signals[s], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
    return signals;
}

void lit_signals_release(LitSignals *signals)
{
    for (size_t s = 0; s < G_N_ELEMENTS(stopping_signals) && !lit_stop; s++)
        sigaction(stopping_signals[s], &signals->before[s], NULL);
}
