/* captions.h: what the boxes and arrows of a view say, and which boxes differ from those of the other view. The caller
 * owns each result that is not const. */
#pragma once

#include "report/picture/layout.h"

#define LIT_EVENT(scene, e) (&g_array_index((scene)->events, LitStoryEvent, e))

gboolean lit_is_barrier_exit(const LitStoryEvent *event);

const char *lit_event_title(const LitView *view, const LitStoryEvent *event);
char *lit_event_detail(const LitView *view, const LitStoryEvent *event);
char *lit_thread_title(const LitView *view, int thread);
const char *lit_edge_caption(const LitView *view, LitEdgeKind kind);

/* "Initially x=0; in local memory y=0", of those that are shown; or NULL. */
char *lit_initial_caption(const LitView *view, const gboolean *is_shown);

/* A flag for each event. What a load happens to read is no difference. */
gboolean *lit_differing_events(const LitView *view);
gboolean lit_thread_differs(const LitView *view, int thread);
