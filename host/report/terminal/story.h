/* story.h: a story on standard output. */
#pragma once

#include "explain/story.h"

#include <jansson.h>

/* One thread's code, with its line numbers. */
typedef struct {
    const LitTest *test;
    int thread;
    const char *heading;
    GHashTable *marked; /* the set of lines that stand out, or NULL */
    guint most_rows;    /* or 0 for all */
    int least_width;
} LitCodeColumn;

/* The width of each of so many columns; 0 if the terminal is too narrow for more than one. */
int lit_column_room(int abreast);
void lit_columns_print(const LitCodeColumn *columns, int count, int room);

/* The initial values, and how the columns are shortened. */
void lit_memory_print(const LitTest *test);

/* Those threads with their line numbers: the listing if the test has one, and otherwise as many columns as fit. */
void lit_threads_print(const LitTest *test, LitThreads shown);

/* One thread's lines of the test's listing. */
void lit_listed_thread_print(const LitTest *test, int thread);
int lit_listed_thread_rows(const LitTest *test, int thread);

void lit_headline_print(const LitStory *story);

/* The first comes with the scene's title. */
void lit_sentence_print(const LitScene *scene, guint i);
int lit_sentence_rows(const LitScene *scene, guint i);

/* The headline and the scenes' sentences. */
void lit_scenes_print(const LitStory *story);

/* The same, and then the notes. */
void lit_story_print(const LitStory *story);

/* What a story's technical words mean. `terms` holds LitGlossaryEntry. */
void lit_terms_print(const GPtrArray *terms);

/* All that `litmus explain` prints: the test, the story and its words. */
void lit_explanation_print(const LitStory *story);

/* The "explain" record. */
json_t *lit_story_record(const LitStory *story, const char *file);
