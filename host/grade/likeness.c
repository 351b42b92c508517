#include "grade/likeness.h"

#include "text/text.h"

#include <string.h>

static char *placement_difference(const LitTest *original, const LitTest *test)
{
    if (test->n_threads != original->n_threads)
        return g_strdup_printf("it has %d thread%s, and the original has %d", test->n_threads,
                               lit_plural((guint64)test->n_threads), original->n_threads);
    for (int t = 0; t < test->n_threads; t++) {
        gboolean has_moved = test->threads[t]->on_host != original->threads[t]->on_host;
        for (int other = 0; other < t; other++)
            has_moved |= lit_threads_distance(test, t, other) != lit_threads_distance(original, t, other);
        if (has_moved)
            return g_strdup_printf("P%d has moved: the threads must be grouped as in the original", t);
        int stage = test->threads[t]->stage;
        if (stage != original->threads[t]->stage || test->links[stage] != original->links[stage])
            return g_strdup("its 'commands' line is not that of the original");
    }
    return g_strdup(test->memory == original->memory ? NULL : "its 'commands' line is not that of the original");
}

static char *location_difference(const LitTest *original, const LitLocation *was, const LitTest *test)
{
    const LitLocation *is = test->locations;
    while (is < test->locations + test->n_locations && strcmp(is->name, was->name) != 0)
        is++;
    if (is == test->locations + test->n_locations)
        return g_strdup_printf("the location '%s' is gone", was->name);
    if (is->space != was->space)
        return g_strdup_printf("'%s' is in %s memory, and must stay in %s memory", is->name, lit_spaces[is->space].name,
                               lit_spaces[was->space].name);
    if (is->type != was->type || is->length != was->length || is->is_array != was->is_array)
        return g_strdup_printf("'%s' has another type or length than in the original", is->name);
    for (int element = 0; element < is->length; element++) {
        LitValue initial = original->cells[was->first_cell + element].initial;
        if (test->cells[is->first_cell + element].initial == initial)
            continue;
        g_autofree char *name = lit_cell_name(test, is->first_cell + element);
        GString *text = g_string_new(NULL);
        g_string_printf(text, "the initial value of '%s' has changed, and must stay ", name);
        lit_append_value(text, initial, was->type);
        return g_string_free(text, FALSE);
    }
    return NULL;
}

char *lit_frame_difference(const LitTest *original, const LitTest *test)
{
    char *difference = placement_difference(original, test);
    for (int l = 0; l < original->n_locations && !difference; l++)
        difference = location_difference(original, &original->locations[l], test);
    return difference;
}

/* One thread of each test. */
typedef struct {
    const LitTest *original, *test;
    int thread;
    const LitNode *was, *is; /* the innermost statements that differ; one may be NULL */
} Comparison;

static gboolean has_effects(LitNode *expression)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(expression);
    for (guint n = 0; n < nodes->len; n++) {
        LitNodeKind kind = ((const LitNode *)nodes->pdata[n])->kind;
        if (kind == LIT_NODE_CALL || kind == LIT_NODE_ASSIGN)
            return TRUE;
    }
    return FALSE;
}

/* Passes over fences, barriers, and branches that hold nothing else. */
static const LitNode *next_work(const LitNode *node)
{
    while (node && (lit_node_does(node, LIT_FENCE) || lit_node_does(node, LIT_BARRIER) ||
                    (node->kind == LIT_NODE_IF && !has_effects(node->condition) && !next_work(node->then) &&
                     !next_work(node->otherwise))))
        node = node->next;
    return node;
}

/* An exchange whose result is dropped is a store, and an update by 0 is a load. */
static LitAction action_of(const LitNode *call, gboolean is_statement)
{
    LitOp op = call->builtin->op;
    if (!lit_node_does(call, LIT_MODIFY))
        return call->builtin->action;
    if (op == LIT_OP_REPLACE && is_statement)
        return LIT_STORE;
    gboolean is_by_zero = call->operand->kind == LIT_NODE_CONSTANT && call->operand->value == 0;
    return is_by_zero && (op == LIT_OP_ADD || op == LIT_OP_OR) ? LIT_LOAD : LIT_MODIFY;
}

static gboolean have_same_head(const Comparison *c, const LitNode *was, const LitNode *is, gboolean is_statement)
{
    if (was->kind != is->kind || (was->kind != LIT_NODE_CALL && was->type != is->type))
        return FALSE;
    switch (was->kind) {
    case LIT_NODE_CONSTANT:
        return was->value == is->value;
    case LIT_NODE_REGISTER:
    case LIT_NODE_ASSIGN:
        return strcmp(c->original->threads[c->thread]->registers[was->index].name,
                      c->test->threads[c->thread]->registers[is->index].name) == 0;
    case LIT_NODE_ADDRESS:
        return strcmp(c->original->locations[was->index].name, c->test->locations[is->index].name) == 0;
    case LIT_NODE_OPERATOR:
        return was->op == is->op;
    case LIT_NODE_CALL:
        return action_of(was, is_statement) == action_of(is, is_statement) &&
               (action_of(was, is_statement) != LIT_MODIFY || was->builtin->op == is->builtin->op);
    default:
        return TRUE;
    }
}

static gboolean is_same_code(Comparison *c, const LitNode *was, const LitNode *is);

static gboolean is_same_node(Comparison *c, const LitNode *was, const LitNode *is, gboolean is_statement)
{
    if (!was || !is || !have_same_head(c, was, is, is_statement))
        return !was && !is;
    if (was->kind == LIT_NODE_CALL && action_of(was, is_statement) == LIT_LOAD)
        return is_same_node(c, was->address, is->address, FALSE);
    for (size_t child = 0; child < G_N_ELEMENTS(was->children); child++) {
        const LitNode *before = was->children[child];
        const LitNode *after = is->children[child];
        if (!(child && lit_node_has_block(was) ? is_same_code(c, before, after)
                                               : is_same_node(c, before, after, FALSE)))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_same_code(Comparison *c, const LitNode *was, const LitNode *is)
{
    for (was = next_work(was), is = next_work(is); was && is && is_same_node(c, was, is, TRUE);) {
        was = next_work(was->next);
        is = next_work(is->next);
    }
    if (!c->was && !c->is) {
        c->was = was;
        c->is = is;
    }
    return !was && !is;
}

/* As much of the statement as stands on the line of its node. */
static char *quoted_line(const LitTest *test, const LitNode *node)
{
    const char *start = test->source->text + lit_line_start(test->source->text, node->pos);
    g_autofree char *line = g_strstrip(g_strndup(start, strcspn(start, "\n")));
    return g_strdup_printf("'%s%s'", line, g_str_has_suffix(line, ",") ? " ..." : "");
}

static char *describe(const Comparison *c)
{
    g_autofree char *was = c->was ? quoted_line(c->original, c->was) : NULL;
    if (!c->is)
        return g_strdup_printf("P%d has lost the statement %s", c->thread, was);
    return g_strdup_printf("line %d changes what P%d does, and not just how it synchronises; the original has %s there",
                           lit_source_line(c->test->source, c->is->pos), c->thread, was ? was : "no statement");
}

char *lit_code_difference(const LitTest *original, const LitTest *test)
{
    char *difference = lit_frame_difference(original, test);
    for (int t = 0; t < test->n_threads && !difference; t++) {
        Comparison c = {.original = original, .test = test, .thread = t};
        if (!is_same_code(&c, original->threads[t]->code, test->threads[t]->code))
            difference = describe(&c);
    }
    return difference;
}
