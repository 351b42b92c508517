#include "report/terminal/story.h"

#include "report/terminal/kernel.h"
#include "report/terminal/terminal.h"

#include <string.h>

static const LitColour colours[LIT_ANSWERS] = {
    [LIT_ANSWER_NO_CONDITION] = LIT_BOLD, [LIT_ANSWER_NEVER] = LIT_GREEN, [LIT_ANSWER_REACHABLE] = LIT_CYAN,
    [LIT_ANSWER_DISPUTED] = LIT_YELLOW,   [LIT_ANSWER_RACY] = LIT_RED,    [LIT_ANSWER_NEVER_ENDS] = LIT_RED,
};

static void print_heading(LitColour colour, const char *text)
{
    if ((int)strlen(text) < lit_terminal_width(stdout))
        lit_paint_line(colour, "%s", text);
    else
        lit_print_prose(0, text);
}

static int indent_of(const LitScene *scene, guint i)
{
    return i < scene->n_steps ? 5 : 2;
}

void lit_sentence_print(const LitScene *scene, guint i)
{
    if (i == 0) {
        g_autofree char *title = g_strconcat(scene->title, ":", NULL);
        putchar('\n');
        print_heading(LIT_BOLD, title);
    }
    if (i < scene->n_steps)
        printf("%3u. ", i + 1);
    else
        printf("%s  ", i ? "\n" : "");
    lit_print_prose(indent_of(scene, i), scene->sentences->pdata[i]);
}

int lit_sentence_rows(const LitScene *scene, guint i)
{
    int before = i == 0 ? 1 + lit_prose_rows(1, scene->title) : i >= scene->n_steps;
    return before + lit_prose_rows(indent_of(scene, i), scene->sentences->pdata[i]);
}

void lit_headline_print(const LitStory *story)
{
    const LitAnalysis *analysis = story->analysis;
    LitColour colour = analysis->hang ? LIT_RED : colours[story->answer];
    print_heading(analysis->test->source->author ? lit_kernel_colour(analysis) : colour, story->headline);
}

void lit_scenes_print(const LitStory *story)
{
    lit_headline_print(story);
    for (guint s = 0; s < story->scenes->len; s++) {
        const LitScene *scene = story->scenes->pdata[s];
        for (guint i = 0; i < scene->sentences->len; i++)
            lit_sentence_print(scene, i);
    }
}

void lit_story_print(const LitStory *story)
{
    lit_scenes_print(story);
    for (guint n = 0; n < story->notes->len; n++) {
        putchar('\n');
        lit_print_prose(0, story->notes->pdata[n]);
    }
}

void lit_terms_print(const GPtrArray *terms)
{
    enum { WORD_WIDTH = 18 };
    if (terms->len) {
        putchar('\n');
        print_heading(LIT_BOLD, "Words used:");
    }
    for (guint i = 0; i < terms->len; i++) {
        const LitGlossaryEntry *term = terms->pdata[i];
        lit_paint(LIT_DIM, "  %-*s", WORD_WIDTH, term->word);
        lit_print_prose(2 + WORD_WIDTH, term->meaning);
    }
}

void lit_explanation_print(const LitStory *story)
{
    const LitTest *test = story->analysis->test;
    const LitRules *rules = &story->analysis->rules;
    lit_paint(LIT_BOLD, "%s", test->name);
    const char *version = lit_rules_version(*rules);
    printf(", under %s%s%s\n", rules->model->name, version ? " " : "", version ? version : "");
    if (*test->description)
        lit_print_prose(0, test->description);
    if (test->source->author)
        lit_kernel_lines_print(story);
    else
        lit_threads_print(test, lit_story_threads(story));
    putchar('\n');
    lit_story_print(story);
    lit_terms_print(story->terms);
}
