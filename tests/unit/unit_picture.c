/* The layout of scenes far more tangled than any story's. test_picture.py checks the SVG of real ones. */
#include "report/picture/layout.h"
#include "syntax/parse/parse.h"

enum { SCENES = 300, MOST_EVENTS = 40, MOST_EDGES = 60, HALF_LINE = 4 };

typedef struct {
    LitRect rect;
    int arrow; /* -1 for a box */
} Shape;

static gboolean overlap(LitRect a, LitRect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static LitRect line_between(LitPoint a, LitPoint b)
{
    g_assert_true((a.x == b.x) != (a.y == b.y));
    return a.y == b.y ? (LitRect){MIN(a.x, b.x), a.y - HALF_LINE, ABS(a.x - b.x), 2 * HALF_LINE}
                      : (LitRect){a.x - HALF_LINE, MIN(a.y, b.y), 2 * HALF_LINE, ABS(a.y - b.y)};
}

static gboolean touches(LitPoint point, LitRect frame)
{
    return overlap((LitRect){point.x - 1, point.y - 1, 2, 2}, frame);
}

static LitTest *test_of(int n_threads)
{
    g_autoptr(GString) text = g_string_new("OpenCL many\n{}\n");
    for (int t = 0; t < n_threads; t++)
        g_string_append_printf(text, "P%d (global int *x) { int r0 = *x; }\n", t);
    LitTest *test = lit_parse_text("many", text->str, NULL);
    g_assert_nonnull(test);
    return test;
}

static void fill_scene(LitScene *scene, int n_threads, GStringChunk *strings)
{
    int n_events = g_test_rand_int_range(2, MOST_EVENTS);
    for (int e = 0; e < n_events; e++) {
        g_autofree char *action = g_strnfill((gsize)g_test_rand_int_range(1, g_test_rand_bit() ? 20 : 200), 'x');
        LitStoryEvent event = {.thread = g_test_rand_int_range(-1, n_threads),
                               .line = e,
                               .kind = "store",
                               .location = "x",
                               .written = "0",
                               .where = "line 1",
                               .spaces = 1U << LIT_GLOBAL,
                               .is_told = g_test_rand_bit(),
                               .action = g_string_chunk_insert(strings, action),
                               .manner = ""};
        g_array_append_val(scene->events, event);
    }
    for (int e = g_test_rand_int_range(0, MOST_EDGES); e > 0; e--) {
        int from = g_test_rand_int_range(0, n_events);
        LitStoryEdge edge = {g_test_rand_bit() ? LIT_EDGE_PROGRAM : g_test_rand_int_range(0, LIT_EDGE_KINDS), from,
                             (from + g_test_rand_int_range(1, n_events)) % n_events, g_test_rand_bit()};
        g_array_append_val(scene->edges, edge);
    }
}

static void list_shapes(const LitDiagram *diagram, GArray *solids, GArray *lines)
{
    const LitBox *boxes = (const LitBox *)diagram->boxes->data;
    for (const LitBox *box = boxes; box < boxes + diagram->boxes->len; box++) {
        g_assert_cmpint(MAX(box->title.width, box->detail.width), <, box->frame.width);
        g_assert_cmpint(box->title.height + box->detail.height, <, box->frame.height);
        g_array_append_vals(solids, &(Shape){box->frame, -1}, 1);
    }
    for (int a = 0; a < (int)diagram->arrows->len; a++) {
        const LitArrow *arrow = &g_array_index(diagram->arrows, LitArrow, a);
        Shape label = {{arrow->label_corner.x, arrow->label_corner.y, arrow->label.width, arrow->label.height}, a};
        if (arrow->label.width)
            g_array_append_val(solids, label);
        g_assert_true(touches(arrow->points[0], boxes[arrow->edge.from].frame));
        g_assert_true(touches(arrow->points[arrow->n_points - 1], boxes[arrow->edge.to].frame));
        for (int p = 1; p < arrow->n_points; p++)
            g_array_append_vals(lines, &(Shape){line_between(arrow->points[p - 1], arrow->points[p]), a}, 1);
    }
}

static void check_diagram(const LitDiagram *diagram)
{
    g_autoptr(GArray) solid_array = g_array_new(FALSE, FALSE, sizeof(Shape));
    g_autoptr(GArray) line_array = g_array_new(FALSE, FALSE, sizeof(Shape));
    list_shapes(diagram, solid_array, line_array);
    const Shape *solids = (const Shape *)solid_array->data;
    const Shape *lines = (const Shape *)line_array->data;
    for (guint s = 0; s < solid_array->len; s++) {
        LitRect rect = solids[s].rect;
        g_assert_true(rect.x >= 0 && rect.x + rect.width <= diagram->width);
        g_assert_true(rect.y >= 0 && rect.y + rect.height <= diagram->height);
        for (guint other = 0; other < s; other++)
            g_assert_false(overlap(rect, solids[other].rect));
        for (guint l = 0; l < line_array->len; l++)
            g_assert_true(lines[l].arrow == solids[s].arrow || !overlap(rect, lines[l].rect));
    }
    /* Two arrows may cross, but never run along each other. */
    for (guint l = 0; l < line_array->len; l++) {
        for (guint other = 0; other < l; other++) {
            LitRect a = lines[l].rect;
            LitRect b = lines[other].rect;
            g_assert_false((a.width > a.height) == (b.width > b.height) && overlap(a, b));
        }
    }
}

static void test_nothing_overlaps(void)
{
    for (int s = 0; s < SCENES; s++) {
        int n_threads = 1 + s % LIT_MAX_RUN_THREADS;
        g_autoptr(LitTest) test = test_of(n_threads);
        g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
        g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(LitStoryEvent));
        g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(LitStoryEdge));
        LitScene scene = {.events = events, .edges = edges, .threads = LIT_THREAD(n_threads) - 1};
        fill_scene(&scene, n_threads, strings);
        LitView view = {.test = test,
                        .scene = &scene,
                        .look = g_test_rand_bit() ? &lit_look_page : &lit_look_slide,
                        .showing = g_test_rand_int_range(LIT_SHOW_ALL, LIT_SHOW_KEY + 1)};
        g_autoptr(LitDiagram) diagram = lit_diagram_new(&view);
        check_diagram(diagram);
    }
}

static void test_any_bytes_become_text(void)
{
    g_autoptr(GString) svg = g_string_new(NULL);
    lit_svg_append_escaped(svg, "<a>&\"\x01\xff\xef\xbf\xbf");
    g_assert_cmpstr(svg->str, ==, "&lt;a&gt;&amp;&quot;\uFFFD\uFFFD\uFFFD");
}

static void test_lines_break_within_their_width(void)
{
    int advance = lit_font_prose.advance;
    g_auto(LitBlock) block = lit_block_new(&lit_font_prose, "ab cd efghijk\n\u65e5\u672c\u8a9e", 5 * advance);
    g_assert_cmpstrv(block.lines, ((const char *[]){"ab cd", "efghi", "jk", "\u65e5\u672c", "\u8a9e", NULL}));
    g_assert_cmpint(block.width / advance, ==, 5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/picture/nothing-overlaps", test_nothing_overlaps);
    g_test_add_func("/picture/any-bytes-become-text", test_any_bytes_become_text);
    g_test_add_func("/picture/lines-break-within-their-width", test_lines_break_within_their_width);
    return g_test_run();
}
