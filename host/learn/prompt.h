/* prompt.h: a lesson's questions and pauses. They appear only if standard input and output are a terminal, and
 * no longer once the input has ended. */
#pragma once

#include "model/analysis.h"

typedef struct {
    gboolean is_attended;
    gboolean has_quit;
    int rows; /* for which room was made since the last question or pause */
} LitPrompt;

LitPrompt lit_prompt_start(void);

/* Waits for Enter. */
void lit_prompt_pause(LitPrompt *prompt);

/* Pauses if so many further rows would push unread ones off the screen. Returns FALSE if the learner has quit. */
gboolean lit_prompt_make_room(LitPrompt *prompt, int rows);

/* LIT_ANSWER_NO_CONDITION stands for no prediction. */
LitAnswer lit_prompt_prediction(LitPrompt *prompt, gboolean offers_race);
