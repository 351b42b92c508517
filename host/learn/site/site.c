#include "learn/site/site.h"

#include "learn/site/parts.h"
#include "report/html/text.h"
#include "text/template.h"

/* Written by cmake/embed.cmake. */
extern const char lit_text_course_page_html_in[], lit_text_palette_css[], lit_text_course_css[];

static const char index_name[] = "index.html";

/* A lesson or an exercise, as the other pages know it. */
typedef struct {
    const LitLesson *lesson;
    const LitExercise *exercise;
    int number;
    const char *title;
    char *kind; /* "Lesson 3" */
    char *file;
    gboolean is_due; /* or else an earlier export's page stays */
} Chapter;

typedef struct {
    const LitCourse *course;
    LitLab *lab;
    LitSiteFiles *files;
    GArray *chapters; /* the lessons, and then the exercises */
} Site;

static void chapter_clear(gpointer chapter)
{
    g_free(((Chapter *)chapter)->kind);
    g_free(((Chapter *)chapter)->file);
}

static void add_chapter(Site *site, Chapter chapter, const char *name)
{
    const LitCourse *course = site->course;
    g_autofree char *safe = lit_site_name(name);
    chapter.kind = g_strdup_printf("%s %d", chapter.lesson ? "Lesson" : "Exercise", chapter.number);
    chapter.file = g_strdup_printf("%s%02d-%s.html", chapter.lesson ? "" : "exercise-", chapter.number, safe);
    chapter.is_due =
        !course->is_narrowed || chapter.number == ((const LitLesson *)course->lessons->pdata[course->first])->number;
    if (chapter.is_due || lit_site_files_has(site->files, chapter.file))
        g_array_append_val(site->chapters, chapter);
    else
        chapter_clear(&chapter);
}

static void list_chapters(Site *site)
{
    for (guint l = 0; l < site->course->lessons->len; l++) {
        const LitLesson *lesson = site->course->lessons->pdata[l];
        add_chapter(site, (Chapter){.lesson = lesson, .number = lesson->number, .title = lesson->title}, lesson->name);
    }
    for (guint e = 0; e < site->course->exercises->len; e++) {
        const LitExercise *exercise = site->course->exercises->pdata[e];
        add_chapter(site, (Chapter){.exercise = exercise, .number = exercise->number, .title = exercise->title},
                    exercise->name);
    }
}

/* The first lesson after that number, or the last before it; with no direction, the one that has it. May be NULL. */
static const Chapter *find_chapter(const Site *site, gboolean is_lesson, int number, int direction)
{
    const Chapter *found = NULL;
    for (guint c = 0; c < site->chapters->len && !(found && direction > 0); c++) {
        const Chapter *chapter = &g_array_index(site->chapters, Chapter, c);
        if (!chapter->lesson == !is_lesson && CLAMP(chapter->number - number, -1, 1) == direction)
            found = chapter;
    }
    return found;
}

static void add_link(LitBlanks *blanks, const char *relation, const char *word, const Chapter *chapter)
{
    if (chapter)
        lit_html(lit_blank(blanks, "LINKS"), "<a rel='%s' href='%s'><small>%s: %s</small> %s</a>\n", relation,
                 chapter->file, word, chapter->kind, chapter->title);
}

static void add_page(Site *site, const char *file, LitBlanks *blanks)
{
    lit_blank_add(blanks, "STYLE", "%s%s", lit_text_palette_css, lit_text_course_css);
    lit_blank_add(blanks, "VERSION", "%s", LIT_VERSION);
    lit_site_files_add(site->files, g_strdup(file), lit_template_fill(lit_text_course_page_html_in, blanks));
}

static void write_lesson(Site *site, const Chapter *chapter, LitBlanks *blanks)
{
    LitSitePage page = {
        .html = lit_blank(blanks, "BODY"), .files = site->files, .lab = site->lab, .lesson = chapter->lesson};
    lit_site_steps(&page);
    const Chapter *exercise = find_chapter(site, FALSE, chapter->number, 0);
    if (exercise)
        lit_html(page.html, "<h2>Your turn</h2>\n<p><a href='%s'>%s: %s</a></p>\n", exercise->file, exercise->kind,
                 exercise->title);
    lit_blank_flag(blanks, "HAS_QUESTIONS", page.n_questions > 0);
    if (page.n_questions)
        lit_site_devices(lit_blank(blanks, "DEVICES"), site->lab);
    add_link(blanks, "prev", "Previous", find_chapter(site, TRUE, chapter->number, -1));
}

static void write_exercise(Site *site, const Chapter *chapter, LitBlanks *blanks)
{
    /* What it says of files must hold on the reader's machine. */
    LitExercise exercise = *chapter->exercise;
    g_autofree char *safe = lit_site_name(exercise.name);
    g_autofree char *name = g_strdup_printf("%02d-%s", exercise.number, safe);
    exercise.name = name;
    exercise.course_option = *exercise.course_option ? " --course DIR" : "";
    g_autofree char *file = lit_exercise_file(&exercise);
    const char *address =
        lit_site_files_add(site->files, g_strconcat("exercises/", file, NULL), lit_exercise_start(&exercise));
    g_autofree char *grade = lit_exercise_command(&exercise, "grade");
    g_autofree char *command = g_strdup_printf("%s %s", grade, file);

    GString *html = lit_blank(blanks, "BODY");
    lit_site_paragraphs(html, exercise.task, 0);
    lit_html(html, "<pre tabindex='0'><code>%s</code></pre>\n", exercise.test->source->text);
    lit_html(html, "<p>Download <a href='%s' download>%s</a>, repair it in your editor, and have it graded%s:</p>\n",
             address, file,
             *exercise.course_option ? ". DIR is the course's folder, which you get from your lecturer" : "");
    lit_site_command(html, command);
    for (guint h = 0; h < exercise.hints->len; h++)
        lit_html(html, "<details><summary>A hint</summary><p>%s</p></details>\n",
                 (const char *)exercise.hints->pdata[h]);
    add_link(blanks, "prev", "Back", find_chapter(site, TRUE, chapter->number, 0));
}

static void write_chapter(Site *site, const Chapter *chapter)
{
    g_autoptr(LitBlanks) blanks = lit_blanks_new();
    lit_html(lit_blank(blanks, "TITLE"), "%s: %s", chapter->kind, chapter->title);
    lit_html(lit_blank(blanks, "COURSE"), "%s", site->course->about->title);
    lit_html(lit_blank(blanks, "KIND"), "%s", chapter->kind);
    lit_html(lit_blank(blanks, "HEADING"), "%s", chapter->title);
    (chapter->lesson ? write_lesson : write_exercise)(site, chapter, blanks);
    add_link(blanks, "next", "Next", find_chapter(site, TRUE, chapter->number, 1));
    add_page(site, chapter->file, blanks);
}

static void write_contents(GString *html, const Site *site, gboolean of_lessons, const char *heading)
{
    g_autoptr(GString) items = g_string_new(NULL);
    for (guint c = 0; c < site->chapters->len; c++) {
        const Chapter *chapter = &g_array_index(site->chapters, Chapter, c);
        if (!chapter->lesson == !of_lessons)
            lit_html(items, "<li><a href='%s'><span>%d</span> %s</a></li>\n", chapter->file, chapter->number,
                     chapter->title);
    }
    if (items->len)
        g_string_append_printf(html, "<h2>%s</h2>\n<ul class='contents'>\n%s</ul>\n", heading, items->str);
}

static void write_index(Site *site)
{
    const LitLesson *about = site->course->about;
    g_autoptr(LitBlanks) blanks = lit_blanks_new();
    lit_html(lit_blank(blanks, "TITLE"), "%s", about->title);
    lit_html(lit_blank(blanks, "HEADING"), "%s", about->title);
    GString *html = lit_blank(blanks, "BODY");
    for (guint s = 0; s < about->steps->len; s++)
        lit_site_text(html, &g_array_index(about->steps, LitLessonStep, s));
    write_contents(html, site, TRUE, "Lessons");
    write_contents(html, site, FALSE, "Exercises");
    add_page(site, index_name, blanks);
}

gboolean lit_site_write(const LitCourse *course, LitLab *lab, const char *folder, GError **error)
{
    g_autoptr(LitSiteFiles) files = lit_site_files_open(folder, error);
    if (!files || !lit_site_files_may_write(files, index_name, error))
        return FALSE;
    g_autoptr(GArray) chapters = g_array_new(FALSE, FALSE, sizeof(Chapter));
    g_array_set_clear_func(chapters, chapter_clear);
    Site site = {.course = course, .lab = lab, .files = files, .chapters = chapters};
    list_chapters(&site);
    for (guint c = 0; c < chapters->len && !lab->counts.gaps; c++) {
        const Chapter *chapter = &g_array_index(chapters, Chapter, c);
        if (!chapter->is_due)
            continue;
        if (!lit_site_files_may_write(files, chapter->file, error))
            return FALSE;
        printf("%s: %s\n", chapter->kind, chapter->title);
        write_chapter(&site, chapter);
    }
    write_index(&site);
    return lab->counts.gaps || lit_site_files_save(files, !course->is_narrowed, error);
}
