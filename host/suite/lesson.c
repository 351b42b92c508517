#include "suite/lesson.h"

#include "suite/suggest.h"
#include "text/text.h"
#include "text/typed.h"

#include <string.h>

enum { HIGHEST_NUMBER = 9999, MOST_WORDS = 3 };

const char *const lit_lesson_step_names[LIT_LESSON_STEP_KINDS] = {"prose", "code", "pause", "experiment", "claim"};

typedef struct {
    const char *name;
    LitLessonStepKind kind;
    guint least_words, most_words; /* after its name. The last of MOST_WORDS takes the rest of the line */
    const char *form;
    const char *text; /* what the lines below it hold, or NULL if they are not its own */
    size_t member;    /* of the experiment before it, which takes its text or its word; 0 if it is a step itself */
} Directive;

static const Directive directives[] = {
    {"@experiment", LIT_LESSON_EXPERIMENT, 3, 3, "@experiment TEST ANSWER OUTCOME", "its question", 0},
    {"@claim", LIT_LESSON_CLAIM, 2, 3, "@claim TEST ANSWER [VERSION]", "its sentence", 0},
    {"@unseen", LIT_LESSON_PROSE, 0, 0, "@unseen", "why a device may not show the outcome",
     offsetof(LitLessonStep, unseen)},
    {"@primer", LIT_LESSON_PROSE, 0, 0, "@primer", "a paragraph that prepares for the explanation",
     offsetof(LitLessonStep, primer)},
    {"@bug", LIT_LESSON_PROSE, 1, 1, "@bug ID", NULL, offsetof(LitLessonStep, bug)},
    {"@pause", LIT_LESSON_PAUSE, 0, 0, "@pause", NULL, 0},
};

typedef struct {
    LitLesson *lesson;
    char **line; /* the next, without the spaces at its end; the last is NULL */
    LitPos pos;  /* of that line */
} Reader;

static void step_clear(gpointer step)
{
    g_clear_pointer(&((LitLessonStep *)step)->entry, lit_entry_unref);
}

static LitLesson *lesson_new(void)
{
    LitLesson *lesson = g_new0(LitLesson, 1);
    lesson->steps = g_array_new(FALSE, FALSE, sizeof(LitLessonStep));
    g_array_set_clear_func(lesson->steps, step_clear);
    return lesson;
}

void lit_lesson_free(LitLesson *lesson)
{
    g_free(lesson->name);
    g_clear_pointer(&lesson->source, lit_source_free);
    g_array_unref(lesson->steps);
    g_free(lesson);
}

gboolean lit_lesson_fail(const LitLesson *lesson, LitPos pos, GError **error, const char *format, ...)
{
    LIT_FORMAT_INTO(message, format);
    lit_source_fail(lesson->source, pos, message, error);
    return FALSE;
}

static const char *past_spaces(const char *text)
{
    while (g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return text;
}

static gboolean is_blank(const char *line)
{
    return !line || !*past_spaces(line);
}

static const char *past_code_indent(const char *line)
{
    return is_blank(line) ? NULL : *line == '\t' ? line + 1 : g_str_has_prefix(line, "    ") ? line + 4 : NULL;
}

static void advance(Reader *reader)
{
    const char *text = reader->lesson->source->text;
    reader->pos += (LitPos)strcspn(text + reader->pos, "\n");
    reader->pos += text[reader->pos] == '\n';
    reader->line++;
}

/* paragraph = lines, up to a blank one, a directive, or the next item of a list */
static const char *read_paragraph(Reader *reader)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; !is_blank(*reader->line); advance(reader)) {
        const char *words = past_spaces(*reader->line);
        if (*words == '@' || (text->len && g_str_has_prefix(words, "- ")))
            break;
        g_string_append_printf(text, "%s%s", text->len ? " " : "", words);
    }
    return g_intern_string(text->str);
}

/* code = lines that are indented by four spaces or a tab, and the blank ones between them */
static const char *read_code(Reader *reader)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *reader->line && (is_blank(*reader->line) || past_code_indent(*reader->line)); advance(reader))
        g_string_append_printf(text, "%s\n", is_blank(*reader->line) ? "" : past_code_indent(*reader->line));
    return g_intern_string(g_strchomp(text->str));
}

static const Directive *find_directive(const Reader *reader, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Directive *directive = directives; directive < directives + G_N_ELEMENTS(directives); directive++) {
        if (strcmp(name, directive->name) == 0)
            return directive;
        g_ptr_array_add(names, (char *)directive->name);
    }
    g_autofree char *either = lit_either((const char *const *)names->pdata, names->len, "");
    g_autofree char *all = g_strconcat("write ", either, NULL);
    g_autofree char *advice = lit_suggestion(name, names, all);
    lit_lesson_fail(reader->lesson, reader->pos, error, "there is no directive '%s'; %s", name, advice);
    return NULL;
}

/* Only a primer may have several paragraphs. */
static gboolean add_to_experiment(LitLesson *lesson, const Directive *directive, LitPos pos, const char *text,
                                  GError **error)
{
    GArray *steps = lesson->steps;
    LitLessonStep *last = steps->len ? &g_array_index(steps, LitLessonStep, steps->len - 1) : NULL;
    const char **member = last ? G_STRUCT_MEMBER_P(last, directive->member) : NULL;
    gboolean may_repeat = directive->member == offsetof(LitLessonStep, primer);
    if (!last || last->kind != LIT_LESSON_EXPERIMENT || (*member && !may_repeat))
        return lit_lesson_fail(lesson, pos, error, "%s must directly follow an @experiment%s", directive->name,
                               may_repeat ? "" : ", and only once");
    g_autofree char *all = g_strconcat(*member ? *member : "", *member ? "\n" : "", text, NULL);
    *member = g_intern_string(all);
    return TRUE;
}

/* directive = "@" name words, and a paragraph on the lines below */
static gboolean read_directive(Reader *reader, GError **error)
{
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_auto(GStrv) words = g_regex_split_full(spaces, past_spaces(*reader->line), -1, 0, 0, 1 + MOST_WORDS, NULL);
    const Directive *directive = find_directive(reader, words[0], error);
    if (!directive)
        return FALSE;
    LitLessonStep step = {.kind = directive->kind, .pos = reader->pos};
    guint n_words = g_strv_length(words) - 1;
    if (n_words < directive->least_words || n_words > directive->most_words)
        return lit_lesson_fail(reader->lesson, step.pos, error, "expected '%s' on a line of its own", directive->form);
    advance(reader);
    step.text = directive->text ? read_paragraph(reader) : "";
    if (directive->text && !*step.text)
        return lit_lesson_fail(reader->lesson, step.pos, error, "%s needs %s on the next line", directive->name,
                               directive->text);
    if (directive->member)
        return add_to_experiment(reader->lesson, directive, step.pos, directive->text ? step.text : words[1], error);
    if (step.kind == LIT_LESSON_EXPERIMENT || step.kind == LIT_LESSON_CLAIM) {
        step.test = g_intern_string(words[1]);
        step.claimed = g_intern_string(words[2]);
        *(step.kind == LIT_LESSON_EXPERIMENT ? &step.outcome : &step.version) = g_intern_string(words[3]);
    }
    g_array_append_val(reader->lesson->steps, step);
    return TRUE;
}

static gboolean skip_blank_lines(Reader *reader)
{
    while (*reader->line && is_blank(*reader->line))
        advance(reader);
    return *reader->line != NULL;
}

/* lesson = title (paragraph | code | directive)* */
static gboolean read_lesson(LitLesson *lesson, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(lesson->source->text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    Reader reader = {.lesson = lesson, .line = lines};
    skip_blank_lines(&reader);
    lesson->title = read_paragraph(&reader);
    if (!*lesson->title)
        return lit_lesson_fail(lesson, reader.pos, error, "the file must start with a title");
    while (skip_blank_lines(&reader)) {
        LitLessonStep step = {.kind = past_code_indent(*reader.line) ? LIT_LESSON_CODE : LIT_LESSON_PROSE,
                              .pos = reader.pos};
        if (*past_spaces(*reader.line) != '@') {
            step.text = step.kind == LIT_LESSON_CODE ? read_code(&reader) : read_paragraph(&reader);
            g_array_append_val(lesson->steps, step);
        } else if (!read_directive(&reader, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

char *lit_lesson_name(const char *typed)
{
    g_autofree char *line = lit_harmless_line(typed);
    return g_strdelimit(lit_loosened(line), "_ ", '-');
}

/* The file is called NUMBER-NAME.txt. The lesson is the last of the array. */
static gboolean name_lesson(const GPtrArray *lessons, const char *file, GError **error)
{
    LitLesson *lesson = lessons->pdata[lessons->len - 1];
    char *rest = NULL;
    guint64 number = g_ascii_strtoull(file, &rest, 10);
    g_autofree char *stem = g_strndup(rest, strrchr(rest, '.') - rest);
    lesson->number = (int)number;
    lesson->name = lit_lesson_name(stem + (*stem != '\0'));
    if (number > HIGHEST_NUMBER || !strchr("-_ ", *stem) || !*lesson->name)
        return lit_lesson_fail(lesson, 0, error, "call a lesson's file NUMBER-NAME.txt, with a number of at most %d",
                               HIGHEST_NUMBER);
    if (strcmp(lesson->name, "all") == 0 || !lesson->name[strspn(lesson->name, G_CSET_DIGITS)])
        return lit_lesson_fail(lesson, 0, error, "a lesson's name cannot be 'all' or a number; rename the file");
    for (guint l = 0; l + 1 < lessons->len; l++) {
        const LitLesson *other = lessons->pdata[l];
        if (other->number == lesson->number || strcmp(other->name, lesson->name) == 0)
            return lit_lesson_fail(lesson, 0, error, "the lesson '%s' has the same %s; rename one of the files",
                                   other->source->path, other->number == lesson->number ? "number" : "name");
    }
    return TRUE;
}

static int by_number(gconstpointer a, gconstpointer b)
{
    return (*(const LitLesson *const *)a)->number - (*(const LitLesson *const *)b)->number;
}

GPtrArray *lit_lessons_load(const LitCourseFolder *folder, GError **error)
{
    g_autoptr(GPtrArray) files = lit_course_folder_list(folder, "", ".txt", error);
    if (!files)
        return NULL;
    g_autoptr(GPtrArray) lessons = g_ptr_array_new_with_free_func((GDestroyNotify)lit_lesson_free);
    for (guint f = 0; f < files->len; f++) {
        const char *file = files->pdata[f];
        if (!g_ascii_isdigit(*file))
            continue;
        LitLesson *lesson = lesson_new();
        g_ptr_array_add(lessons, lesson);
        lesson->source = lit_course_folder_read(folder, file, error);
        if (!lesson->source || !name_lesson(lessons, file, error) || !read_lesson(lesson, error))
            return NULL;
        if (!lesson->steps->len) {
            lit_lesson_fail(lesson, 0, error, "the lesson has only a title, which runs to the first empty line");
            return NULL;
        }
    }
    g_ptr_array_sort(lessons, by_number);
    return lit_lessons_find_tests(lessons, folder, error) ? g_steal_pointer(&lessons) : NULL;
}

LitLesson *lit_course_about(const LitCourseFolder *folder, GError **error)
{
    static const char file[] = "about.txt";
    g_autoptr(GPtrArray) files = lit_course_folder_list(folder, "", ".txt", error);
    if (!files)
        return NULL;
    g_autoptr(LitLesson) about = lesson_new();
    about->title = "The course";
    if (!g_ptr_array_find_with_equal_func(files, file, g_str_equal, NULL))
        return g_steal_pointer(&about);
    about->source = lit_course_folder_read(folder, file, error);
    if (!about->source || !read_lesson(about, error))
        return NULL;
    for (guint s = 0; s < about->steps->len; s++) {
        const LitLessonStep *step = &g_array_index(about->steps, LitLessonStep, s);
        if (step->kind != LIT_LESSON_PROSE && step->kind != LIT_LESSON_CODE) {
            lit_lesson_fail(about, step->pos, error, "only a lesson can have directives");
            return NULL;
        }
    }
    return g_steal_pointer(&about);
}
