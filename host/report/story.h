/* story.h: a story on standard output. */
#pragma once

#include "explain/story.h"

#include <jansson.h>

/* The threads side by side, with their line numbers. They stand one under another if the terminal is too narrow. */
void lit_threads_print(const LitTest *test);

/* The headline, the scenes' sentences and the notes, but not the threads. */
void lit_story_print(const LitStory *story);

/* What the story's technical words mean. */
void lit_terms_print(const LitStory *story);

/* The "explain" record. */
json_t *lit_story_record(const LitStory *story, const char *file);
