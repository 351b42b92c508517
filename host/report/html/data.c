#include "report/html/sections.h"

#include "report/digest.h"
#include "report/groups.h"
#include "report/html/text.h"
#include "review/plain.h"

typedef struct {
    const LitReview *review;
    LitPool *pool;
    GHashTable *stories;  /* of each finding, until its result takes them */
    GHashTable *features; /* the name of each failure's group */
    json_t *columns;      /* of the results: each field's name, and an array with its value for each result */
} Data;

static json_t *count(guint64 number)
{
    return json_integer((json_int_t)number);
}

/* State, class and count for each outcome, in one flat array. */
static json_t *histogram(LitPool *pool, const LitResult *test)
{
    if (!test)
        return count(0);
    json_t *cells = json_array();
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitOutcome *outcome = test->outcomes->pdata[o];
        json_array_append_new(cells, lit_pool_string(pool, outcome->state));
        json_array_append_new(cells, lit_pool_string(pool, outcome->class));
        json_array_append_new(cells, count(outcome->count));
    }
    return cells;
}

/* Takes the words. */
static json_t *sentence(LitPool *pool, char *words)
{
    json_t *number = lit_pool_string(pool, words);
    g_free(words);
    return number;
}

static json_t *command(LitPool *pool, char *words)
{
    json_t *number = lit_pool_text(pool, words, " ");
    g_free(words);
    return number;
}

/* Takes the array, but not its strings. An empty one is 0. */
static json_t *strings(LitPool *pool, GPtrArray *list)
{
    json_t *numbers = list->len ? json_array() : count(0);
    for (guint s = 0; s < list->len; s++)
        json_array_append_new(numbers, lit_pool_string(pool, list->pdata[s]));
    g_ptr_array_unref(list);
    return numbers;
}

static GPtrArray *breakdowns_of(const LitResult *test)
{
    GPtrArray *ways = g_ptr_array_new();
    if (lit_html_broke_driver(test, "crashed"))
        g_ptr_array_add(ways, "crashed");
    if (lit_html_broke_driver(test, "hung"))
        g_ptr_array_add(ways, "hung");
    return ways;
}

static char *error_lines(const LitRow *row)
{
    GString *lines = g_string_new(NULL);
    for (guint e = 0; e < row->test->errors->len; e++)
        g_string_append_printf(lines, "%s%s", e ? "\n" : "", (const char *)row->test->errors->pdata[e]);
    return g_string_free(lines, FALSE);
}

static const char *any_log(const LitRow *row)
{
    const char *log = row->best->log;
    for (guint p = 0; !log && p < row->parts->len; p++)
        log = ((const LitResult *)row->parts->pdata[p])->log;
    return log;
}

/* For each access that a compiler changed, its line in the source and in the lifted test. */
static json_t *changed_lines(const LitResult *test)
{
    json_t *lines = test->cause ? json_array() : count(0);
    for (guint a = 0; test->cause && a < test->alterations->len; a++) {
        const LitAlterationRecord *alteration = test->alterations->pdata[a];
        json_array_append_new(lines, json_pack("[ii]", alteration->line, alteration->lifted_line));
    }
    return lines;
}

static void add_result(const Data *data, guint config, const LitFinding *finding)
{
    LitPool *pool = data->pool;
    const LitResult *test = finding->test;
    g_autofree char *rarest_fault = lit_rarest_fault_text(test);
    json_t *stories = g_hash_table_lookup(data->stories, finding);
    gboolean is_nameless = lit_html_is_absent(finding) && g_str_has_prefix(test->hash, test->name);
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"config", count(config)},
        {"name", lit_pool_string(pool, test->name)},
        {"hash", lit_pool_string(pool, test->hash)},
        {"family", lit_pool_string(pool, test->family)},
        {"description", lit_pool_string(pool, test->description)},
        {"verdict", lit_pool_string(pool, lit_html_verdict(finding))},
        {"evidence", lit_pool_string(pool, lit_evidence_names[test->evidence])},
        {"standing", lit_pool_string(pool, lit_html_standing(data->review, finding))},
        {"gist", sentence(pool, lit_test_gist(test))},
        {"feature", lit_pool_string(pool, g_hash_table_lookup(data->features, finding))},
        {"reasons", strings(pool, lit_html_reasons(test))},
        {"breakdowns", strings(pool, breakdowns_of(test))},
        {"errors", sentence(pool, error_lines(finding->row))},
        {"link", lit_pool_string(pool, finding->standing.link)},
        {"control", lit_pool_string(pool, lit_weakening_of(test))},
        {"oldVerdict", lit_pool_string(pool, finding->old ? lit_verdict_name(finding->old) : NULL)},
        {"source", lit_pool_text(pool, test->source, "\n")},
        {"lifted", lit_pool_text(pool, test->lifted, "\n")},
        {"changedLines", changed_lines(test)},
        {"log", lit_pool_text(pool, any_log(finding->row), "\n")},
        {"rerun", command(pool, is_nameless ? NULL : lit_rerun_command(finding))},
        {"repro", command(pool, lit_repro_command(finding))},
        {"outcomes", histogram(pool, test)},
        {"oldOutcomes", histogram(pool, finding->old)},
        {"stories", stories ? stories : count(0)},
        {"changes", count(finding->changes)},
        {"runs", count(finding->row->parts->len)},
        {"instances", count(test->instances)},
        {"launches", count(test->launches)},
        {"gaveUp", count(test->gave_up)},
        {"rendezvous", count(test->rendezvous)},
        {"sightings", count(test->sightings)},
        {"rarestFault", lit_pool_string(pool, rarest_fault)},
        {"controlLaunches", count(test->control ? test->control->launches : 0)},
        {"isMultiplexed", count(test->is_multiplexed)},
        {"forbids", count(test->forbids)},
        {"isFinished", count(test->is_finished)},
    };
    for (size_t f = 0; f < G_N_ELEMENTS(fields); f++) {
        if (!json_object_get(data->columns, fields[f].key))
            json_object_set_new(data->columns, fields[f].key, json_array());
        json_array_append_new(json_object_get(data->columns, fields[f].key), fields[f].value);
    }
}

static json_t *changes_data(const Data *data)
{
    LitPool *pool = data->pool;
    json_t *changes = json_array();
    for (guint c = 0; c < data->review->changes->len; c++) {
        const LitChange *change = &g_array_index(data->review->changes, LitChange, c);
        const LitResult *test = change->new ? change->new : change->old;
        gboolean is_drawn = lit_change_kinds[change->kind].has_histograms;
        json_array_append_new(
            changes, json_pack("[i o o o o o o]", change->kind, lit_pool_string(pool, change->config->title),
                               lit_pool_string(pool, test->name), lit_pool_string(pool, test->hash),
                               lit_pool_string(pool, change->detail), histogram(pool, is_drawn ? change->old : NULL),
                               histogram(pool, is_drawn ? change->new : NULL)));
    }
    return changes;
}

static json_t *kinds_data(void)
{
    json_t *kinds = json_array();
    for (LitChangeKind k = 0; k < LIT_CHANGE_KINDS; k++) {
        const LitChangeInfo *kind = &lit_change_kinds[k];
        json_array_append_new(kinds,
                              json_pack("{ss ss ss}", "key", kind->key, "word", kind->word, "heading", kind->heading));
    }
    return kinds;
}

static json_t *worths_data(void)
{
    json_t *worths = json_object();
    for (LitEvidence evidence = LIT_BY_CONTROL; evidence < LIT_EVIDENCES; evidence++)
        json_object_set_new(worths, lit_evidence_names[evidence], json_string(lit_worths[lit_worth_of(evidence)].name));
    return worths;
}

/* A search finds a device by its `words` too. Only its version may have the driver's usual name, such as "PoCL". */
static json_t *config_data(LitPool *pool, const LitConfiguration *config)
{
    const LitDeviceRecord *device = config->device;
    return json_pack("{so sb s[ooo]}", "title", lit_pool_string(pool, config->title), "isAudit", config->run->is_audit,
                     "words", lit_pool_string(pool, device->platform), lit_pool_string(pool, device->version),
                     sentence(pool, lit_configuration_build(config)));
}

static GHashTable *features_of(const GArray *groups)
{
    GHashTable *features = g_hash_table_new(NULL, NULL);
    for (guint g = 0; g < groups->len; g++) {
        const LitFailureGroup *group = &g_array_index(groups, LitFailureGroup, g);
        for (guint f = 0; f < group->findings->len; f++)
            g_hash_table_insert(features, group->findings->pdata[f], (char *)lit_failure_group_name(group));
    }
    return features;
}

static int append_json(const char *bytes, size_t length, void *text)
{
    for (size_t b = 0; b < length; b++)
        if (bytes[b] == '<')
            g_string_append(text, "\\u003c");
        else
            g_string_append_c((GString *)text, bytes[b]);
    return 0;
}

char *lit_html_data(const LitReview *review, const GArray *roster, const GArray *groups)
{
    g_autoptr(LitPool) pool = lit_pool_new();
    g_autoptr(GHashTable) of_finding = g_hash_table_new(NULL, NULL);
    json_t *stories = lit_html_stories(groups, pool, of_finding);
    g_autoptr(GHashTable) features = features_of(groups);
    Data data = {.review = review, .pool = pool, .stories = of_finding, .features = features, .columns = json_object()};
    json_t *configs = json_array();
    for (guint d = 0; d < roster->len; d++) {
        const LitPageDevice *device = &g_array_index(roster, LitPageDevice, d);
        json_array_append_new(configs, config_data(pool, device->config));
        for (guint f = 0; f < device->findings->len; f++)
            add_result(&data, d, device->findings->pdata[f]);
    }
    g_autoptr(json_t) all = json_pack("{so so so so so so sO sO}", "configs", configs, "columns", data.columns, "kinds",
                                      kinds_data(), "worths", worths_data(), "changes", changes_data(&data), "stories",
                                      stories, "strings", pool->strings, "texts", pool->texts);
    GString *text = g_string_new(NULL);
    json_dump_callback(all, append_json, text, JSON_COMPACT);
    return g_string_free(text, FALSE);
}
