/* size.h: how large a launch is, and how long its waits and its noise may last. Only launch.c needs it. */
#pragma once

#include "kernel/launch.h"

enum { LIT_MIN_CHUNKS = 32 }; /* twice the rendezvous that count as evidence */

typedef struct {
    const LitCompiledTest *compiled;
    const LitTarget *target;
    const LitSettings *settings;
    LitSizing sizing;
    guint words_per_instance; /* of the cells */
} LitSizeRequest;

/* The launch must have its assignments and columns. The size that `sizing.instances` gives would give itself again,
 * so a record need hold no more than that. */
void lit_choose_size(LitLaunch *launch, const LitSizeRequest *request);

/* The bytes for what grows with the instances. The other half of a buffer is left for padding. */
guint64 lit_buffer_room(const LitTarget *target);
