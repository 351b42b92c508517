#include "kernel/direct/merge.h"

#include "kernel/outline.h"

#include <string.h>

/* What it is worth to write two statements once. Barriers must be, and so must the jumps around them. */
enum { WORTH_OF_ALIKE = 2, WORTH_OF_EQUAL = 3, WORTH_OF_JUMP = 64, WORTH_OF_BARRIER = 1 << 16 };

enum { MOST_COMPUTED = 1 << 20 }; /* a constant beyond this is selected, since computing it could overflow */

/* Nodes that are written once: one for each work-item in `items`. */
typedef struct {
    guint items;
    const LitNode *nodes[LIT_MAX_RUN_THREADS];
} Row;

/* The first of the row's work-items from `item` on, or -1. */
static int next_item(const Row *row, int item)
{
    return lit_first_thread(row->items >> item << item);
}

static const LitNode first_element = {.kind = LIT_NODE_CONSTANT, .type = LIT_INT};

static LitNode *make(LitMerged *m, LitNode fields)
{
    LitNode *node = g_memdup2(&fields, sizeof fields);
    g_ptr_array_add(m->allocations, node);
    return node;
}

static LitNode *number(LitMerged *m, LitValue value)
{
    return make(m, (LitNode){.kind = LIT_NODE_CONSTANT, .type = LIT_INT, .value = value});
}

static LitNode *read_register(LitMerged *m, int index)
{
    return make(m, (LitNode){.kind = LIT_NODE_REGISTER, .type = LIT_INT, .index = index});
}

static LitNode *assign(LitMerged *m, int index, LitNode *value)
{
    return make(m, (LitNode){.kind = LIT_NODE_ASSIGN, .type = LIT_INT, .index = index, .left = value});
}

static LitNode *apply(LitMerged *m, LitOp op, LitNode *left, LitNode *right)
{
    return make(m, (LitNode){.kind = LIT_NODE_OPERATOR, .type = LIT_INT, .op = op, .left = left, .right = right});
}

static LitNode *with_id(LitMerged *m, LitOp op, LitValue value)
{
    return apply(m, op, read_register(m, m->id), number(m, value));
}

static gboolean has_name(const LitThread *thread, const char *name)
{
    for (int r = 0; r < thread->n_registers; r++)
        if (strcmp(thread->registers[r].name, name) == 0)
            return TRUE;
    return FALSE;
}

int lit_merged_register(LitMerged *merged, const char *name, LitType type)
{
    LitThread *thread = &merged->thread;
    merged->is_full |= thread->n_registers == LIT_MAX_REGISTERS;
    if (merged->is_full)
        return 0;
    GString *unique = g_string_new(name);
    for (int n = 2; has_name(thread, unique->str); n++)
        g_string_printf(unique, "%s_%d", name, n);
    g_ptr_array_add(merged->allocations, unique->str);
    thread->registers[thread->n_registers] = (LitRegister){.name = g_string_free(unique, FALSE), .type = type};
    return thread->n_registers++;
}

/* Those of one name and type are one. */
static int shared_register(LitMerged *m, int item, const LitRegister *own)
{
    for (int other = 0; other < item; other++) {
        const LitThread *thread = m->test->threads[m->members[other]];
        for (int r = 0; r < thread->n_registers; r++)
            if (thread->registers[r].type == own->type && strcmp(thread->registers[r].name, own->name) == 0)
                return m->register_of[other][r];
    }
    return lit_merged_register(m, own->name, own->type);
}

static gboolean names_register(const LitNode *node)
{
    return node->kind == LIT_NODE_REGISTER || node->kind == LIT_NODE_ASSIGN;
}

/* Whether the child is a list of statements, which can be merged whatever they are. */
static gboolean is_block(const LitNode *node, size_t child)
{
    return node->kind == LIT_NODE_IF ? child > 0 : lit_node_is_loop(node) && child == 1;
}

static const LitNode *child_of(const LitMerged *m, const LitNode *node, size_t child)
{
    gboolean is_in_array = node->kind == LIT_NODE_ADDRESS && child == 0 && m->test->locations[node->index].is_array;
    return is_in_array && !node->element ? &first_element : node->children[child];
}

static gboolean are_same_but_for_children(const LitMerged *m, const LitNode *a, int of_a, const LitNode *b, int of_b)
{
    if (a->kind != b->kind || a->type != b->type || a->helper != b->helper)
        return FALSE;
    if (names_register(a))
        return m->register_of[of_a][a->index] == m->register_of[of_b][b->index];
    if (a->kind == LIT_NODE_ADDRESS)
        return a->index == b->index && a->is_volatile == b->is_volatile && a->is_generic == b->is_generic;
    if (lit_node_does(a, LIT_BARRIER) && lit_node_does(b, LIT_BARRIER))
        return lit_barriers_match(a, b);
    if (a->kind == LIT_NODE_CALL)
        return a->builtin == b->builtin && a->order == b->order && a->failure_order == b->failure_order &&
               a->scope == b->scope && a->flags == b->flags && strcmp(a->arguments, b->arguments) == 0 &&
               strcmp(a->runtime, b->runtime) == 0;
    return a->kind != LIT_NODE_OPERATOR || a->op == b->op;
}

/* 0 unless the nodes, of the work-items `of_a` and `of_b`, differ only in their constants and their blocks. */
static guint likeness(const LitMerged *m, const LitNode *a, int of_a, const LitNode *b, int of_b)
{
    if (!a || !b)
        return a == b ? WORTH_OF_EQUAL : 0;
    if (!are_same_but_for_children(m, a, of_a, b, of_b))
        return 0;
    guint worth = a->kind == LIT_NODE_CONSTANT && a->value != b->value ? WORTH_OF_ALIKE : WORTH_OF_EQUAL;
    for (size_t c = 0; c < G_N_ELEMENTS(a->children) && worth; c++) {
        guint of_child = is_block(a, c) ? worth : likeness(m, child_of(m, a, c), of_a, child_of(m, b, c), of_b);
        worth = MIN(worth, of_child);
    }
    return worth;
}

static gboolean holds_barrier(const LitNode *node)
{
    gboolean holds = lit_node_does(node, LIT_BARRIER);
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        for (const LitNode *child = node->children[c]; child && !holds; child = child->next)
            holds = holds_barrier(child);
    return holds;
}

static guint worth_of_joining(const LitMerged *m, const Row *row, const LitNode *statement, int item)
{
    int first = lit_first_thread(row->items);
    const LitNode *other = row->nodes[first];
    guint worth = likeness(m, other, first, statement, item);
    if (!worth || holds_barrier(other) != holds_barrier(statement))
        return 0;
    if (holds_barrier(statement))
        return worth + WORTH_OF_BARRIER;
    return worth + (lit_statement_steers(statement) && lit_statement_steers(other) ? WORTH_OF_JUMP : 0);
}

/* Adds one work-item's statements to the rows, as a diff lines up two files. Takes the rows. */
static GArray *align(const LitMerged *m, GArray *earlier, const LitNode *code, int item)
{
    g_autoptr(GArray) rows = earlier;
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    for (const LitNode *node = code; node; node = node->next)
        g_ptr_array_add(statements, (gpointer)node);
    size_t width = statements->len + 1;
    g_autofree guint *best = g_new0(guint, (rows->len + 1) * width); /* from a row and a statement on */
    for (size_t r = rows->len; r-- > 0;) {
        for (size_t s = statements->len; s-- > 0;) {
            guint *here = best + r * width + s;
            guint worth = worth_of_joining(m, &g_array_index(rows, Row, r), statements->pdata[s], item);
            *here = MAX(MAX(here[width], here[1]), worth + here[width + 1]);
        }
    }
    GArray *aligned = g_array_new(FALSE, FALSE, sizeof(Row));
    for (size_t r = 0, s = 0; r < rows->len || s < statements->len;) {
        const guint *here = best + r * width + s;
        gboolean has_both = r < rows->len && s < statements->len;
        guint worth = has_both ? worth_of_joining(m, &g_array_index(rows, Row, r), statements->pdata[s], item) : 0;
        gboolean joins = worth && *here == worth + here[width + 1];
        gboolean takes_row = joins || (r < rows->len && *here == here[width]);
        Row row = takes_row ? g_array_index(rows, Row, r++) : (Row){0};
        if (joins || !takes_row) {
            row.items |= 1U << item;
            row.nodes[item] = statements->pdata[s++];
        }
        g_array_append_val(aligned, row);
    }
    return aligned;
}

/* Holds for those of `all` that are among `items`. */
static LitNode *membership(LitMerged *m, guint items, guint all)
{
    int first = lit_first_thread(items);
    int end = (int)g_bit_storage(items);
    if (end == first + 1)
        return with_id(m, LIT_OP_EQUAL, first);
    if (items == (all & ((1U << end) - 1)))
        return with_id(m, LIT_OP_LESS, end);
    if (items == all >> first << first)
        return with_id(m, LIT_OP_AT_LEAST, first);
    return apply(m, LIT_OP_OR_ELSE, with_id(m, LIT_OP_EQUAL, first), membership(m, items & (items - 1), all));
}

/* The constants as `id * factor + term`, or NULL. They are not all the same. */
static LitNode *computed_constant(LitMerged *m, const Row *row)
{
    int first = lit_first_thread(row->items);
    int second = lit_first_thread(row->items & (row->items - 1));
    LitType type = row->nodes[first]->type;
    gboolean fits = type >= LIT_CHAR && type < LIT_HALF;
    for (int item = next_item(row, 0); item >= 0; item = next_item(row, item + 1))
        fits &= row->nodes[item]->value > -MOST_COMPUTED && row->nodes[item]->value < MOST_COMPUTED;
    if (!fits)
        return NULL;
    LitValue factor = (row->nodes[second]->value - row->nodes[first]->value) / (second - first);
    LitValue term = row->nodes[first]->value - factor * first;
    for (int item = next_item(row, 0); item >= 0; item = next_item(row, item + 1))
        fits &= row->nodes[item]->value == factor * item + term;
    if (!fits)
        return NULL;
    LitNode *value = factor == 1 ? read_register(m, m->id) : with_id(m, LIT_OP_MULTIPLY, factor);
    value = term ? apply(m, LIT_OP_ADD, value, number(m, term)) : value;
    return type == LIT_INT
               ? value
               : make(m, (LitNode){.kind = LIT_NODE_OPERATOR, .op = LIT_OP_CONVERT, .type = type, .left = value});
}

static LitNode *merge_constants(LitMerged *m, Row row)
{
    const LitNode *first = row.nodes[lit_first_thread(row.items)];
    LitNode *constant = make(m, (LitNode){.kind = LIT_NODE_CONSTANT, .type = first->type, .value = first->value});
    guint same = 0;
    for (int item = next_item(&row, 0); item >= 0; item = next_item(&row, item + 1))
        same |= (guint)(row.nodes[item]->value == first->value) << item;
    LitNode *whole = same == row.items ? constant : computed_constant(m, &row);
    if (whole)
        return whole;
    LitNode *condition = membership(m, same, row.items);
    row.items &= ~same;
    return make(m, (LitNode){.kind = LIT_NODE_CHOICE,
                             .type = first->type,
                             .condition = condition,
                             .then = constant,
                             .otherwise = merge_constants(m, row)});
}

static LitNode *merge_code(LitMerged *m, const Row *starts);

static LitNode *merge_row(LitMerged *m, const Row *row)
{
    int first = lit_first_thread(row->items);
    const LitNode *model = row->nodes[first];
    if (model->kind == LIT_NODE_CONSTANT)
        return merge_constants(m, *row);
    LitNode *node = make(m, *model);
    node->next = NULL;
    node->label = NULL;
    if (names_register(model))
        node->index = m->register_of[first][model->index];
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++) {
        Row children = {.items = row->items};
        for (int item = next_item(row, 0); item >= 0; item = next_item(row, item + 1))
            children.nodes[item] = child_of(m, row->nodes[item], c);
        if (is_block(model, c))
            node->children[c] = merge_code(m, &children);
        else if (children.nodes[first])
            node->children[c] = merge_row(m, &children);
    }
    if (model->kind == LIT_NODE_ADDRESS && (!model->element || model->element->kind == LIT_NODE_CONSTANT))
        g_hash_table_add(m->safe_indices, node->element);
    /* No overload takes a volatile `expected`. */
    if (lit_node_does(node, LIT_COMPARE_EXCHANGE) && node->expected)
        node->expected->is_volatile = FALSE;
    return node;
}

static LitNode *merge_code(LitMerged *m, const Row *starts)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (int item = next_item(starts, 0); item >= 0; item = next_item(starts, item + 1))
        rows = align(m, rows, starts->nodes[item], item);
    LitNode *code = NULL;
    LitNode **end = &code;
    for (guint r = 0; r < rows->len;) {
        guint items = g_array_index(rows, Row, r).items;
        LitNode *guard = NULL;
        if (items != starts->items) {
            guard = *end = make(m, (LitNode){.kind = LIT_NODE_IF, .condition = membership(m, items, starts->items)});
            end = &guard->then;
        }
        for (; r < rows->len && g_array_index(rows, Row, r).items == items; r++) {
            *end = merge_row(m, &g_array_index(rows, Row, r));
            end = &(*end)->next;
        }
        end = guard ? &guard->next : end;
    }
    return code;
}

LitMerged *lit_merge_threads(const LitTest *test, int work_group)
{
    LitMerged *m = g_new0(LitMerged, 1);
    m->test = test;
    m->work_group = work_group;
    m->safe_indices = g_hash_table_new(NULL, NULL);
    m->allocations = g_ptr_array_new_with_free_func(g_free);
    m->id = lit_merged_register(m, "id", LIT_INT);
    Row starts = {0};
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        if (thread->work_group != work_group)
            continue;
        int item = m->size++;
        m->members[item] = t;
        starts.items |= 1U << item;
        starts.nodes[item] = thread->code;
        for (int r = 0; r < thread->n_registers; r++)
            m->register_of[item][r] = shared_register(m, item, &thread->registers[r]);
    }
    m->thread.code = merge_code(m, &starts);
    return m;
}

void lit_merged_free(LitMerged *merged)
{
    g_hash_table_unref(merged->safe_indices);
    g_ptr_array_unref(merged->allocations);
    g_free(merged);
}

void lit_merged_bound(LitMerged *merged, LitNode *loop, int rounds, int gave_up)
{
    int counter = lit_merged_register(merged, "rounds", LIT_INT);
    LitNode *count =
        assign(merged, counter, apply(merged, LIT_OP_ADD, read_register(merged, counter), number(merged, 1)));
    LitNode *give_up = assign(merged, gave_up, number(merged, 1));
    give_up->next = make(merged, (LitNode){.kind = LIT_NODE_BREAK});
    LitNode *is_spent = apply(merged, LIT_OP_GREATER, count, number(merged, rounds));
    loop->body =
        make(merged, (LitNode){.kind = LIT_NODE_IF, .condition = is_spent, .then = give_up, .next = loop->body});
}
