/* scene.h: builds one scene of a story from one execution. For the files of this room. Events have the numbers that
 * the execution gives them. Every string that a function here returns lasts as long as the scene. */
#pragma once

#include "explain/cause/missing_link.h"
#include "explain/cause/violation.h"
#include "explain/question.h"
#include "explain/story.h"

enum { LIT_MOST_ALIKE = 4 }; /* threads of which a scene says the same one by one */

typedef struct {
    LitSnapshot *snapshot;
    const LitGraph *g;
    const LitReading *reading;
    LitScene *scene;
    LitSet named; /* the events that a sentence or an edge has mentioned */
} LitSceneBuilder;

/* A new builder adds its scene to the story. Freeing it draws each read's source, if nothing else has. */
LitSceneBuilder *lit_scene_builder_new(LitStory *story, LitSnapshot *snapshot, const LitReading *reading);
void lit_scene_builder_free(LitSceneBuilder *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSceneBuilder, lit_scene_builder_free)
void lit_scene_free(LitScene *scene);

const char *lit_phrase(LitSceneBuilder *s, const char *format, ...) G_GNUC_PRINTF(2, 3);
void lit_say(LitSceneBuilder *s, const char *format, ...) G_GNUC_PRINTF(2, 3); /* gives the sentence its capital */
void lit_story_note(LitStory *story, const char *format, ...) G_GNUC_PRINTF(2, 3);
void lit_draw(LitSceneBuilder *s, LitEdgeKind kind, int from, int to, gboolean is_key);

const LitStoryEvent *lit_event_of(const LitSceneBuilder *s, int event);
gboolean lit_is_barrier(const LitSceneBuilder *s, int event);
const char *lit_who(LitSceneBuilder *s, int thread);         /* "P0" */
const char *lit_name_of(LitSceneBuilder *s, int event);      /* "P0's store of 1 to x (line 5)" */
const char *lit_full_name_of(LitSceneBuilder *s, int event); /* "P0's release store of 1 to x (line 5)" */
const char *lit_action_of(LitSceneBuilder *s, int event);    /* "stores 1 to x (line 5)" */

/* grounds.c: adds the events and edges that those drawn so far rest on, as key edges. */
void lit_draw_grounds(LitSceneBuilder *s);

/* focus.c */
void lit_scene_focus(LitSceneBuilder *s); /* settles what a finished scene leaves out */
const char *lit_state_in_short(LitSceneBuilder *s, const LitAnalysis *analysis); /* of many values, the unusual ones */

/* steps.c. Each draws key edges and says what they mean. */
void lit_explain_steps(LitSceneBuilder *s, const GArray *steps);
void lit_explain_cycle(LitSceneBuilder *s, const GArray *steps);
void lit_explain_interleaving(LitSceneBuilder *s);
const char *lit_actions_of(LitSceneBuilder *s, const int *events, int count); /* "stores ..., then loads ..." */

/* missing_links.c */
void lit_explain_missing_links(LitSceneBuilder *s, const LitDiagnosis *diagnosis);
void lit_explain_idle_fences(LitSceneBuilder *s);
const char *lit_scope_mismatch(LitSceneBuilder *s, int a, int b); /* why the scopes of two events are not inclusive */

/* broken_rule.c */
void lit_explain_violation(LitSceneBuilder *s, const LitViolation *violation);

/* forbidden.c */
void lit_explain_forbidden(LitStory *story, LitQuestion *question);

/* allowed.c */
void lit_explain_weakness(LitSceneBuilder *s); /* of an execution that is no interleaving */
void lit_explain_allowed(LitStory *story, const LitState *state);
void lit_explain_endless(LitStory *story);

/* ordered.c. The test must have an author. */
void lit_explain_ordered(LitStory *story, const LitState *state);

/* hang.c */
void lit_explain_hang(LitStory *story);

/* racy.c */
void lit_explain_race(LitStory *story, const LitProp *goal); /* `goal` may be NULL */
