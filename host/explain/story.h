/* story.h: why an outcome of a test can or cannot happen, as executions and sentences. All of it is computed from the
 * test's executions. A story owns its parts, and points into the analysis, which must outlive it. */
#pragma once

#include "model/analysis.h"
#include "model/relation.h"
#include "syntax/author.h"

typedef struct {
    int thread;            /* -1 for the initial value of a location */
    int line;              /* in the test's listing, its source or its author's; 0 for an initial value */
    const char *where;     /* the name of that line */
    const LitPlace *place; /* NULL without an author */
    const char *action;    /* "store x = 1", "load y: 0", "fence", "initially x = 0" */
    const char *manner;    /* "release, device scope", "plain", or "" */

    const char *kind;           /* "initial", "load", "store", "update", "fence", "barrier-entry" or "barrier-exit" */
    const char *location;       /* NULL for a fence or a barrier */
    const char *read, *written; /* the values, or NULL */
    gboolean has_values;        /* those are the true ones; see LitAuthor.is_valueless */
    int source;                 /* the event whose value it reads, or -1 */
    int rank;                   /* of a write among those to its location, from 0 for the initial value; otherwise -1 */
    const char *order;          /* NULL for a plain access or an initial value, like the scope */
    const char *scope;
    unsigned spaces;      /* a bit for the LitSpace of its location, or for each of its flags */
    gboolean is_told;     /* a sentence or a key edge mentions it */
    gboolean is_left_out; /* of the picture of a big execution */
    gboolean repeats;     /* for ever, in a loop that hangs */
    const int *unordered; /* the other events of its thread that program order puts neither before nor after it */
    int n_unordered;
} LitStoryEvent;

/* By the `spaces` of a fence. */
extern const char *const lit_fence_flag_words[4];

typedef enum {
    LIT_EDGE_PROGRAM,      /* `from` comes before `to` in one thread */
    LIT_EDGE_READS_FROM,   /* the read `to` takes its value from the write `from` */
    LIT_EDGE_OVERWRITTEN,  /* `to` is a later write to the same location */
    LIT_EDGE_MISSES,       /* the read `from` sees a value older than the write `to` */
    LIT_EDGE_SYNCHRONISES, /* a release, and the acquire that it reaches */
    LIT_EDGE_SEQUENCE,     /* `to` is a later write in the release sequence that `from` heads */
    LIT_EDGE_BARRIER,      /* an entry to a barrier, and another thread's exit */
    LIT_EDGE_COMMAND,      /* `from` is in an earlier command */
    LIT_EDGE_RACE,         /* no relation: the two accesses race */
    LIT_EDGE_MISSING,      /* no relation: the two would have to synchronise, and do not */
    LIT_EDGE_KINDS,
} LitEdgeKind;

/* A few plain words for each, to label an arrow from `from` to `to`. */
extern const char *const lit_edge_labels[LIT_EDGE_KINDS];

typedef struct {
    LitEdgeKind kind;
    int from, to;    /* among the scene's events */
    gboolean is_key; /* part of the cycle, the race or the missing link, or of what those rest on */
} LitStoryEdge;

/* One execution, whether the model allows it or not. */
typedef struct {
    const char *title;    /* one short line */
    GArray *events;       /* LitStoryEvent: the initial values, then each thread's in program order */
    GArray *edges;        /* LitStoryEdge: those worth drawing. The key edges of a cycle come first, in its order */
    GPtrArray *sentences; /* char *: the steps, and then the conclusion */

    guint n_steps;       /* how many of the sentences are steps, worth numbering */
    guint cycle_length;  /* how many of the edges make the cycle; 0 if there is none */
    const char *rule;    /* the one that the execution breaks, such as "coherence"; NULL if it is allowed */
    const char *reading; /* "strict" or "lenient" if the scene holds under that one alone; otherwise NULL */
    const char *state;   /* in which the execution ends; NULL if it does not */
    gboolean hangs;
    LitThreads threads; /* those worth showing: all of a small test, and otherwise those that it speaks of */
    GPtrArray *missing; /* const char *: a word for each link that it lacks, such as "no-release" */
    GPtrArray *strings; /* owns its title and state, and the texts of its events */
} LitScene;

typedef struct {
    const char *word, *meaning;
} LitGlossaryEntry;

typedef struct {
    const LitAnalysis *analysis;
    LitAnswer answer;  /* for the outcome that is explained */
    char *outcome;     /* a state, or the words of the condition */
    char *headline;    /* the answer in one sentence */
    GPtrArray *scenes; /* LitScene. Empty if no execution gives the outcome's values at all */
    GPtrArray *notes;  /* char *: what holds beyond the scenes */
    GPtrArray *terms;  /* const LitGlossaryEntry: the technical words that all of these use */
} LitStory;

/* Explains a state as `check` writes them, or a part of one. NULL stands for the test's condition. Fails if the words
 * are no state of this test. */
LitStory *lit_story_new(const LitAnalysis *analysis, const char *outcome, GError **error);
void lit_story_free(LitStory *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitStory, lit_story_free)

/* focus.c */
LitThreads lit_story_threads(const LitStory *story); /* those worth showing */
char *lit_abridged(const char *text); /* a long state or condition without its middle; the caller owns it */
