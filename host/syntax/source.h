/* source.h: the text of a test file, and messages that point into it.
 * A source is valid UTF-8 with LF line ends, no byte-order mark and no control characters but tab. */
#pragma once

#include <glib.h>

#define LIT_TEST_ERROR (lit_test_error_quark())
GQuark lit_test_error_quark(void);

typedef enum {
    LIT_TEST_ERROR_MALFORMED,
    LIT_TEST_ERROR_TOO_BIG,
    LIT_TEST_ERROR_NOT_FOUND,
    LIT_TEST_ERROR_DIFFERS,
} LitTestError;

enum { LIT_MAX_FILE_BYTES = 1 << 20 };

/* A byte offset into the text. */
typedef int LitPos;

typedef struct {
    LitPos from, to; /* `to` is just past the end */
} LitSpan;

typedef struct LitAuthor LitAuthor;   /* see author.h */
typedef struct LitListing LitListing; /* see listing.h */

typedef struct {
    char *path; /* as it is shown in messages */
    char *text;
    char *bytes;         /* the text with its own line ends and byte-order mark, or NULL if that is the same */
    LitAuthor *author;   /* of the kernel from which the text was lifted, or NULL */
    LitListing *listing; /* whose lines stand in for those of the text, or NULL */
    gboolean is_lifted;  /* from compiled code, where a compare-exchange may be stronger when it fails */
} LitSource;

LitSource *lit_source_new(const char *path, const char *bytes, gsize length, GError **error);
LitSource *lit_source_read(const char *path, GError **error);
void lit_source_free(LitSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSource, lit_source_free)

int lit_source_line(const LitSource *source, LitPos pos);
int lit_source_column(const LitSource *source, LitPos pos);
LitPos lit_line_start(const char *text, LitPos pos);

/* "path:line:column: message", in the author's file if there is one. */
char *lit_source_locate(const LitSource *source, LitPos pos, const char *message);

/* The same as an error, followed by the line itself and a caret. */
void lit_source_fail(const LitSource *source, LitPos pos, const char *message, GError **error);
