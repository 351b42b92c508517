/* profiles.h: the settings from which the tuner starts its search for each test. */
#pragma once

#include "kernel/settings.h"

typedef struct {
    const LitSettings *settings;
    guint count;
} LitProfiles;

/* A test that has a span of time to fill gets more. The first has small chunks. */
LitProfiles lit_profiles(LitLayout layout, gboolean has_time);
