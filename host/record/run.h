/* run.h: the header of a run, and the records that belong to a run as a whole. docs/records.md explains each field. */
#pragma once

#include "device/info.h"
#include "model/analysis.h"
#include "record/fields.h"

enum { LIT_RECORD_FORMAT = 1, LIT_MAX_SHARDS = 10000 };

/* The `kind` of the record that stands in a device's place when a compiler is audited. Its platform and driver are the
 * compiler's name and version, and its name is the target. */
#define LIT_COMPILER_KIND "compiler"

/* No text is NULL, but the last six. */
typedef struct {
    LitRecord record;
    int index, compute_units, spirv;
    gboolean has_atomics, is_simulated;
    GPtrArray *features, *lacks, *without_compiler, *without_device;
    char *name, *platform, *driver, *version, *profile;
    char *opencl, *kind, *obstacle;
    char *via, *host, *architecture; /* of a device on another machine */
} LitDeviceRecord;

/* One of the runs that went into a merged one. */
typedef struct {
    LitRecord record;
    char *id, *shard, *selection;
    gboolean is_finished;
} LitRunPart;

/* What a run of `--replay` repeats. */
typedef struct {
    LitRecord record;
    char *run_id;
    guint64 instances_needed;
} LitReplayRecord;

typedef struct {
    LitRecord record;
    int format;
    LitDeviceRecord *device;
    char *model, *started, *compile, *build_options; /* never NULL, unlike the other texts */
    char *id, *version, *cl_version, *layout, *shard, *fixed_settings, *selection, *il_tools;
    guint64 seed, iterations;
    double time_per_test, budget, confidence;
    int compute_units;
    gboolean has_seed, tries_unclaimed;
    gboolean is_audit;
    char *compiler; /* the command that is audited; NULL for a run, and for an audit of a driver's binary */
    GPtrArray *labels, *hashes;
    GPtrArray *parts; /* LitRunPart; empty unless the run is merged */
    LitReplayRecord *replay;
} LitRun;

/* The tests that were compiled together, and what shaped their kernel and is not in the device's record. */
typedef struct {
    LitRecord record;
    char *hash;
    int language, compute_units, host_cores, max_group_size;
    guint64 local_bytes, buffer_bytes;
    GPtrArray *sources;
    gboolean omits_controls;
} LitProgramRecord;

/* Trouble that no one test can be blamed for. */
typedef struct {
    LitRecord record;
    char *kind, *reason, *what;
    char *test; /* the hash of the one that a lost link cut off, or NULL */
} LitIncident;

#define LIT_LINK_LOST "link-lost"

/* That is no trouble in itself. What it costs is among the tests that are not run. */
gboolean lit_incident_is_of_link(const LitIncident *incident);

extern const LitSchema lit_run_schema, lit_run_part_schema, lit_replay_schema, lit_program_schema, lit_incident_schema;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitRun, lit_record_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitIncident, lit_record_unref)

LitDeviceRecord *lit_device_record(const LitDeviceInfo *device);
LitDeviceRecord *lit_compiler_record(const LitDeviceInfo *stand_in);
json_t *lit_device_json(const LitDeviceInfo *device); /* as a record of its own */
const char *lit_device_kind(const LitDeviceInfo *device);
LitFeatures lit_device_lacks(const LitDeviceInfo *device);
void lit_add_feature_keys(GPtrArray *keys, LitFeatures features);

/* Fails, naming the field, if the record is malformed or of a later format. */
LitRun *lit_run_read(json_t *json, GError **error);

gboolean lit_run_is_on_cpu(const LitRun *run);

/* What every output of a simulated device says, as a clause. */
#define LIT_SIMULATED_CLAUSE "the device is simulated, so this is no result about hardware"

/* The same of an audit. */
#define LIT_AUDIT_CLAUSE "the back end is not checked, so 'kept' is no pass of a device"

/* A name that says so if the device is simulated. The caller frees it. */
char *lit_device_title(const char *name, gboolean is_simulated);

/* Whether a saved name, platform or version is the same as a later one. Early releases kept only its start. */
gboolean lit_is_same_name(const char *saved, const char *later);

/* That start. The caller frees it. */
char *lit_name_as_cut(const char *name);

/* What else than the driver may have caused a failure or an error of this run, or NULL. */
const char *lit_run_caveat(const LitRun *run);

/* FALSE if this release does not know the run's model or OpenCL version. */
gboolean lit_run_rules(const LitRun *run, LitRules *rules);

/* The `resume` record: those fields of a run that may change when it goes on. */
json_t *lit_resume_json(const LitRun *run);

/* Whether the label says where or when a run took place, which differs between the shards of one night. */
gboolean lit_label_is_passing(const char *key);

typedef struct {
    guint index, count; /* the index is from 1 */
} LitShard;

/* Reads "I/N". Anything else, and NULL, gives the only shard of one. */
gboolean lit_shard_parse(const char *text, LitShard *shard);

/* A test's hash alone decides, so adding tests moves none. */
gboolean lit_shard_holds(LitShard shard, const char *hash);
