/* reproduce.h: a saved failure or error to a folder that can go to a bug tracker. Failures to write it are
 * LIT_RECORD_ERROR. */
#pragma once

#include "explain/story.h"
#include "record/result.h"
#include "repro/repro.h"

typedef struct {
    const char *folder;
    LitReproForm form; /* LIT_REPRO_FORMS for the smallest that shows the failure */
    gint64 time;       /* of each try; 0 for the program's own */
    gboolean skips_try;
    void (*say)(const char *line);
    void (*warn)(const char *line);
} LitReproRequest;

/* `name` is that of a test in the result file, or the start of its hash. */
gboolean lit_reproduce(const LitReproRequest *request, const char *path, const char *name, GError **error);

/* audited.c */
gboolean lit_reproduce_audited(const LitReproRequest *request, const LitResult *failure, GError **error);

/* folder.c. The first fails if one of the files is there already, or if the path is not that of a folder. The second
 * writes each file that has a text: all or none, and never over another. */
typedef enum { LIT_REPRO_PROGRAM, LIT_REPRO_KERNEL, LIT_REPRO_NOTE, LIT_REPRO_FILES } LitReproFile;
gboolean lit_repro_folder_is_free(const char *folder, GError **error);
gboolean lit_repro_folder_write(const char *folder, const char *const texts[LIT_REPRO_FILES], GError **error);
void lit_repro_folder_remove(const char *folder); /* with the program that was built in it */

typedef struct {
    gboolean was_tried; /* FALSE without a compiler or the device */
    guint64 failing_launches;
    char *words; /* the rate, the error, or why it was not tried. The caller frees it */
} LitReproTry;

/* try.c: builds and runs the reproducer in a folder of its own. */
LitReproTry lit_repro_try(const LitRepro *repro, LitReproForm form, double seconds);

typedef struct {
    const LitResult *failure;
    const LitTest *test;
    const LitStory *story; /* of its commonest forbidden outcome; NULL for an error */
    const char *form;      /* a sentence on what the kernel is */
    const char *tries;     /* a line on each try of a reproducer, or on why there was none */
    char *const *caveats;  /* why the failure may be no fault of the driver, or the kernel not the one that failed */
    int seconds;           /* for which the program looks */
} LitReproNote;

/* note.c: the folder's README, as plain text. */
char *lit_repro_note(const LitReproNote *note);
