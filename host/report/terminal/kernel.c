#include "report/terminal/kernel.h"

#include "explain/caveats.h"
#include "explain/defects.h"

#include <string.h>

enum { FIELD_INDENT = 12, LONGEST_CODE = 160 };

static char *position_of(const LitPlace *place)
{
    return g_strdup_printf("%s:%d:", place->path, place->line);
}

static void print_place(const LitPlace *place, int indent, int width)
{
    g_autofree char *position = position_of(place);
    g_autofree char *code = lit_shortened(place->code + strspn(place->code, " \t"), LONGEST_CODE);
    printf("%*s", indent, "");
    lit_paint(LIT_DIM, "%-*s", width, position);
    printf(" %s\n", code);
}

static int by_position(gconstpointer a, gconstpointer b)
{
    const LitPlace *first = *(const LitPlace *const *)a;
    const LitPlace *second = *(const LitPlace *const *)b;
    int by_path = strcmp(first->path, second->path);
    return by_path ? by_path : first->line - second->line;
}

static void print_defect(const LitDefect *defect)
{
    lit_print_field(lit_defect_names[defect->kind], g_strdup(defect->text));
    const LitDefectSite *sites = defect->sites;
    for (int s = 0; s < 2 && sites[s].place; s++) {
        if (s == 0 || by_position(&sites[0].place, &sites[1].place))
            print_place(sites[s].place, FIELD_INDENT, 0);
        if (sites[s].place->caller && (s == 0 || sites[0].place->caller != sites[1].place->caller)) {
            lit_paint(LIT_DIM, "%*scalled from ", FIELD_INDENT + 2, "");
            print_place(sites[s].place->caller, 0, 0);
        }
    }
}

static void print_sentences(const char *label, GStrv sentences)
{
    for (char **sentence = sentences; *sentence; sentence++)
        lit_print_field(label, *sentence);
    g_free(sentences);
}

LitColour lit_kernel_colour(const LitAnalysis *analysis)
{
    LitDefectKind worst = lit_worst_defect(analysis);
    return worst == LIT_DEFECT_NONE ? LIT_GREEN : worst == LIT_DEFECT_UNKNOWN ? LIT_YELLOW : LIT_RED;
}

void lit_kernel_faults_print(const LitAnalysis *analysis)
{
    g_autoptr(GArray) defects = lit_defects(analysis);
    for (guint d = 0; d < defects->len; d++)
        print_defect(&g_array_index(defects, LitDefect, d));
    lit_print_field("launch", lit_launch_caveat(analysis->test));
}

void lit_kernel_check_print(const LitAnalysis *analysis)
{
    const LitTest *test = analysis->test;
    lit_paint(LIT_BOLD, "%s: ", test->name);
    lit_paint_line(lit_kernel_colour(analysis), "it %s", lit_defects_headline(analysis));
    lit_kernel_faults_print(analysis);
    print_sentences("versions", lit_explain_versions(analysis));
    print_sentences("waits", lit_explain_waits(analysis));
    lit_print_field("model", lit_rules_text(analysis->rules));
    lit_print_field("file",
                    g_strdup_printf("%s, as OpenCL C %s", test->source->author->path, test->source->author->standard));
}

static json_t *ids_record(const LitAuthor *author, const guint ids[3])
{
    json_t *array = json_array();
    for (guint d = 0; d < author->dimensions; d++)
        json_array_append_new(array, json_integer(ids[d]));
    return array;
}

void lit_work_item_extend_record(json_t *record, const LitAuthor *author, int thread)
{
    guint local[3];
    guint group[3];
    lit_work_item_ids(author, thread, local, group);
    json_object_set_new(record, "local_id", ids_record(author, local));
    json_object_set_new(record, "group_id", ids_record(author, group));
}

static json_t *defect_record(const LitAuthor *author, const LitDefect *defect)
{
    json_t *places = json_array();
    for (const LitDefectSite *site = defect->sites; site < defect->sites + 2 && site->place; site++) {
        const LitPlace *place = site->place;
        json_t *record =
            json_pack("{ss si si ss so*}", "file", place->path, "line", place->line, "column", place->column, "code",
                      place->code, "called_from", place->caller ? json_integer(place->caller->line) : NULL);
        if (site->thread >= 0)
            lit_work_item_extend_record(record, author, site->thread);
        json_array_append_new(places, record);
    }
    return json_pack("{ss ss so}", "kind", lit_defect_names[defect->kind], "text", defect->text, "places", places);
}

void lit_kernel_extend_record(json_t *record, const LitAnalysis *analysis)
{
    const LitAuthor *author = analysis->test->source->author;
    json_t *faults = json_array();
    g_autoptr(GArray) defects = lit_defects(analysis);
    for (guint d = 0; d < defects->len; d++)
        json_array_append_new(faults, defect_record(author, &g_array_index(defects, LitDefect, d)));
    if (lit_analysis_is_racy(analysis)) /* the search ends there, but the answer is whole */
        json_object_update_existing_new(record, json_pack("{sb}", "incomplete", FALSE));
    json_t *arguments = json_array();
    for (char **argument = author->arguments; *argument; argument++)
        json_array_append_new(arguments, json_string(*argument));
    json_object_update_new(
        record, json_pack("{s{so so so ss} ss so}", "launch", "groups", ids_record(author, author->groups), "local",
                          ids_record(author, author->local), "arguments", arguments, "cl_std", author->standard,
                          "fault", lit_defect_names[lit_worst_defect(analysis)], "faults", faults));
}

static void add_place(GPtrArray *places, const LitPlace *place)
{
    for (; place; place = place->caller)
        if (!g_ptr_array_find(places, place, NULL))
            g_ptr_array_add(places, (gpointer)place);
}

static GPtrArray *places_in(const LitStory *story)
{
    GPtrArray *places = g_ptr_array_new();
    for (guint s = 0; s < story->scenes->len; s++) {
        const GArray *events = ((const LitScene *)story->scenes->pdata[s])->events;
        for (guint e = 0; e < events->len; e++)
            if (!g_array_index(events, LitStoryEvent, e).is_left_out)
                add_place(places, g_array_index(events, LitStoryEvent, e).place);
    }
    g_autoptr(GArray) defects = lit_defects(story->analysis);
    for (guint d = 0; d < 2 * defects->len; d++)
        add_place(places, g_array_index(defects, LitDefect, d / 2).sites[d % 2].place);
    const GPtrArray *assertions = story->analysis->test->source->author->assertions;
    for (guint a = 0; a < assertions->len && !defects->len; a++)
        add_place(places, assertions->pdata[a]);
    g_ptr_array_sort(places, by_position);
    return places;
}

void lit_kernel_lines_print(const LitStory *story)
{
    lit_print_paragraph(0, "Launched as %s.", story->analysis->test->source->author->launch);
    g_autoptr(GPtrArray) places = places_in(story);
    int width = 0;
    for (guint p = 0; p < places->len; p++) {
        g_autofree char *position = position_of(places->pdata[p]);
        width = MAX(width, (int)strlen(position));
    }
    if (places->len)
        putchar('\n');
    for (guint p = 0; p < places->len; p++)
        if (p == 0 || by_position(&places->pdata[p - 1], &places->pdata[p]))
            print_place(places->pdata[p], 2, width);
}
