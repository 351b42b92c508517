/* variant.h: the ways in which one shape can be written: styles, placements and types, as tables. */
#pragma once

#include "syntax/test.h"

typedef enum {
    LIT_THREADS_APART,
    LIT_THREADS_IN_GROUP,
    LIT_THREADS_IN_SUB_GROUP,
    LIT_THREADS_FIRST_PAIR, /* the first two share a work-group */
    LIT_THREADS_HOST_FIRST,
    LIT_THREADS_HOST_LAST,
} LitGrouping;

typedef enum {
    LIT_ALL_LOCAL = 1 << 0,
    LIT_FIRST_LOCAL = 1 << 1, /* of the locations */
    LIT_VIA_GENERIC = 1 << 2,
    LIT_BOTH_FLAGS = 1 << 3,
    LIT_NARROWEST = 1 << 4, /* an access has the narrowest scope that holds the threads of its location */
    LIT_IN_COARSE_SVM = 1 << 5,
} LitPlacementTrait;

typedef struct {
    const char *word, *phrase; /* the word of the first row is left out of names */
    LitGrouping grouping;
    LitScope scope;
    unsigned traits;
} LitPlacement;

typedef enum { LIT_WITH_SCOPE, LIT_WITH_ORDER, LIT_IMPLICIT } LitForm;

typedef enum {
    LIT_AS_ATOMICS,
    LIT_AS_UPDATES,      /* stores are exchanges, and loads add 0 */
    LIT_AS_FLAG_UPDATES, /* the same for the second location only; the others are relaxed */
    LIT_AS_LEGACY,       /* updates with atomic_xchg and atomic_add */
    LIT_AS_ATOM,         /* the same with atom_xchg and atom_add */
    LIT_AS_PLAIN,
} LitAccessKind;

/* How one thread's accesses are written, and what stands between them. */
typedef struct {
    const char *word, *phrase;
    LitOrder store, load;
    LitOrder fence; /* acquire: after reads; release: before writes; acq_rel: whichever fits; seq_cst: always */
    LitForm form;
    LitAccessKind kind;
    const char *fence_function; /* in place of atomic_work_item_fence; an update goes to a location of its own */
    const char *load_update;    /* a word of lit_function_for, where updates stand for loads; "add" if NULL */
    int failure_weakening;      /* the steps by which a compare-exchange's failure order is below `load` */
    LitLink link;
} LitStyle;

typedef struct {
    const LitStyle *styles[LIT_MAX_THREADS]; /* of each thread */
    int n_styles;                            /* 1 if all threads have the same */
    const LitPlacement *placement;
    LitType type; /* LIT_VOID for int with small values, as in textbooks */
} LitVariant;

/* The row of a table whose first member is this word. There must be one. */
#define LIT_ROW(table, word) lit_find_row(table, G_N_ELEMENTS(table), sizeof *(table), word)
gconstpointer lit_find_row(gconstpointer table, size_t n_rows, size_t row_size, const char *word);

/* The word must be in the table. "-" is LIT_VOID. */
const LitStyle *lit_style_find(const char *word);
const LitPlacement *lit_placement_find(const char *word);
LitType lit_type_find(const char *word);

const LitStyle *lit_variant_style(const LitVariant *variant, int thread);

/* "+sc.fences+local+long", and ", with ..., in ...". */
char *lit_variant_suffix(const LitVariant *variant);
char *lit_variant_phrase(const LitVariant *variant);
