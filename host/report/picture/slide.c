/* Pictures for the back of a room. Each test has a panel: its name and answer, the outcome, the graph as large as it
 * fits, and a footnote on what is left out. */
#include "report/picture/picture.h"

#include "explain/defects.h"
#include "report/picture/paint.h"

#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720, MARGIN = 28, GAP = 12, NARROW_BOX = 168, LONG_CONDITION = 38 };

/* In hundredths. Below the ample scale a graph may narrow its boxes, and below the least it leaves out what it can. */
enum { LEAST_SCALE = 100, AMPLE_SCALE = 130, GREATEST_SCALE = 200, WHOLE = 100 };

static const LitFont name_font = {.size = 35, .advance = 21, .line_height = 46, .is_bold = TRUE};
static const LitFont long_name_font = {.size = 25, .advance = 15, .line_height = 46, .is_bold = TRUE};
static const LitFont outcome_font = {.size = 25, .advance = 15, .line_height = 34};
static const LitFont footnote_font = {.size = 20, .advance = 12, .line_height = 26};

static const char green[] = "#13702f", red[] = "#b3141f", amber[] = "#8a5300";

typedef struct {
    const char *word, *colour;
} Answer;

typedef struct {
    const LitStory *story;
    guint scene;
    LitStory *example; /* of another outcome, where no execution at all gives this one */
    LitView view;      /* its scene is NULL if there is nothing to draw */
} Panel;

static void panel_clear(Panel *panel)
{
    g_clear_pointer(&panel->example, lit_story_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Panel, panel_clear)

static Panel panel_new(const LitStory *story, guint scene)
{
    const LitAnalysis *analysis = story->analysis;
    Panel panel = {.story = story, .scene = scene, .view = {.test = analysis->test, .look = &lit_look_slide}};
    if (!story->scenes->len && analysis->states->len)
        panel.example = lit_story_new(analysis, ((const LitState *)analysis->states->pdata[0])->text, NULL);
    const GPtrArray *scenes = panel.example ? panel.example->scenes : story->scenes;
    panel.view.scene = scenes->len ? scenes->pdata[scene] : NULL;
    return panel;
}

static Answer answer_of(const Panel *panel)
{
    static const Answer of_defects[LIT_DEFECT_KINDS] = {
        [LIT_DEFECT_RACE] = {"racy", red},        [LIT_DEFECT_BARRIER] = {"undefined", red},
        [LIT_DEFECT_INDEX] = {"undefined", red},  [LIT_DEFECT_HANG] = {"hangs", red},
        [LIT_DEFECT_ASSERTION] = {"fails", red},  [LIT_DEFECT_UNKNOWN] = {"unknown", amber},
        [LIT_DEFECT_NONE] = {"no defect", green},
    };
    const LitStory *story = panel->story;
    if (panel->view.scene && panel->view.scene->hangs)
        return of_defects[LIT_DEFECT_HANG];
    if (panel->view.test->source->author) {
        LitDefectKind worst = lit_worst_defect(story->analysis);
        return of_defects[worst == LIT_DEFECT_HANG && panel->scene ? LIT_DEFECT_ASSERTION : worst];
    }
    gboolean is_open = story->answer == LIT_ANSWER_DISPUTED || story->answer == LIT_ANSWER_NO_CONDITION;
    if (story->answer == LIT_ANSWER_NEVER)
        return (Answer){"forbidden", green};
    return (Answer){story->answer == LIT_ANSWER_REACHABLE ? "allowed" : lit_answer_names[story->answer],
                    is_open ? amber : red};
}

/* What the answer is about. An execution that races or hangs says nothing of the condition, and a long
 * condition gives way to the one of its outcomes that is drawn. */
static const char *subject_of(const Panel *panel)
{
    const LitAnalysis *analysis = panel->story->analysis;
    if (panel->story->answer == LIT_ANSWER_RACY)
        return analysis->race.kind == LIT_RACE_BARRIER ? "barriers that do not match"
               : analysis->race.kind == LIT_RACE_INDEX ? "an index outside its array"
                                                       : "a data race";
    const LitScene *scene = panel->example ? NULL : panel->view.scene;
    const char *outcome = panel->story->outcome;
    if (scene && scene->hangs)
        return "a deadlock";
    gboolean is_briefer = scene && scene->state && strlen(outcome) > MAX(LONG_CONDITION, strlen(scene->state));
    return is_briefer ? scene->state : outcome;
}

static char *footnote_of(const Panel *panel, const LitDiagram *diagram)
{
    const LitScene *scene = panel->view.scene;
    const LitRules *rules = &panel->story->analysis->rules;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    if (scene && panel->example && !panel->view.test->source->author)
        g_ptr_array_add(parts, g_strdup_printf("drawn instead: %s", scene->state));
    if (scene && diagram->n_left_out)
        g_ptr_array_add(
            parts, g_strdup_printf("%u of %u events", scene->events->len - diagram->n_left_out, scene->events->len));
    if (panel->story->scenes->len > 1)
        g_ptr_array_add(parts, g_strdup_printf("scene %u of %u", panel->scene + 1, panel->story->scenes->len));
    if (rules->model != LIT_DEFAULT_RULES.model || rules->version != LIT_DEFAULT_RULES.version)
        g_ptr_array_add(parts, lit_rules_text(*rules));
    if (scene && scene->reading)
        g_ptr_array_add(parts, g_strdup_printf("%s reading", scene->reading));
    if (panel->view.test->source->author)
        g_ptr_array_add(parts, g_strdup(panel->view.test->source->author->launch));
    g_ptr_array_add(parts, NULL);
    return g_strjoinv("; ", (char **)parts->pdata);
}

static void write_line(GString *svg, const LitFont *font, const char *text, LitRect room, const char *colour)
{
    g_auto(LitBlock) block = lit_line_new(font, text, room.width);
    lit_block_draw(svg, &block, room.x, room.y, colour);
}

static int width_of(const LitFont *font, const char *text)
{
    g_auto(LitBlock) block = lit_block_new(font, text, G_MAXINT);
    return block.width;
}

static int answer_width(const Panel *panel)
{
    return width_of(&name_font, answer_of(panel).word) + 2 * GAP;
}

/* Between the name and the answer if it fits there, and otherwise below them. */
static LitRect room_for_subject(const Panel *panel, LitRect room)
{
    int indent = width_of(&name_font, panel->view.test->name) + MARGIN;
    int lead = (name_font.line_height - outcome_font.line_height) / 2;
    if (room.width > WIDTH / 2 &&
        indent + width_of(&outcome_font, subject_of(panel)) + MARGIN + answer_width(panel) <= room.width)
        return (LitRect){room.x + indent, room.y + lead + 2, room.width - indent, outcome_font.line_height};
    return (LitRect){room.x, room.y + name_font.line_height, room.width, outcome_font.line_height};
}

static void write_heading(GString *svg, const Panel *panel, LitRect room)
{
    Answer answer = answer_of(panel);
    LitRect badge = {room.x + room.width - answer_width(panel), room.y, answer_width(panel), name_font.line_height};
    g_string_append_printf(
        svg, "<g class=\"answer\">\n<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"8\" fill=\"%s\"/>\n",
        badge.x, badge.y, badge.width, badge.height, answer.colour);
    badge.x += GAP;
    write_line(svg, &name_font, answer.word, badge, lit_paper);
    g_string_append(svg, "</g>\n");

    const char *name = panel->view.test->name;
    LitRect beside = {room.x, room.y, room.width - badge.width - GAP, 0};
    write_line(svg, width_of(&name_font, name) > beside.width ? &long_name_font : &name_font, name, beside, lit_ink);
    write_line(svg, &outcome_font, subject_of(panel), room_for_subject(panel, room), lit_ink);
}

static LitRect room_for_graph(const Panel *panel, LitRect room)
{
    LitRect subject = room_for_subject(panel, room);
    int top = subject.y + subject.height + GAP;
    return (LitRect){room.x, top, room.width, room.y + room.height - top - footnote_font.line_height};
}

static int scale_to_fit(const LitDiagram *diagram, LitRect room)
{
    return CLAMP(MIN(room.width * WHOLE / diagram->width, room.height * WHOLE / diagram->height), 1, GREATEST_SCALE);
}

/* The fullest graph that can be read there, or failing that the barest. NULL if the panel has none. */
static LitDiagram *fit_graph(const Panel *panel, LitRect room)
{
    LitRect graph = room_for_graph(panel, room);
    for (LitView view = panel->view; view.scene; view.showing++) {
        g_autoptr(LitDiagram) wide = lit_diagram_new(&view);
        LitView folded = view;
        LitLook look = *view.look;
        look.title_width = look.detail_width = NARROW_BOX;
        folded.look = &look;
        g_autoptr(LitDiagram) narrow = lit_diagram_new(&folded);
        LitDiagram **best = MIN(scale_to_fit(narrow, graph), AMPLE_SCALE) > scale_to_fit(wide, graph) ? &narrow : &wide;
        if (view.showing == LIT_SHOW_KEY || scale_to_fit(*best, graph) >= LEAST_SCALE)
            return g_steal_pointer(best);
    }
    return NULL;
}

/* The graphs of one slide share these. */
typedef struct {
    int scale, height;
} Fit;

static Fit fit_panels(const Panel *panels, int count, const LitRect *rooms)
{
    Fit fit = {.scale = GREATEST_SCALE};
    for (int p = 0; p < count; p++) {
        g_autoptr(LitDiagram) diagram = fit_graph(&panels[p], rooms[p]);
        if (diagram)
            fit = (Fit){MIN(fit.scale, scale_to_fit(diagram, room_for_graph(&panels[p], rooms[p]))),
                        MAX(fit.height, diagram->height)};
    }
    return fit;
}

/* The footnote leaves `reserved` pixels free on its right. */
static void draw_panel(GString *svg, const Panel *panel, LitRect room, Fit fit, int reserved)
{
    g_string_append(svg, "<g class=\"panel\">\n");
    write_heading(svg, panel, room);
    g_autoptr(LitDiagram) diagram = fit_graph(panel, room);
    LitRect graph = room_for_graph(panel, room);
    if (diagram) {
        g_string_append_printf(svg, "<g class=\"scene\" transform=\"translate(%d %d) scale(%d.%02d)\">\n",
                               graph.x + (graph.width - diagram->width * fit.scale / WHOLE) / 2,
                               graph.y + MAX(graph.height - fit.height * fit.scale / WHOLE, 0) / 2, fit.scale / WHOLE,
                               fit.scale % WHOLE);
        lit_paint_diagram(svg, diagram);
        g_string_append(svg, "</g>\n");
    }
    g_autofree char *footnote = footnote_of(panel, diagram);
    write_line(svg, &footnote_font, footnote, (LitRect){room.x, graph.y + graph.height, room.width - reserved, 0},
               lit_faint_ink);
    g_string_append(svg, "</g>\n");
}

static void describe_panel(GString *text, const Panel *panel)
{
    lit_story_describe(text, panel->story, panel->example ? NULL : panel->view.scene);
}

static const LitRect whole_slide = {MARGIN, MARGIN, WIDTH - 2 * MARGIN, HEIGHT - MARGIN - GAP};

char *lit_slide_svg(const LitStory *story, guint scene)
{
    g_auto(Panel) panel = panel_new(story, scene);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) description = g_string_new(NULL);
    draw_panel(body, &panel, whole_slide, fit_panels(&panel, 1, &whole_slide), 0);
    describe_panel(description, &panel);
    g_autofree char *title = lit_story_title(story);
    return lit_svg_document(title, description->str, WIDTH, HEIGHT, body);
}

static LitRect half_of_slide(int side, gboolean is_stacked)
{
    LitRect room = whole_slide;
    if (is_stacked) {
        room.height = (room.height - GAP) / 2;
        room.y += side * (room.height + GAP);
    } else {
        room.width = room.width / 2 - MARGIN;
        room.x += side * (room.width + 2 * MARGIN);
    }
    return room;
}

/* Returns its width. */
static int draw_key(GString *svg)
{
    enum { SAMPLE = 32 };
    g_auto(LitBlock) word = lit_block_new(&footnote_font, "differs", G_MAXINT);
    int x = WIDTH - MARGIN - word.width;
    int y = whole_slide.y + whole_slide.height - word.height;
    g_string_append(svg, "<g class=\"legend\">\n");
    lit_paint_difference_sample(svg, (LitRect){x - GAP - SAMPLE, y + 2, SAMPLE, word.height - 4});
    lit_block_draw(svg, &word, x, y, lit_faint_ink);
    g_string_append(svg, "</g>\n");
    return word.width + SAMPLE + 2 * GAP;
}

/* The graphs have one scale. They stand side by side, unless they are so wide that one above the other is far larger.
 */
char *lit_comparison_slide_svg(const LitDifference *difference)
{
    g_auto(LitStoryPair) pair = lit_difference_stories(difference);
    g_auto(Panel) a = panel_new(pair.sides[0], 0);
    g_auto(Panel) b = panel_new(pair.sides[1], 0);
    a.view.other = b.view.scene ? &b.view : NULL;
    b.view.other = a.view.scene ? &a.view : NULL;
    b.view.is_second = TRUE;
    Fit fits[2];
    for (int is_stacked = FALSE; is_stacked <= TRUE; is_stacked++)
        fits[is_stacked] =
            fit_panels((Panel[]){a, b}, 2, (LitRect[]){half_of_slide(0, is_stacked), half_of_slide(1, is_stacked)});
    gboolean is_stacked = fits[TRUE].scale > fits[FALSE].scale * 5 / 4;

    g_autoptr(GString) body = g_string_new(NULL);
    int middle = half_of_slide(1, TRUE).y - GAP / 2;
    g_string_append_printf(body, "<path d=\"M%d,%d L%d,%d\" stroke=\"#c4cad1\" stroke-width=\"2\"/>\n",
                           is_stacked ? MARGIN : WIDTH / 2, is_stacked ? middle : MARGIN,
                           is_stacked ? WIDTH - MARGIN : WIDTH / 2, is_stacked ? middle : HEIGHT - MARGIN);
    int key_width = draw_key(body);
    draw_panel(body, &a, half_of_slide(0, is_stacked), fits[is_stacked], 0);
    draw_panel(body, &b, half_of_slide(1, is_stacked), fits[is_stacked], key_width);
    g_autoptr(GString) description = g_string_new(NULL);
    describe_panel(description, &a);
    describe_panel(description, &b);
    g_autofree char *title = lit_comparison_title(difference);
    return lit_svg_document(title, description->str, WIDTH, HEIGHT, body);
}
