#include "report/terminal/list.h"

#include "report/terminal/check.h"
#include "report/terminal/terminal.h"
#include "syntax/hash.h"
#include "syntax/needs.h"
#include "syntax/uses.h"

#include <string.h>

json_t *lit_entry_records(const GPtrArray *entries, GHashTable *beyond_core)
{
    json_t *records = json_array();
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        const LitTest *test = entry->test;
        if (!test)
            continue;
        g_autofree char *hash = lit_test_hash(test);
        json_t *record =
            json_pack("{ss ss ss ss ss* ss si si so}", "type", "entry", "name", test->name, "hash", hash, "family",
                      entry->family, "file", entry->file, "description", test->description, "threads", test->n_threads,
                      "work_groups", test->n_work_groups, "needs", lit_features_json(lit_test_needs(test)));
        if (g_hash_table_contains(beyond_core, entry))
            json_object_set_new(record, "only_in_full", json_true());
        json_array_append_new(records, record);
    }
    return records;
}

void lit_entries_print(const GPtrArray *entries, GHashTable *beyond_core)
{
    const LitEntry *previous = NULL;
    const LitEntry *marked = NULL;
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        const LitTest *test = entry->test;
        if (!test)
            continue;
        if (!previous || g_strcmp0(previous->family, entry->family) != 0)
            lit_paint_line(LIT_BOLD, "%s%s", previous ? "\n" : "", entry->family);
        marked = g_hash_table_contains(beyond_core, entry) ? entry : marked;
        lit_print_prose(printf(*test->description ? "%c %-20s " : "%c %s", marked == entry ? '*' : ' ', test->name),
                        test->description);
        previous = entry;
    }
    if (!marked)
        return;
    putchar('\n');
    lit_print_paragraph(
        0,
        "* Only in the full suite. Every command takes such a test by its name. Given a family or a "
        "pattern, 'run' and 'check' take only the unmarked tests, if there are any. For a whole family, "
        "use 'litmus run --suite full --family %s'.",
        marked->family);
}

enum { WORD_WIDTH = 45, COLUMN_WIDTH = 5 };

static const struct {
    LitType type;
    const char *heading;
} columns[] = {{LIT_FLAG, "flag"},   {LIT_INT, "int"},      {LIT_UINT, "uint"}, {LIT_LONG, "long"},
               {LIT_ULONG, "ulng"},  {LIT_HALF, "half"},    {LIT_FLOAT, "flt"}, {LIT_DOUBLE, "dbl"},
               {LIT_INTPTR, "iptr"}, {LIT_UINTPTR, "uptr"}, {LIT_SIZE, "size"}, {LIT_PTRDIFF, "diff"}};

static LitCover cover_of_type(const LitCoverage *coverage, const LitUse *use, LitType type)
{
    g_autofree char *word = lit_typed_use(use->word, type);
    return lit_coverage_of(coverage, word);
}

static json_t *cover_json(LitCover cover)
{
    return json_pack("{si si si}", "tests", cover.tests, "forbidding", cover.forbidding, "on_x86", cover.on_x86);
}

static json_t *use_record(const LitCoverage *coverage, const LitUse *use)
{
    json_t *types = use->access ? json_object() : NULL;
    for (size_t c = 0; c < G_N_ELEMENTS(columns) && types; c++)
        if (lit_builtin_takes(use->access, columns[c].type))
            json_object_set_new(types, lit_types[columns[c].type].atomic_name,
                                cover_json(cover_of_type(coverage, use, columns[c].type)));
    json_t *record =
        json_pack("{ss ss ss so*}", "type", "coverage", "topic", use->topic, "feature", use->word, "types", types);
    g_autoptr(json_t) counts = cover_json(lit_coverage_of(coverage, use->word));
    json_object_update(record, counts);
    return record;
}

static void print_cell(LitCover cover)
{
    lit_paint(cover.tests ? LIT_PLAIN : LIT_DIM, "%*u%c", COLUMN_WIDTH - 1, cover.tests, cover.on_x86 ? '*' : ' ');
}

static void print_heading(const LitUse *use)
{
    lit_paint(LIT_BOLD, "\n%-*s  all ", WORD_WIDTH, use->topic);
    for (size_t c = 0; c < G_N_ELEMENTS(columns) && use->access; c++)
        lit_paint(LIT_BOLD, "%*s ", COLUMN_WIDTH - 1, columns[c].heading);
    putchar('\n');
}

static void print_row(const LitCoverage *coverage, const LitUse *use)
{
    printf("%-*s ", WORD_WIDTH, use->word);
    print_cell(lit_coverage_of(coverage, use->word));
    for (size_t c = 0; c < G_N_ELEMENTS(columns) && use->access; c++) {
        if (lit_builtin_takes(use->access, columns[c].type))
            print_cell(cover_of_type(coverage, use, columns[c].type));
        else
            printf("%*s", COLUMN_WIDTH, "");
    }
    putchar('\n');
}

json_t *lit_coverage_records(const LitCoverage *coverage)
{
    json_t *records = json_array();
    g_autoptr(GArray) uses = lit_all_uses();
    for (guint u = 0; u < uses->len; u++)
        json_array_append_new(records, use_record(coverage, &g_array_index(uses, LitUse, u)));
    return records;
}

void lit_coverage_print(const LitCoverage *coverage)
{
    LitCover total = coverage->total;
    printf("%u test%s: %u race-free and forbidding something, %u able to fail on an x86 CPU.\n"
           "A number counts the tests that use a feature; a * says that one of them can fail on x86.\n"
           "A blank is a type that the built-in does not take. --feature selects by the words on the left.\n",
           total.tests, lit_plural(total.tests), total.forbidding, total.on_x86);
    g_autoptr(GArray) uses = lit_all_uses();
    for (const LitUse *first = (const LitUse *)uses->data, *use = first; use < first + uses->len; use++) {
        if (use == first || strcmp(use->topic, use[-1].topic) != 0)
            print_heading(use);
        print_row(coverage, use);
    }
}
