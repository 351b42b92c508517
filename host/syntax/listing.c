#include "syntax/listing.h"

#include "syntax/author.h"
#include "syntax/needs.h"
#include "syntax/print.h"

#include <string.h>

enum { WIDTH = 76, DEEPEST_HANGING = 40, HANGING = 4 };

typedef struct {
    LitPos pos;
    int line;
} Anchor;

/* A node, and where the printer put it. */
typedef struct {
    const LitNode *node;
    gsize offset;
} Mark;

typedef struct {
    LitPrinter printer;
    GArray *marks;
    const LitNode *access; /* the last that was begun */
} Lister;

/* A test may access a location atomically or not, however it is declared. In OpenCL C that takes a cast. */
static gboolean print_cast_address(LitPrinter *p, const LitNode *address, const LitNode *access)
{
    const LitParameter *parameter = p->thread->parameters;
    while (parameter->location != address->index)
        parameter++;
    gboolean takes_atomic = !lit_node_is_dereference(access) && !(access->builtin->traits & LIT_IS_LEGACY);
    if (access->address != address || parameter->is_atomic == takes_atomic)
        return FALSE;
    const LitLocation *location = &p->test->locations[address->index];
    g_string_append_printf(p->out, "(%s%s %s *)%s%s", address->is_volatile ? "volatile " : "",
                           address->is_generic ? "generic" : lit_spaces[location->space].name,
                           lit_type_name(address->type, takes_atomic), address->element ? "&" : "", location->name);
    if (address->element)
        lit_print_between(p, "[", address->element, "]");
    return TRUE;
}

/* The parser makes i++ into (i = i + 1) - 1, with one node for both ones. */
static gboolean print_postfix(LitPrinter *p, const LitNode *node)
{
    const LitNode *update = node->left;
    if (!node->right || update->kind != LIT_NODE_ASSIGN || update->left->kind != LIT_NODE_OPERATOR ||
        update->left->right != node->right)
        return FALSE;
    g_string_append_printf(p->out, "%s%s", p->thread->registers[update->index].name,
                           node->op == LIT_OP_ADD ? "--" : "++");
    return TRUE;
}

static gboolean list_node(LitPrinter *p, const LitNode *node)
{
    Lister *lister = (Lister *)p;
    g_array_append_vals(lister->marks, &(Mark){node, p->out->len}, 1);
    if (node->kind == LIT_NODE_CALL && node->builtin->traits & LIT_IS_FOREIGN) {
        LitNode fence = lit_as_opencl_fence(node);
        lit_print_expression(&(LitPrinter){.out = p->out}, &fence);
        return TRUE;
    }
    if (lit_node_is_access(node))
        lister->access = node;
    return node->kind == LIT_NODE_ADDRESS ? print_cast_address(p, node, lister->access)
                                          : node->kind == LIT_NODE_OPERATOR && print_postfix(p, node);
}

/* The last space that leaves the line short enough. One after a comma is best. */
static const char *place_to_break(const char *text, int room)
{
    const char *place = NULL;
    for (const char *c = text + strspn(text, " "); *c && c - text <= room; c++)
        if (*c == ' ' && (!place || c[-1] == ',' || place[-1] != ','))
            place = c;
    return (int)strlen(text) > room ? place : NULL;
}

/* The column after the innermost bracket that is open at `end`, or 0. */
static int open_bracket(const char *text, const char *end)
{
    for (int depth = 0; end > text; end--) {
        depth += (end[-1] == ')') - (end[-1] == '(');
        if (depth < 0)
            break;
    }
    return (int)(end - text);
}

/* Further lines start below the first argument. A comment follows the last, or has a line of its own before the first.
 * Returns the number of the first line of code. */
static int add_line(GPtrArray *lines, const char *text, const char *comment)
{
    guint first = lines->len;
    int indent = (int)strspn(text, " ");
    int hanging = 0;
    for (const char *start = text, *end; (end = place_to_break(text, WIDTH - hanging)); text = end + 1) {
        g_ptr_array_add(lines, g_strdup_printf("%*s%.*s", hanging, "", (int)(end - text), text));
        int bracket = open_bracket(start, end);
        hanging = bracket && bracket <= DEEPEST_HANGING ? bracket : indent + HANGING;
    }
    gboolean follows = comment && hanging + strlen(text) + strlen(comment) < WIDTH;
    g_ptr_array_add(lines, g_strdup_printf("%*s%s%s%s", hanging, "", text, follows ? " " : "", follows ? comment : ""));
    if (comment && !follows)
        g_ptr_array_insert(lines, (gint)first++, g_strdup_printf("%*s%s", indent, "", comment));
    return (int)first + 1;
}

/* The one that follows the node's statement in the source, or NULL. */
static char *comment_on(const LitTest *test, const LitNode *node)
{
    if (node->helper)
        return g_strdup("// a function of its own");
    const char *rest = test->source->text + node->spelling.statement.to;
    rest += strspn(rest, " \t");
    return node->spelling.statement.to && g_str_has_prefix(rest, "//")
               ? g_strchomp(g_strndup(rest, strcspn(rest, "\\\n")))
               : NULL;
}

static void add_heading(GPtrArray *lines, const LitTest *test, int t)
{
    const LitThread *thread = test->threads[t];
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "void P%d(%s", t, thread->n_parameters ? "" : "void");
    for (int i = 0; i < thread->n_parameters; i++)
        lit_print_parameter(g_string_append(text, i ? ", " : ""), test, &thread->parameters[i]);
    g_autofree char *place = lit_thread_place(test, t, ", ");
    g_autofree char *comment = g_strconcat(thread->on_host ? "// " : "// in ", place, NULL);
    add_line(lines, g_string_append(text, ") {")->str, comment);
}

static void add_body(LitListing *listing, const LitTest *test, int t)
{
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    Lister lister = {.printer = {.out = body,
                                 .test = test,
                                 .thread = test->threads[t],
                                 .register_prefix = "",
                                 .override = list_node},
                     .marks = marks};
    lit_print_thread_code(&lister.printer);
    guint next = 0;
    for (gsize from = 0, to; from < body->len; from = to + 1) {
        to = from + strcspn(body->str + from, "\n");
        body->str[to] = '\0';
        guint m = next;
        g_autofree char *comment = NULL;
        for (; next < marks->len && g_array_index(marks, Mark, next).offset < to; next++)
            comment = comment ? comment : comment_on(test, g_array_index(marks, Mark, next).node);
        int line = add_line(listing->lines, body->str + from, comment);
        for (; m < next; m++)
            g_array_append_vals(listing->anchors, &(Anchor){g_array_index(marks, Mark, m).node->pos, line}, 1);
    }
    add_line(listing->lines, "}", NULL);
}

void lit_test_make_listing(LitTest *test)
{
    if (test->source->listing)
        return;
    LitListing *listing = g_new0(LitListing, 1);
    listing->lines = g_ptr_array_new_with_free_func(g_free);
    listing->anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    if (lit_test_needs(test) & LIT_FEATURE(HALF))
        add_line(listing->lines, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable", NULL);
    if (lit_test_has_runtime_modes(test))
        add_line(listing->lines, "#define runtime(mode) (mode)", "// in a run, the compiler cannot know it");
    for (int t = 0; t < test->n_threads; t++) {
        listing->first_lines[t] = (int)listing->lines->len + 1;
        add_heading(listing->lines, test, t);
        add_body(listing, test, t);
    }
    test->source->listing = listing;
}

void lit_listing_free(LitListing *listing)
{
    g_ptr_array_unref(listing->lines);
    g_array_unref(listing->anchors);
    g_free(listing);
}

/* A loop or a branch has no anchor of its own, and takes that of the expression that follows its keyword. */
int lit_shown_line(const LitSource *source, LitPos pos)
{
    if (!source->listing)
        return lit_source_line(source, pos);
    Anchor nearest = {G_MAXINT, (int)source->listing->lines->len};
    for (guint a = 0; a < source->listing->anchors->len; a++) {
        Anchor anchor = g_array_index(source->listing->anchors, Anchor, a);
        nearest = pos <= anchor.pos && anchor.pos < nearest.pos ? anchor : nearest;
    }
    return nearest.line;
}

/* Of a long array, equal neighbours are named together, and only the first few values. Returns the cell after it. */
static int append_location(GString *text, const LitTest *test, int first)
{
    enum { MOST_VALUES = 8 };
    const LitLocation *location = lit_cell_location(test, first);
    int end = first;
    while (end < test->n_cells && lit_cell_location(test, end) == location)
        end++;
    int cell = first;
    for (int named = 0; cell < end && named < MOST_VALUES; named++) {
        int last = cell;
        while (end - first > MOST_VALUES && last + 1 < end &&
               test->cells[last + 1].initial == test->cells[cell].initial)
            last++;
        g_autofree char *from = lit_cell_name(test, cell);
        g_autofree char *to = lit_cell_name(test, last);
        g_string_append_printf(text, "%s %s%s%s=", cell ? "," : "", last > cell ? from : "", last > cell ? " to " : "",
                               to);
        lit_append_value(text, test->cells[cell].initial, location->type);
        g_string_append(text, location->space == LIT_LOCAL ? " (local)" : "");
        cell = last + 1;
    }
    g_string_append(text, cell < end ? " and so on" : "");
    return end;
}

char *lit_initial_text(const LitTest *test)
{
    GString *text = g_string_new("Initially");
    for (int cell = 0; cell < test->n_cells;)
        cell = append_location(text, test, cell);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
