/* line_notes.h: lines of the expectations that deserve a look. One that has outlived its bug would hide its return, and
 * one for all outcomes would hide a second bug. */
#pragma once

#include "review/configuration.h"
#include "review/expectations.h"

/* Adds a sentence for each line that no LitConfiguration met, and for each that covers all outcomes. */
void lit_note_lines(const LitExpectations *expectations, const GPtrArray *configs, GPtrArray *notes);
