/* run_output.h: sends what happens in a run to the result file and the terminal, and keeps its totals. */
#pragma once

#include "campaign/trial.h"
#include "cli/run.h"
#include "report/terminal/overview.h"
#include "report/terminal/progress.h"

typedef struct {
    const Run *run;
    json_t *header; /* the `run` record */
    char *path;
    FILE *file;
    int write_error;
    gint64 synced_at;
    gboolean is_recalling; /* the records are in the file already */
    gboolean is_single, is_device_lost;
    GHashTable *programs; /* the hashes of those that are saved */
    GHashTable *alarms;   /* the results whose failure is announced */
    LitProgress progress;
    LitSummary summary;
    LitOverview *overview;
    LitListener listener;
} Output;

/* Takes the record, and locks the file without writing to it. Complains unless it returns EXIT_CLEAN. */
ExitStatus output_open(Output *out, const Run *run, json_t *header);
void output_clear(Output *out);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

void output_emit(Output *out, json_t *record); /* takes it */

/* Prints the heading, and emits the `run` record. */
void output_begin(Output *out, const GPtrArray *subjects);

/* Emits the summary and closes the file. */
void output_end(Output *out);

ExitStatus output_status(const Output *out);
