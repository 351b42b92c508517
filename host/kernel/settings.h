/* settings.h: what is tuned in a launch. None of it changes which outcomes a test allows. */
#pragma once

#include "kernel/layout.h"

typedef struct {
    int chunk;        /* instances of a lane from one rendezvous to the next */
    int step;         /* those played in a row, before a contended store, a trade or the next multiplexed test group */
    int stride;       /* cells from one instance to the next */
    int shares_lines; /* the locations of one instance lie side by side, where they fit a cache line */
    int preloads;     /* each work-group reads a chunk's lines before the rendezvous */
    int contends;     /* each step starts with a store to a line that the other work-groups want too */
    int trades;       /* after each step a work-group takes the next one's assignment, so that all keep the same pace */
    int lag;          /* after a rendezvous, the last to arrive idles for half to all of this many rounds */
    int skew;         /* then each thread idles for up to this many rounds */
    int stress;       /* rounds of noise from spare work-groups, for each chunk */
    int pre_stress;   /* rounds of noise from the test's own work-items, before each chunk */
    int stress_lines; /* that the noise goes to */
    int stress_pattern; /* a round has two accesses; each bit makes one a load instead of a store */
    int occupancy;      /* work-groups that test, for each hundred compute units */
    int spreads;        /* the work-groups of an instance are far apart in the launch, rather than neighbours */
    int shuffles;       /* all work-groups are permuted */
} LitSettings;

typedef struct {
    const char *name;
    size_t offset;
    const int *values; /* rising */
    int n_values;
    struct {
        int least, most;
    } tuned[LIT_LAYOUTS]; /* the values worth trying */
} LitSettingInfo;

enum { LIT_SETTINGS = sizeof(LitSettings) / sizeof(int) };
extern const LitSettingInfo lit_setting_infos[LIT_SETTINGS];

int lit_setting_get(const LitSettingInfo *setting, const LitSettings *settings);
void lit_setting_set(const LitSettingInfo *setting, LitSettings *settings, int value);
int lit_setting_rank(const LitSettingInfo *setting, int value); /* among its values */
gboolean lit_setting_is_flag(const LitSettingInfo *setting);

/* Settings that the user chose. */
typedef struct {
    LitSettings values;
    guint32 mask; /* a bit for each that is fixed */
} LitFixedSettings;

gboolean lit_settings_are_all_fixed(const LitFixedSettings *fixed);

#define LIT_SETTINGS_ERROR (lit_settings_error_quark())
GQuark lit_settings_error_quark(void);

typedef enum { LIT_SETTINGS_ERROR_NAME, LIT_SETTINGS_ERROR_VALUE } LitSettingsError;

/* Reads "chunk=64,preloads=false". The message of a failure lists what would be right. */
gboolean lit_settings_parse(const char *text, LitFixedSettings *fixed, GError **error);
