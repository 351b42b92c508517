/* teller.h: builds one scene of a story from one execution. For the files of this room. Events have the numbers that
 * the execution gives them. Every string that a function here returns lasts as long as the teller. */
#pragma once

#include "explain/cause/breach.h"
#include "explain/cause/flaw.h"
#include "explain/question.h"
#include "explain/story.h"

typedef struct {
    LitSpecimen *specimen;
    const LitGraph *g;
    const LitRulebook *book;
    LitScene *scene;
    GPtrArray *strings;
} Teller;

/* teller.c. A new teller adds its scene to the story. Freeing it draws each read's source, if nothing else has. */
Teller *teller_new(LitStory *story, LitSpecimen *specimen, const LitRulebook *book);
void teller_free(Teller *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Teller, teller_free)
void lit_scene_free(LitScene *scene);

const char *phrase(Teller *t, const char *format, ...) G_GNUC_PRINTF(2, 3);
void say(Teller *t, const char *format, ...) G_GNUC_PRINTF(2, 3); /* gives the sentence its capital */
void add_note(LitStory *story, const char *format, ...) G_GNUC_PRINTF(2, 3);
void draw(Teller *t, LitEdgeKind kind, int from, int to, gboolean is_key);

const LitStoryEvent *event_of(const Teller *t, int event);
gboolean is_barrier(const Teller *t, int event);
const char *name_of(Teller *t, int event);      /* "P0's store of 1 to x (line 5)" */
const char *full_name_of(Teller *t, int event); /* "P0's release store of 1 to x (line 5)" */
const char *deed_of(Teller *t, int event);      /* "stores 1 to x (line 5)" */

/* steps.c. Each draws key edges and says what they mean. */
void tell_steps(Teller *t, const GArray *steps);
void tell_cycle(Teller *t, const GArray *steps);
void tell_interleaving(Teller *t);

/* flaws.c */
void tell_flaws(Teller *t, const LitDiagnosis *diagnosis);
void tell_idle_fences(Teller *t);
const char *scope_trouble(Teller *t, int a, int b); /* why the scopes of two events are not inclusive */

/* forbidden.c */
void tell_breach(Teller *t, const LitBreach *breach);
void tell_forbidden(LitStory *story, LitQuestion *question);

/* allowed.c */
void tell_allowed(LitStory *story, const LitState *state);
void tell_endless(LitStory *story);

/* racy.c */
void tell_race(LitStory *story);

/* terms.c */
GPtrArray *terms_of(const LitStory *story);
const char *point_in_dispute(LitDisputedPoint point);
