/* terminal.h: colour, prose and messages, for someone at a terminal. */
#pragma once

#include "text/text.h"

#include <stdio.h>

typedef enum { LIT_PLAIN, LIT_BOLD, LIT_DIM, LIT_RED, LIT_GREEN, LIT_YELLOW, LIT_CYAN, LIT_COLOURS } LitColour;

/* Whether a person is watching the stream, on a terminal that can move its cursor. */
gboolean lit_is_terminal(FILE *stream);

/* Prints to standard output, in colour if that is a terminal and NO_COLOR is not set. */
void lit_paint(LitColour colour, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define lit_paint_line(...) (lit_paint(__VA_ARGS__), putchar('\n'))

/* Prints "litmus: " and the message on standard error. */
void lit_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints each line of the text after `indent` spaces, with control characters made harmless. */
void lit_print_lines(FILE *stream, int indent, const char *text);

/* Breaks a text that starts at `indent` between words, and indents each further line. 0 columns leave it whole. */
char *lit_wrapped(const char *text, int indent, int columns);

/* Finishes a line of standard output that has reached `indent`. On a terminal, breaks it between words. */
void lit_print_prose(int indent, const char *text);
int lit_prose_rows(int indent, const char *text); /* how many it takes */

/* The same for a line of its own. */
void lit_print_paragraph(int indent, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same after a label, on an indented line. Takes the text, and prints nothing for NULL. */
void lit_print_field(const char *label, char *text);

/* The cells that a fixed-width font gives to a character, and to valid UTF-8. */
int lit_character_columns(gunichar character);
int lit_text_columns(const char *text);

/* 0 if it is unknown. */
int lit_terminal_width(FILE *stream);
int lit_terminal_height(FILE *stream);
