/* answer.h: how every format of a report opens: a word, a headline, and sentences that back it. */
#pragma once

#include "review/review.h"

/* "FAILED", "INCOMPLETE", "NOTHING SHOWN", "LOST EVIDENCE", "UNRESOLVED" or "OK". */
const char *lit_gate_word(LitGate gate);

/* " (simulated)", " (partly simulated)" or "", to follow a title. */
const char *lit_review_nature(const LitReview *review);

/* The answer in one sentence, without that word. Whatever the word, it says if most evidence is lost. */
char *lit_review_headline(const LitReview *review);

/* char *: for each configuration that has lost most of its evidence, what became of its passes. */
GPtrArray *lit_review_losses(const LitReview *review);

/* A format that tells of the passes and the skips of each device elsewhere can be brief. */
typedef enum { LIT_IN_FULL, LIT_IN_BRIEF } LitLength;

/* Sentences on what is lost, on what is new, and on how much was really tested. */
GStrv lit_review_sentences(const LitReview *review, LitLength length);
