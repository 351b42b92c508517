/* repro.h: the note that goes with a reproducer, as plain text. */
#pragma once

#include "explain/story.h"
#include "record/saved.h"

typedef struct {
    const LitSavedTest *failure;
    const LitStory *story; /* of its commonest forbidden outcome */
    const char *form;      /* a sentence on what the kernel is */
    const char *trial;     /* a line on each try of a reproducer, or on why there was none */
    char *const *caveats;  /* why the failure may be no fault of the driver, or the kernel not the one that failed */
    int seconds;           /* for which the program looks */
} LitReproNote;

char *lit_repro_note(const LitReproNote *note);
