#include "explain/difference.h"

#include "syntax/print.h"
#include "text/text.h"

#include <string.h>

/* Past this many pairs of lines, common ones are found only at the start and the end of a part. */
enum { MAX_PAIRS = 4 << 20, NO_POS = -1 };

/* One part of one test. */
typedef struct {
    const LitTest *test;
    GPtrArray *texts;
    GArray *positions; /* LitPos */
} Lines;

static void lines_clear(Lines *lines)
{
    g_ptr_array_unref(lines->texts);
    g_array_unref(lines->positions);
}

static Lines lines_new(const LitTest *test)
{
    return (Lines){.test = test,
                   .texts = g_ptr_array_new_with_free_func(g_free),
                   .positions = g_array_new(FALSE, FALSE, sizeof(LitPos))};
}

/* Takes the text. */
static void add_line(Lines *lines, LitPos pos, char *text)
{
    g_ptr_array_add(lines->texts, text);
    g_array_append_val(lines->positions, pos);
}

/* A location that only `other` has, and that starts at 0, shows well enough in the threads' parameters. */
static void list_initials(Lines *lines, const LitTest *other)
{
    const LitTest *test = lines->test;
    for (const LitLocation *location = test->locations; location < test->locations + test->n_locations; location++) {
        gboolean is_shown = location->is_array || test->cells[location->first_cell].initial != 0;
        for (int l = 0; l < other->n_locations; l++)
            is_shown |= strcmp(other->locations[l].name, location->name) == 0;
        if (!is_shown)
            continue;
        GString *text = g_string_new(location->name);
        g_string_append(text, location->is_array ? " = {" : " = ");
        for (int element = 0; element < location->length; element++) {
            g_string_append(text, element ? ", " : "");
            lit_append_value(text, test->cells[location->first_cell + element].initial, location->type);
        }
        add_line(lines, NO_POS, g_string_free(g_string_append(text, location->is_array ? "};" : ";"), FALSE));
    }
    g_ptr_array_sort(lines->texts, lit_compare_texts);
}

static void list_place(Lines *lines, int t)
{
    GString *text = g_string_new(NULL);
    lit_print_place(text, lines->test, t);
    add_line(lines, lines->test->threads[t]->pos, g_string_free(text, FALSE));
}

static char *describe_parameter(const LitTest *test, const LitParameter *parameter)
{
    GString *text = g_string_new(NULL);
    lit_print_parameter(text, test, parameter);
    if (parameter->is_generic)
        g_string_append_printf(text, " (to %s memory)", lit_spaces[test->locations[parameter->location].space].name);
    return g_string_free(text, FALSE);
}

static int by_location(gconstpointer a, gconstpointer b)
{
    return strcmp(strchr(*(const char *const *)a, '*'), strchr(*(const char *const *)b, '*'));
}

static void list_parameters(Lines *lines, const LitThread *thread)
{
    for (int p = 0; p < thread->n_parameters; p++)
        add_line(lines, thread->pos, describe_parameter(lines->test, &thread->parameters[p]));
    g_ptr_array_sort(lines->texts, by_location);
}

/* An int shows well enough where it is assigned. */
static void list_registers(Lines *lines, const LitThread *thread)
{
    for (const LitRegister *reg = thread->registers; reg < thread->registers + thread->n_registers; reg++)
        if (reg->type != LIT_INT)
            add_line(lines, NO_POS, g_strdup_printf("%s %s;", lit_types[reg->type].name, reg->name));
    g_ptr_array_sort(lines->texts, lit_compare_texts);
}

typedef struct {
    LitPrinter printer;
    GHashTable *positions; /* the offset of a printed line, to 1 + the position of its first expression */
} Tracer;

static gboolean trace_expression(LitPrinter *p, const LitNode *node)
{
    GHashTable *positions = ((Tracer *)p)->positions;
    const char *newline = memrchr(p->out->str, '\n', p->out->len);
    gpointer offset = GSIZE_TO_POINTER(newline ? (gsize)(newline + 1 - p->out->str) : 0);
    if (!g_hash_table_contains(positions, offset))
        g_hash_table_insert(positions, offset, GINT_TO_POINTER(node->pos + 1));
    return FALSE;
}

static void list_code(Lines *lines, const LitThread *thread)
{
    g_autoptr(GString) code = g_string_new(NULL);
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    Tracer tracer = {.printer = {.out = code,
                                 .test = lines->test,
                                 .thread = thread,
                                 .register_prefix = "",
                                 .override = trace_expression},
                     .positions = positions};
    for (const LitNode *statement = thread->code; statement; statement = statement->next) {
        lit_print_statement(&tracer.printer, statement, 0);
        g_string_append_c(code, '\n');
    }
    for (gsize start = 0, length = 0; start < code->len; start += length + 1) {
        length = strcspn(code->str + start, "\n");
        add_line(lines, GPOINTER_TO_INT(g_hash_table_lookup(positions, GSIZE_TO_POINTER(start))) - 1,
                 g_strchug(g_strndup(code->str + start, length)));
    }
}

static void list_commands(Lines *lines)
{
    const LitTest *test = lines->test;
    for (int stage = 0; stage < test->n_stages && test->n_stages > 1; stage++) {
        GString *text = g_string_new(NULL);
        lit_print_stage(text, test, stage);
        add_line(lines, NO_POS, g_string_free(text, FALSE));
    }
}

static void list_condition(Lines *lines)
{
    const LitTest *test = lines->test;
    GString *names = g_string_new(NULL);
    lit_print_observed(names, test);
    add_line(lines, NO_POS, g_string_free(names, FALSE));
    if (test->proposition)
        add_line(lines, NO_POS, lit_print_condition(test));
}

static void add_change(GArray *changes, const char *part, const Lines sides[2], int side, guint index)
{
    LitPos pos = g_array_index(sides[side].positions, LitPos, index);
    LitChangedLine change = {.side = side,
                             .part = "",
                             .line = pos == NO_POS ? 0 : lit_source_line(sides[side].test->source, pos),
                             .text = g_strdup(sides[side].texts->pdata[index])};
    g_strlcpy(change.part, part, sizeof change.part);
    g_array_append_val(changes, change);
}

void lit_mark_unmatched(const GPtrArray *a, const GPtrArray *b, gboolean *is_only_in_a, gboolean *is_only_in_b)
{
    guint first = 0;
    guint n = a->len;
    guint m = b->len;
    for (; n && m && g_str_equal(a->pdata[first], b->pdata[first]); n--, m--)
        first++;
    for (; n && m && g_str_equal(a->pdata[first + n - 1], b->pdata[first + m - 1]); n--)
        m--;

    /* common[i * stride + j] is the length of that subsequence from texts i and j on. */
    gsize stride = m + 1;
    g_autofree guint *common = (gsize)n * m <= MAX_PAIRS ? g_new0(guint, (n + 1) * stride) : NULL;
    for (guint i = n; common && i-- > 0;)
        for (guint j = m; j-- > 0;)
            common[i * stride + j] = g_str_equal(a->pdata[first + i], b->pdata[first + j])
                                         ? common[(i + 1) * stride + j + 1] + 1
                                         : MAX(common[(i + 1) * stride + j], common[i * stride + j + 1]);
    for (guint i = 0, j = 0; i < n || j < m;) {
        if (i < n && j < m && g_str_equal(a->pdata[first + i], b->pdata[first + j])) {
            i++;
            j++;
        } else if (j == m || (i < n && (!common || common[(i + 1) * stride + j] >= common[i * stride + j + 1]))) {
            is_only_in_a[first + i++] = TRUE;
        } else {
            is_only_in_b[first + j++] = TRUE;
        }
    }
}

/* Adds the lines that only one side has, and empties both sides. */
static void take_changes(GArray *changes, const char *part, Lines sides[2])
{
    guint n = sides[0].texts->len;
    guint m = sides[1].texts->len;
    g_autofree gboolean *is_only_in_a = g_new0(gboolean, n + 1);
    g_autofree gboolean *is_only_in_b = g_new0(gboolean, m + 1);
    lit_mark_unmatched(sides[0].texts, sides[1].texts, is_only_in_a, is_only_in_b);
    for (guint a = 0, b = 0; a < n || b < m; a++, b++) {
        while (a < n && is_only_in_a[a])
            add_change(changes, part, sides, 0, a++);
        while (b < m && is_only_in_b[b])
            add_change(changes, part, sides, 1, b++);
    }
    for (int s = 0; s < 2; s++) {
        g_ptr_array_set_size(sides[s].texts, 0);
        g_array_set_size(sides[s].positions, 0);
    }
}

static void compare_thread(GArray *changes, Lines sides[2], int t)
{
    static void (*const listers[])(Lines *, const LitThread *) = {list_parameters, list_registers, list_code};
    g_autofree char *part = g_strdup_printf("P%d", t);
    for (Lines *lines = sides; lines < sides + 2; lines++)
        if (t < lines->test->n_threads)
            list_place(lines, t);
    take_changes(changes, part, sides);
    for (size_t l = 0; l < G_N_ELEMENTS(listers); l++) {
        for (Lines *lines = sides; lines < sides + 2; lines++)
            if (t < lines->test->n_threads)
                listers[l](lines, lines->test->threads[t]);
        take_changes(changes, part, sides);
    }
}

static void change_clear(gpointer data)
{
    g_free(((LitChangedLine *)data)->text);
}

GArray *lit_changed_lines(const LitTest *a, const LitTest *b)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(LitChangedLine));
    g_array_set_clear_func(changes, change_clear);
    Lines sides[2] = {lines_new(a), lines_new(b)};
    list_initials(&sides[0], b);
    list_initials(&sides[1], a);
    take_changes(changes, "initially", sides);
    for (int t = 0; t < MAX(a->n_threads, b->n_threads); t++)
        compare_thread(changes, sides, t);
    list_commands(&sides[0]);
    list_commands(&sides[1]);
    take_changes(changes, "commands", sides);
    list_condition(&sides[0]);
    list_condition(&sides[1]);
    take_changes(changes, "condition", sides);
    lines_clear(&sides[0]);
    lines_clear(&sides[1]);
    return changes;
}
