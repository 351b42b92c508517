/* scan.h: finds the calls of built-ins in OpenCL C, by their names and the balance of brackets alone. */
#pragma once

#include "faults.h"

typedef enum {
    ADDRESS = 'p',
    VALUE = 'v',
    EXPECTED = 'e',
    COMPARED = 'c',
    FLAGS = 'f',
    ORDER = 'o',
    FAILURE_ORDER = 'x',
    SCOPE = 's',
} Role;

typedef struct {
    const char *names;    /* a regular expression */
    const char *implicit; /* a Role for each argument that every form has */
    const char *full;     /* and for each of the longest form */
    const char *result;   /* its type, or NULL */
    Access access;        /* 0 if it is never moved */
    const char *next;     /* $next */
} Builtin;

/* `code` is `text` with blanks for comments and literals. One is for searching, the other for copying. */
typedef struct {
    const char *text;
    char *code;
} Source;

typedef struct {
    int start, end;
} Span;

enum { MAX_ARGUMENTS = 6 };

typedef struct {
    const Builtin *builtin;
    char name[48]; /* without _explicit */
    gboolean is_explicit;
    Span span;
    int n_arguments;
    Span arguments[MAX_ARGUMENTS];
} Call;

/* Borrows the text. */
Source source_open(const char *text);
void source_clear(Source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

/* The caller owns the result. */
char *source_code(const Source *source, Span span);

/* Finds the first call that lies wholly in the span. */
gboolean find_call(const Source *source, Span span, Call *call);

/* Returns NULL if the call was written without it. */
const Span *call_argument(const Call *call, Role role);

/* Whether it takes an order, as the built-ins of OpenCL 1.x and the barriers do not. */
gboolean call_is_ordered(const Call *call);

gboolean matches_whole(const char *pattern, const char *text);
