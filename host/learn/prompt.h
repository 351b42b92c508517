/* prompt.h: a lesson's questions and pauses. They appear only if standard input and output are a terminal, and
 * no longer once the input has ended. */
#pragma once

#include "model/analysis.h"

typedef struct {
    gboolean is_attended;
    gboolean has_quit;
} LitPrompt;

LitPrompt lit_prompt_start(void);

/* Waits for Enter. */
void lit_prompt_pause(LitPrompt *prompt);

/* LIT_ANSWER_NO_CONDITION stands for no prediction. */
LitAnswer lit_prompt_prediction(LitPrompt *prompt, gboolean offers_race);
