/* kernel.h: the check of a user's kernel, which is a test with an author. */
#pragma once

#include "explain/story.h"
#include "report/terminal/terminal.h"

#include <jansson.h>

LitColour lit_kernel_colour(const LitAnalysis *analysis);

void lit_kernel_check_print(const LitAnalysis *analysis);

/* The part of that with the faults and the launch. */
void lit_kernel_faults_print(const LitAnalysis *analysis);

/* Adds the launch and the faults to a record of `check` or `explain`. */
void lit_kernel_extend_record(json_t *record, const LitAnalysis *analysis);

/* The ids of a thread, as fields of an object. */
void lit_work_item_extend_record(json_t *record, const LitAuthor *author, int thread);

/* The launch, and the author's lines that a story shows. */
void lit_kernel_lines_print(const LitStory *story);
