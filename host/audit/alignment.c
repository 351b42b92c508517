#include "audit/alignment.h"

#include <string.h>

enum { MAX_CELLS = 1 << 22 }; /* of the table for one thread; beyond that, nothing is paired in order */

static void list_calls(GPtrArray *calls, const LitNode *code)
{
    for (const LitNode *node = code; node; node = node->next) {
        gboolean tests_last = node->kind == LIT_NODE_DO;
        for (size_t c = tests_last; c < G_N_ELEMENTS(node->children); c++)
            list_calls(calls, node->children[c]);
        if (tests_last)
            list_calls(calls, node->condition);
        if (node->kind == LIT_NODE_CALL)
            g_ptr_array_add(calls, (gpointer)node);
    }
}

/* In program order. */
static GPtrArray *calls_of(const LitThread *thread)
{
    GPtrArray *calls = g_ptr_array_new();
    list_calls(calls, thread->code);
    return calls;
}

typedef struct {
    const LitTest *test, *lifted;
    GPtrArray *before, *after;
    LitPair *pairs;      /* one for each call of `after` */
    gboolean *is_paired; /* for each call of `before` */
} Alignment;

static int constant_element(const LitNode *address)
{
    return !address->element ? 0 : address->element->kind == LIT_NODE_CONSTANT ? (int)address->element->value : -1;
}

static gboolean may_be_one_cell(const Alignment *a, const LitNode *before, const LitNode *after)
{
    int first = constant_element(before);
    int second = constant_element(after);
    return strcmp(a->test->locations[before->index].name, a->lifted->locations[after->index].name) == 0 &&
           (first == second || first < 0 || second < 0);
}

static gboolean is_same_kind(const LitNode *a, const LitNode *b)
{
    return a->builtin->action == b->builtin->action || (lit_node_is_update(a) && lit_node_is_update(b));
}

/* 0 if the one cannot stand for the other. */
static int likeness(const Alignment *a, guint i, guint j)
{
    const LitNode *before = a->before->pdata[i];
    const LitNode *after = a->after->pdata[j];
    if (!before->address != !after->address ||
        (before->address && !may_be_one_cell(a, before->address, after->address)))
        return 0;
    gboolean acts_alike = is_same_kind(before, after);
    if (!acts_alike && before->address && !lit_node_is_update(before) && !lit_node_is_update(after))
        return 0;
    gboolean is_as_atomic = lit_node_is_atomic_access(before) == lit_node_is_atomic_access(after);
    gboolean has_one_value = before->operand && after->operand && before->operand->kind == LIT_NODE_CONSTANT &&
                             after->operand->kind == LIT_NODE_CONSTANT &&
                             before->operand->value == after->operand->value;
    return 2 + 8 * acts_alike + 4 * is_as_atomic + 2 * (!before->operand == !after->operand) + 2 * has_one_value +
           (before->builtin->op == after->builtin->op) + (before->order == after->order) +
           (before->scope == after->scope) + (before->flags == after->flags);
}

static void pair(Alignment *a, guint i, guint j)
{
    a->pairs[j].before = a->before->pdata[i];
    a->pairs[j].place = i;
    a->is_paired[i] = TRUE;
}

/* A heaviest common subsequence. */
static void pair_in_order(Alignment *a)
{
    gsize width = a->after->len + 1;
    if (width * (a->before->len + 1) > MAX_CELLS)
        return;
    g_autofree int *best = g_new0(int, width *(a->before->len + 1));
    for (gsize i = a->before->len; i-- > 0;) {
        for (gsize j = a->after->len; j-- > 0;) {
            int paired = likeness(a, i, j) + best[(i + 1) * width + j + 1];
            int skipped = MAX(best[(i + 1) * width + j], best[i * width + j + 1]);
            best[i * width + j] = MAX(paired, skipped);
        }
    }
    for (gsize i = 0, j = 0; i < a->before->len && j < a->after->len;) {
        int weight = likeness(a, i, j);
        if (weight && best[i * width + j] == weight + best[(i + 1) * width + j + 1])
            pair(a, i++, j++);
        else if (best[i * width + j] == best[(i + 1) * width + j])
            i++;
        else
            j++;
    }
}

/* What is left of the compiled code has moved, or is a copy of something that is already paired. */
static void pair_the_rest(Alignment *a)
{
    for (guint j = 0; j < a->after->len; j++) {
        int chosen = -1;
        for (guint i = 0, most = 0; i < a->before->len && !a->pairs[j].before; i++) {
            guint weight = is_same_kind(a->before->pdata[i], a->after->pdata[j]) ? (guint)likeness(a, i, j) : 0;
            weight = weight ? 2 * weight + !a->is_paired[i] : 0;
            chosen = weight > most ? (int)i : chosen;
            most = MAX(most, weight);
        }
        if (chosen < 0)
            continue;
        a->pairs[j].is_copy = a->is_paired[chosen];
        a->pairs[j].is_moved = !a->is_paired[chosen];
        pair(a, (guint)chosen, j);
    }
}

/* A compiler turns a branch round, and then accesses that differ only in their modes are paired crosswise. */
static void uncross(Alignment *a)
{
    for (guint j = 0; j < a->after->len && (gsize)a->after->len * a->after->len <= MAX_CELLS; j++) {
        for (guint k = j + 1; k < a->after->len; k++) {
            guint first = a->pairs[j].place;
            guint second = a->pairs[k].place;
            if (!a->pairs[j].before || !a->pairs[k].before ||
                likeness(a, first, k) + likeness(a, second, j) <= likeness(a, first, j) + likeness(a, second, k) ||
                !likeness(a, first, k) || !likeness(a, second, j))
                continue;
            pair(a, second, j);
            pair(a, first, k);
            a->pairs[k].is_moved = TRUE;
        }
    }
}

static void align_thread(GArray *pairs, const LitTest *test, const LitTest *lifted, int t)
{
    g_autoptr(GPtrArray) before = calls_of(test->threads[t]);
    g_autoptr(GPtrArray) after = calls_of(lifted->threads[t]);
    g_autofree LitPair *found = g_new(LitPair, after->len);
    g_autofree gboolean *is_paired = g_new0(gboolean, before->len);
    for (guint j = 0; j < after->len; j++)
        found[j] = (LitPair){.thread = t, .after = after->pdata[j]};
    Alignment a = {test, lifted, before, after, found, is_paired};
    pair_in_order(&a);
    pair_the_rest(&a);
    uncross(&a);
    g_array_append_vals(pairs, found, after->len);
    for (guint i = 0; i < before->len; i++)
        if (!is_paired[i])
            g_array_append_vals(pairs, &(LitPair){.thread = t, .before = before->pdata[i]}, 1);
}

GArray *lit_align(const LitTest *test, const LitTest *lifted)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(LitPair));
    for (int t = 0; t < test->n_threads; t++)
        if (!test->threads[t]->on_host)
            align_thread(pairs, test, lifted, t);
    return pairs;
}
