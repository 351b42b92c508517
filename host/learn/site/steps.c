#include "learn/site/parts.h"

#include "learn/claims.h"
#include "learn/sentences.h"
#include "report/html/text.h"
#include "report/picture/picture.h"
#include "text/text.h"

#include <string.h>

/* A race comes last, since not every lesson offers it. */
static const struct {
    LitAnswer answer;
    const char *label;
} predictions[] = {{LIT_ANSWER_REACHABLE, "Yes"}, {LIT_ANSWER_NEVER, "No"}, {LIT_ANSWER_RACY, "It is a data race"}};

void lit_site_paragraphs(GString *html, const GPtrArray *texts, guint first)
{
    for (guint t = first; t < texts->len; t++)
        lit_html(html, "<p>%s</p>\n", (const char *)texts->pdata[t]);
}

void lit_site_command(GString *html, const char *command)
{
    lit_html(html, "<pre class='command'><code>%s</code></pre>\n", command);
}

/* An item joins the list that the page ends with. */
static void write_paragraph(GString *html, const char *text)
{
    static const char list_end[] = "</ul>\n";
    if (g_str_has_prefix(text, "- ")) {
        if (g_str_has_suffix(html->str, list_end))
            g_string_truncate(html, html->len - strlen(list_end));
        else
            g_string_append(html, "<ul>\n");
        lit_html(html, "<li>%s</li>\n", text + strlen("- "));
        g_string_append(html, list_end);
    } else if (g_str_has_prefix(text, "Remember:")) {
        lit_html(html, "<p class='remember'>%s</p>\n", text);
    } else {
        lit_html(html, "<p>%s</p>\n", text);
    }
}

void lit_site_text(GString *html, const LitLessonStep *step)
{
    (step->kind == LIT_LESSON_CODE ? lit_site_command : write_paragraph)(html, step->text);
}

/* Takes the text, and returns the file's address. With the lesson's number in it, no other page has that name. */
static const char *attach(LitSitePage *page, const char *folder, const LitTest *test, const char *ending, char *text)
{
    g_autofree char *name = lit_site_name(test->name);
    return lit_site_files_add(page->files, g_strdup_printf("%s/%02d-%s.%s", folder, page->lesson->number, name, ending),
                              text);
}

/* The reader lacks the course's folder, so a test from there comes with the page. NULL for a built-in one. */
static const char *attach_test(LitSitePage *page, const LitEntry *entry)
{
    return entry->file ? attach(page, "tests", entry->test, "litmus", g_strdup(entry->test->source->text)) : NULL;
}

static char *operand_of(const LitEntry *entry, const char *address)
{
    return address ? g_path_get_basename(address) : lit_shell_word(entry->test->name);
}

static void write_trace(GString *html, const LitTrace *trace)
{
    lit_html(html, "<h3>Inside the simulated GPU</h3>\n<p>%s</p>\n<ol>", trace->heading);
    for (guint s = 0; s < trace->steps->len; s++)
        lit_html(html, "<li>%s</li>\n", g_array_index(trace->steps, LitTraceStep, s).text);
    lit_html(html, "</ol>\n");
    lit_site_paragraphs(html, trace->remarks, 0);
}

static void write_scene(LitSitePage *page, const LitStory *story, guint index)
{
    const LitScene *scene = story->scenes->pdata[index];
    g_autofree char *figure = lit_figure_svg(story, index);
    lit_html(page->html, "<figure><figcaption>%s</figcaption>\n<div class='scrolls' tabindex='0'>", scene->title);
    g_string_append(page->html, figure);
    lit_html(page->html, "</div>\n<a class='small slide' href='%s'>This picture as a slide</a></figure>\n<ol>",
             attach(page, "slides", story->analysis->test, "svg", lit_slide_svg(story, index)));
    for (guint s = 0; s < scene->n_steps; s++)
        lit_html(page->html, "<li>%s</li>\n", (const char *)scene->sentences->pdata[s]);
    lit_html(page->html, "</ol>\n");
    lit_site_paragraphs(page->html, scene->sentences, scene->n_steps);
}

static void write_story(LitSitePage *page, const LitStory *story)
{
    lit_html(page->html, "<p>%s</p>\n", story->headline);
    for (guint s = 0; s < story->scenes->len; s++)
        write_scene(page, story, s);
    lit_site_paragraphs(page->html, story->notes, 0);
}

static void write_commands(LitSitePage *page, const LitLessonStep *step, const char *address)
{
    g_autofree char *operand = operand_of(step->entry, address);
    lit_html(page->html, "<p class='small'>To try it yourself");
    if (address)
        lit_html(page->html, ", download <a href='%s' download>%s</a>", address, operand);
    g_autoptr(GString) commands = g_string_new(NULL);
    if (step->kind == LIT_LESSON_EXPERIMENT)
        g_string_append_printf(commands, "litmus run %s\n", operand);
    g_string_append_printf(commands, "litmus explain %s%s%s", operand, step->version ? " --cl-version " : "",
                           step->version ? step->version : "");
    lit_html(page->html, ":</p>\n");
    lit_site_command(page->html, commands->str);
}

/* The style sheet hides the answer and all that follows until the box is ticked, and then picks one verdict. */
static void write_question(LitSitePage *page, const LitLessonStep *step)
{
    GString *html = page->html;
    size_t n_offered = G_N_ELEMENTS(predictions) - !lit_lesson_offers_race(page->lesson);
    lit_html(html, "<fieldset><legend>%s</legend>\n", step->text);
    for (size_t p = 0; p < n_offered; p++)
        lit_html(html, "<label><input type='radio' name='prediction-%u' value='%s'> %s</label>\n", page->n_questions,
                 lit_answer_names[predictions[p].answer], predictions[p].label);
    lit_html(html, "<label class='reveal'><input type='checkbox'> Show the answer</label>\n"
                   "<p class='waits small'>Predict first. The lesson goes on below the answer.</p>\n"
                   "<p class='in-print small'>Make your prediction before you turn the page.</p></fieldset>\n"
                   "<div class='answer'>\n");
    g_autofree char *plain = lit_answer_sentence(lit_step_answer(step), LIT_ANSWER_NO_CONDITION);
    lit_html(html, "<p class='verdict'>%s</p>\n", plain);
    for (size_t p = 0; p < n_offered; p++) {
        g_autofree char *sentence = lit_answer_sentence(lit_step_answer(step), predictions[p].answer);
        lit_html(html, "<p class='verdict if-%s %s' hidden>%s</p>\n", lit_answer_names[predictions[p].answer],
                 predictions[p].answer == lit_step_answer(step) ? "right" : "wrong", sentence);
    }
}

static void write_experiment(LitSitePage *page, const LitExperiment *experiment)
{
    const LitLessonStep *step = experiment->step;
    const char *address = attach_test(page, step->entry);
    g_autofree char *operand = operand_of(step->entry, address);
    page->n_questions++;
    lit_html(page->html, "<section class='experiment'>\n<h2>Experiment %d.%u <code>%s</code></h2>\n",
             page->lesson->number, page->n_questions, step->entry->test->name);
    lit_site_listing(page->html, step->entry->test);
    write_question(page, step);
    lit_site_counts(page, experiment, operand);
    g_auto(GStrv) primer = g_strsplit(step->primer ? step->primer : "", "\n", -1);
    for (char **paragraph = primer; *paragraph; paragraph++)
        write_paragraph(page->html, *paragraph);
    if (experiment->trace)
        write_trace(page->html, experiment->trace);
    lit_html(page->html, "<h3>What the memory model says</h3>\n");
    write_story(page, experiment->story);
    write_commands(page, step, address);
    lit_html(page->html, "</div></section>\n");
}

static void write_claim(LitSitePage *page, const LitExperiment *experiment)
{
    const LitLessonStep *step = experiment->step;
    lit_html(page->html,
             "<div class='claim'><p>%s</p>\n<details><summary>See why: <code>%s</code> (%s%s%s)</summary>\n",
             step->text, step->entry->test->name, lit_answer_phrase(lit_step_answer(step)),
             step->version ? " under OpenCL " : "", step->version ? step->version : "");
    lit_site_listing(page->html, step->entry->test);
    write_story(page, experiment->story);
    write_commands(page, step, attach_test(page, step->entry));
    lit_html(page->html, "</details></div>\n");
}

void lit_site_steps(LitSitePage *page)
{
    const GArray *steps = page->lesson->steps;
    for (guint s = 0; s < steps->len && !page->lab->counts.gaps; s++) {
        const LitLessonStep *step = &g_array_index(steps, LitLessonStep, s);
        g_autoptr(LitExperiment) experiment = step->entry ? lit_experiment_new(page->lab, step) : NULL;
        if (experiment)
            (step->kind == LIT_LESSON_CLAIM ? write_claim : write_experiment)(page, experiment);
        else if (step->kind == LIT_LESSON_PROSE || step->kind == LIT_LESSON_CODE)
            lit_site_text(page->html, step);
    }
}
