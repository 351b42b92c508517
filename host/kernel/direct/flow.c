/* All questions mark some values, and follow the marks through registers, branches and jumps until nothing changes. */
#include "kernel/direct/flow.h"

#include <string.h>

typedef struct {
    guint64 marked;        /* registers */
    guint64 read, written; /* cells since the last barrier that orders them; the reads are those taken for unmarked */
    gboolean has_returned, has_continued; /* under a mark, so that all that follows is under it too */
} State;

static const State unreached;

typedef struct {
    State head, continues, breaks;
    gboolean is_marked;
} Loop;

typedef struct {
    const LitMerged *merged;
    guint64
        marked_cells;  /* reading one gives a marked value. So it does if a write may come between the same barriers */
    GHashTable *loops; /* node to Loop */
    gboolean has_changed;
    const LitNode *marked_barrier;
    GHashTable *marked_forks; /* gains the branches and loops whose way is marked; may be NULL */
} Flow;

static guint64 cells_of(const LitLocation *location)
{
    return G_MAXUINT64 >> (64 - location->length) << location->first_cell;
}

static guint64 cells_at(const LitTest *test, const LitNode *address)
{
    const LitLocation *location = &test->locations[address->index];
    const LitNode *element = address->element;
    gboolean is_known =
        element && element->kind == LIT_NODE_CONSTANT && element->value >= 0 && element->value < location->length;
    return is_known ? 1ULL << (location->first_cell + element->value) : cells_of(location);
}

static guint64 cells_written_by(const LitTest *test, const LitNode *node)
{
    if (!lit_node_is_access(node) || lit_node_does(node, LIT_LOAD))
        return 0;
    gboolean has_shared_expected = node->expected && node->expected->kind == LIT_NODE_ADDRESS;
    return cells_at(test, node->address) | (has_shared_expected ? cells_at(test, node->expected) : 0);
}

static guint64 cells_written_outside(const LitTest *test, int work_group)
{
    guint64 cells = 0;
    for (int t = 0; t < test->n_threads; t++) {
        g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[t]->code);
        for (guint n = 0; n < nodes->len && test->threads[t]->work_group != work_group; n++)
            cells |= cells_written_by(test, nodes->pdata[n]);
    }
    return cells;
}

static gboolean reads_marked_cell(const Flow *f, const LitNode *node)
{
    return lit_node_is_update(node) ||
           (lit_node_does(node, LIT_LOAD) && cells_at(f->merged->test, node->address) & f->marked_cells);
}

static gboolean is_marked(const Flow *f, const State *s, const LitNode *node)
{
    gboolean marked =
        node->kind == LIT_NODE_REGISTER ? (s->marked >> node->index & 1) != 0 : reads_marked_cell(f, node);
    for (size_t c = 0; c < G_N_ELEMENTS(node->children) && !marked; c++)
        marked = node->children[c] && is_marked(f, s, node->children[c]);
    return marked;
}

static void take_effect(Flow *f, State *s, const LitNode *node, gboolean marked)
{
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        if (node->children[c])
            take_effect(f, s, node->children[c], marked);
    if (node->kind == LIT_NODE_ASSIGN && marked)
        s->marked |= 1ULL << node->index;
    if (lit_node_does(node, LIT_COMPARE_EXCHANGE) && node->expected->kind == LIT_NODE_REGISTER)
        s->marked |= 1ULL << node->expected->index;
    if (lit_node_does(node, LIT_LOAD) && !marked)
        s->read |= cells_at(f->merged->test, node->address);
    s->written |= cells_written_by(f->merged->test, node);
    f->has_changed |= (s->read & s->written & ~f->marked_cells) != 0;
    f->marked_cells |= s->read & s->written;
}

static gboolean is_under_mark(const State *s, gboolean is_in_marked)
{
    return is_in_marked || s->has_returned || s->has_continued;
}

/* Returns whether its value is marked. */
static gboolean evaluate(Flow *f, State *s, const LitNode *expression, gboolean is_in_marked)
{
    gboolean marked = is_under_mark(s, is_in_marked) || is_marked(f, s, expression);
    take_effect(f, s, expression, marked);
    if (expression->kind == LIT_NODE_ASSIGN && !marked)
        s->marked &= ~(1ULL << expression->index);
    return marked;
}

static void pass_barrier(const Flow *f, State *s, const LitNode *barrier)
{
    const LitTest *test = f->merged->test;
    if (barrier->builtin->scope == LIT_SUB_GROUP || barrier->scope < LIT_WORK_GROUP)
        return;
    for (const LitLocation *location = test->locations; location < test->locations + test->n_locations; location++) {
        guint64 ordered = barrier->flags >> location->space & 1 ? cells_of(location) : 0;
        s->read &= ~ordered;
        s->written &= ~ordered;
    }
}

/* Returns whether `into` has grown. */
static gboolean join(State *into, const State *s)
{
    State before = *into;
    *into = (State){.marked = before.marked | s->marked,
                    .read = before.read | s->read,
                    .written = before.written | s->written,
                    .has_returned = before.has_returned || s->has_returned,
                    .has_continued = before.has_continued || s->has_continued};
    return memcmp(&before, into, sizeof before) != 0;
}

static void mark_loop(Flow *f, Loop *loop, gboolean marked)
{
    f->has_changed |= marked && !loop->is_marked;
    loop->is_marked |= marked;
}

static void note_fork(const Flow *f, const LitNode *node, gboolean marked)
{
    if (marked && f->marked_forks && !node->helper)
        g_hash_table_add(f->marked_forks, (gpointer)node);
}

static void walk(Flow *f, State *s, const LitNode *code, Loop *around, gboolean is_in_marked);

/* One round. What it leaves for the next is taken up by the next pass over the whole code. */
static void walk_loop(Flow *f, State *s, const LitNode *node, gboolean is_in_marked)
{
    Loop *loop = g_hash_table_lookup(f->loops, node);
    if (!loop)
        g_hash_table_insert(f->loops, (gpointer)node, loop = g_new0(Loop, 1));
    gboolean had_continued = s->has_continued;
    join(s, &loop->head);
    mark_loop(f, loop, is_under_mark(s, is_in_marked));
    if (node->kind == LIT_NODE_WHILE)
        mark_loop(f, loop, evaluate(f, s, node->condition, loop->is_marked));
    State at_exit = *s;
    walk(f, s, node->body, loop, loop->is_marked);
    join(s, &loop->continues);
    s->has_continued = had_continued;
    if (node->kind == LIT_NODE_DO)
        mark_loop(f, loop, evaluate(f, s, node->condition, loop->is_marked));
    else if (node->step)
        evaluate(f, s, node->step, loop->is_marked);
    note_fork(f, node, loop->is_marked);
    f->has_changed |= join(&loop->head, s);
    join(s, &at_exit);
    join(s, &loop->breaks);
    s->has_continued = had_continued;
}

static void walk(Flow *f, State *s, const LitNode *code, Loop *around, gboolean is_in_marked)
{
    for (const LitNode *node = code; node; node = node->next) {
        gboolean marked = is_under_mark(s, is_in_marked);
        if (node->kind == LIT_NODE_IF) {
            marked = evaluate(f, s, node->condition, marked);
            note_fork(f, node, marked);
            State otherwise = *s;
            walk(f, s, node->then, around, marked);
            walk(f, &otherwise, node->otherwise, around, marked);
            if (!node->helper)
                join(s, &otherwise);
        } else if (lit_node_is_loop(node)) {
            walk_loop(f, s, node, marked);
        } else if (around && (node->kind == LIT_NODE_BREAK || node->kind == LIT_NODE_CONTINUE)) {
            mark_loop(f, around, marked && node->kind == LIT_NODE_BREAK);
            s->has_continued |= marked;
            join(node->kind == LIT_NODE_BREAK ? &around->breaks : &around->continues, s);
            *s = marked ? *s : unreached;
        } else if (node->kind == LIT_NODE_RETURN) {
            s->has_returned |= marked;
            *s = marked ? *s : unreached;
        } else if (lit_node_does(node, LIT_BARRIER)) {
            f->marked_barrier = marked && !f->marked_barrier ? node : f->marked_barrier;
            pass_barrier(f, s, node);
        } else {
            evaluate(f, s, node, marked);
        }
    }
}

/* The caller frees the loops. */
static Flow follow(const LitMerged *merged, guint64 marked_registers, guint64 marked_cells, GHashTable *marked_forks)
{
    Flow f = {.merged = merged,
              .marked_cells = marked_cells,
              .marked_forks = marked_forks,
              .loops = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    do {
        f.has_changed = FALSE;
        walk(&f, &(State){.marked = marked_registers}, merged->thread.code, NULL, FALSE);
    } while (f.has_changed);
    return f;
}

/* A mark says that work-items may differ. */
static const LitNode *follow_divergence(const LitMerged *merged, GHashTable *forks)
{
    if (merged->size == 1)
        return NULL;
    Flow f = follow(merged, 1ULL << merged->id, cells_written_outside(merged->test, merged->work_group), forks);
    g_hash_table_unref(f.loops);
    return f.marked_barrier;
}

const LitNode *lit_divergent_barrier(const LitMerged *merged)
{
    return follow_divergence(merged, NULL);
}

GHashTable *lit_divergent_forks(const LitMerged *merged)
{
    GHashTable *forks = g_hash_table_new(NULL, NULL);
    follow_divergence(merged, forks);
    return forks;
}

static gboolean holds_marked_read(const Flow *f, const LitNode *node)
{
    gboolean holds = reads_marked_cell(f, node);
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        for (const LitNode *child = node->children[c]; child && !holds; child = child->next)
            holds = holds_marked_read(f, child);
    return holds;
}

/* A mark says that executions may differ. */
GPtrArray *lit_open_loops(const LitMerged *merged, gboolean *waits)
{
    Flow f = follow(merged, 0, cells_written_outside(merged->test, -1), NULL);
    GPtrArray *open = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = lit_nodes(merged->thread.code);
    for (guint n = 0; n < nodes->len; n++) {
        const Loop *loop = g_hash_table_lookup(f.loops, nodes->pdata[n]);
        if (!loop || !loop->is_marked)
            continue;
        g_ptr_array_add(open, nodes->pdata[n]);
        *waits |= holds_marked_read(&f, nodes->pdata[n]);
    }
    g_hash_table_unref(f.loops);
    return open;
}
