#include "report/terminal/audit/breakage.h"

#include "report/terminal/story.h"
#include "report/terminal/terminal.h"

enum { MOST_ROWS = 40, MOST_ALTERATIONS = 6, LEAST_WIDTH = 76 };

static int line_of(const LitTest *test, const LitNode *node)
{
    return node ? lit_source_line(test->source, node->pos) : 0;
}

static void print_thread(const LitJudgement *judgement, int t)
{
    const LitTest *lifted = judgement->lifted->test;
    g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) after = g_hash_table_new(NULL, NULL);
    for (guint a = 0; judgement->alterations && a < judgement->alterations->len; a++) {
        const LitAlteration *alteration = &g_array_index(judgement->alterations, LitAlteration, a);
        if (alteration->matters && alteration->before)
            g_hash_table_add(before, GINT_TO_POINTER(line_of(judgement->test, alteration->before)));
        if (alteration->matters && alteration->after)
            g_hash_table_add(after, GINT_TO_POINTER(line_of(lifted, alteration->after)));
    }
    g_autofree char *place = lit_thread_place(judgement->test, t, ", ");
    g_autofree char *written = g_strdup_printf("P%d, %s", t, place);
    g_autofree char *compiled = g_strdup_printf("P%d as %s", t, lifted->threads[t]->on_host ? "it stays" : "compiled");
    const LitCodeColumn columns[] = {{judgement->test, t, written, before, MOST_ROWS, LEAST_WIDTH},
                                     {lifted, t, compiled, after, MOST_ROWS, 0}};
    int abreast = lit_column_room(2) ? 2 : 1;
    for (int c = 0; c < 2; c += abreast) {
        putchar('\n');
        lit_columns_print(columns + c, abreast, lit_column_room(abreast));
    }
}

static void print_threads(const LitJudgement *judgement, LitThreads shown)
{
    lit_memory_print(judgement->test);
    LitThreads left_out = 0;
    for (int t = 0; t < judgement->test->n_threads; t++) {
        if (shown & LIT_THREAD(t))
            print_thread(judgement, t);
        else
            left_out |= LIT_THREAD(t);
    }
    putchar('\n');
    g_autofree char *others = lit_threads_text(judgement->test, left_out);
    if (left_out)
        lit_print_paragraph(0, "Not shown: %s.", others);
}

void lit_compiled_code_print(const LitJudgement *judgement)
{
    print_threads(judgement, LIT_ALL_THREADS);
}

static void print_alterations(const LitJudgement *judgement)
{
    guint count = 0;
    for (guint a = 0; a < judgement->alterations->len; a++) {
        const LitAlteration *alteration = &g_array_index(judgement->alterations, LitAlteration, a);
        if (!alteration->matters || ++count > MOST_ALTERATIONS)
            continue;
        g_autofree char *text =
            g_strdup_printf("P%d, line %d%s: %s.", alteration->thread,
                            alteration->before ? line_of(judgement->test, alteration->before)
                                               : line_of(judgement->lifted->test, alteration->after),
                            alteration->before ? "" : " as compiled", alteration->text);
        lit_paint(LIT_RED, "> ");
        lit_print_prose(2, text);
    }
    if (count > MOST_ALTERATIONS)
        lit_print_paragraph(2, "And %u more.", count - MOST_ALTERATIONS);
    if (judgement->is_confirmed)
        lit_print_paragraph(2, "The test breaks with that change alone.");
    else if (count)
        lit_print_paragraph(2, "That is the likeliest cause; it was not tried alone.");
    else
        lit_print_paragraph(0, "No access was found to have changed, so compare the values and the branches.");
}

static LitThreads first_altered_thread(const LitJudgement *judgement)
{
    for (guint a = 0; a < judgement->alterations->len; a++)
        if (g_array_index(judgement->alterations, LitAlteration, a).matters)
            return LIT_THREAD(g_array_index(judgement->alterations, LitAlteration, a).thread);
    return 0;
}

void lit_breakage_print(const LitJudgement *judgement)
{
    g_autoptr(LitStory) story = lit_story_new(judgement->analysis, judgement->outcome, NULL);
    print_threads(judgement, story ? lit_story_threads(story) | first_altered_thread(judgement) : LIT_ALL_THREADS);
    print_alterations(judgement);
    putchar('\n');
    if (!story)
        return;
    lit_print_paragraph(0, "What follows is of the compiled code, and has its line numbers.");
    lit_scenes_print(story);
    putchar('\n');
}
