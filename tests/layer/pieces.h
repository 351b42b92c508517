/* pieces.h: cuts OpenCL C into statements, and says which access each one makes. */
#pragma once

#include "scan.h"

/* What lies between two of `;`, `{` and `}`, or a line for the preprocessor. */
typedef struct {
    Span span;
    char last; /* the character that ends it, or '#' */
    char *code;
    char *target; /* the variable that it assigns to */
    Access access;
    Span expression; /* after the target */
    char *address;
    char *order;
    gboolean is_simple; /* an expression that does no more than its access and its assignment */
    gboolean calls;     /* a built-in */
} Piece;

/* Returns an array of Piece, which the caller owns. */
GArray *split_pieces(const Source *source);

/* The pieces that end in the `{` and the `}` of the innermost block around this one, or NULL. */
const Piece *block_opening(const GArray *pieces, const Piece *inner);
const Piece *block_closing(const GArray *pieces, const Piece *inner);

/* NULL if the call stands after the last piece. */
const Piece *piece_around(const GArray *pieces, const Call *call);

gboolean stands_at(const GArray *pieces, const Call *call, Place place);

/* False if the variable is NULL. */
gboolean mentions(const char *code, const char *variable);
