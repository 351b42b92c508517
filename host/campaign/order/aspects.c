#include "campaign/order/aspects.h"

#include "generate/compiler/special_values.h"
#include "syntax/real.h"

#include <string.h>

/* How a test could catch a call out. */
typedef enum {
    BY_BUILDING,  /* it could not, unless the driver refuses the call or breaks down */
    BY_VALUE,     /* what it reads or writes is observed */
    BY_ATOMICITY, /* another thread may come between its halves */
    BY_ORDER,     /* it orders two accesses */
    BY_COMMANDS,  /* the call is in a later kernel, or after a map */
} Way;

enum { NO_OPERAND, VARIABLE_OPERAND, SMALL_OPERAND, WIDE_OPERAND, SPECIAL_OPERAND };

typedef enum { FIRST, BETWEEN, SECOND } Position;

/* How likely a test is to show a fault that it meets. Every device reads ahead of its buffered writes, so that order is
 * the easiest to lose, and most perform a read-modify-write in order whatever it asks for. */
static const float of_building = 0.02F, of_multiplexed = 0.2F, of_write_then_read = 2, of_other_order = 0.4F,
                   of_update_in_order = 0.25F, of_value = 0.5F, of_value_among_threads = 0.15F;

/* With an ordinary operand that fills its type, it shows a wrong value as well as a lost update. */
static const float of_contended_update = 1.5F;

/* How many faults an aspect stands for: a pair of accesses with what orders them; a built-in or an order; a built-in in
 * one way; another property, alone or with the built-in; two others. */
static const float of_shape = 100, of_name = 60, of_main = 30, of_one = 3, of_two = 0.2F;

/* The share of a pair that has a read-modify-write, several fences, a loop or a branch. */
static const float of_special_shape = 0.25F;

typedef struct {
    const LitNode *node;
    gboolean is_in_loop, is_in_branch, is_unused;
} Call;

typedef struct {
    const LitTest *test;
    GArray *aspects;
    float focus; /* below 1 if a lost order is hard to see: it has many accesses, or its threads are multiplexed */
} Finder;

static guint64 mix(guint64 key, guint64 more)
{
    key = ((key + 1) * 0x9e3779b97f4a7c15U + more) * 0xbf58476d1ce4e5b9U;
    return key ^ key >> 29;
}

static void add(const Finder *f, guint64 key, float weight)
{
    g_array_append_vals(f->aspects, &(LitAspect){.key = key, .weight = weight}, 1);
}

/* In the order in which they run. */
static void list_calls(GArray *calls, const LitNode *code, Call place)
{
    for (; code; code = code->next) {
        for (int c = 0; c < 3; c++) {
            Call inner = place;
            inner.is_unused = c > 0 && lit_node_has_block(code);
            inner.is_in_loop |= lit_node_is_loop(code);
            inner.is_in_branch |= c > 0 && code->kind == LIT_NODE_IF;
            list_calls(calls, code->children[c], inner);
        }
        place.node = code;
        if (code->kind == LIT_NODE_CALL)
            g_array_append_val(calls, place);
    }
}

/* Compilers treat some operands apart, and only one that fills its type can show a lost half. */
static guint64 operand_class(const LitNode *call)
{
    const LitNode *operand = call->address ? call->operand : NULL;
    if (!operand || operand->kind != LIT_NODE_CONSTANT || call->address->type == LIT_FLAG)
        return operand ? VARIABLE_OPERAND : NO_OPERAND;
    LitType type = call->address->type;
    LitValue value = lit_is_real(type) || lit_is_real(operand->type)
                         ? lit_apply_real(LIT_OP_CONVERT, operand->type, type, operand->value, 0).values[0]
                         : lit_convert(operand->value, type);
    LitSpecials specials = lit_specials(type);
    for (int s = 0; s < specials.count; s++)
        if (specials.all[s].value == value)
            return SPECIAL_OPERAND + g_str_hash(specials.all[s].word);
    return value >= 0 && value <= G_MAXUINT8 ? SMALL_OPERAND : WIDE_OPERAND;
}

static guint64 builtin_key(const LitNode *call)
{
    return g_str_hash(call->builtin->name);
}

/* `role` tells apart the cases of one way. */
static void add_call(const Finder *f, const Call *call, Way way, guint64 role, float weight)
{
    const LitNode *node = call->node;
    const LitNode *address = node->address;
    const guint64 properties[] = {
        builtin_key(node),
        mix(node->order, node->failure_order),
        node->scope,
        address ? address->type : node->flags,
        address ? 2U * f->test->locations[address->index].space + (address->is_generic != 0) : 0,
        mix(strlen(node->arguments) - strlen(node->builtin->arguments), node->builtin->traits & LIT_IS_LEGACY),
        operand_class(node),
        mix(g_str_hash(node->runtime), 4U * call->is_in_loop + 2U * call->is_in_branch + call->is_unused),
    };
    guint64 base = mix(mix(way, role), node->builtin->action);
    for (size_t a = 0; a < G_N_ELEMENTS(properties); a++) {
        guint64 one = mix(mix(base, a), properties[a]);
        add(f, one, (a == 0 ? of_main : of_one) * weight);
        for (size_t b = 0; b < a; b++)
            add(f, mix(mix(one, b), properties[b]), (b == 0 ? of_one : of_two) * weight);
    }
}

static gboolean reads(const LitNode *access)
{
    return !lit_node_does(access, LIT_STORE);
}

static gboolean writes(const LitNode *access)
{
    return !lit_node_does(access, LIT_LOAD);
}

static gboolean is_nested(const Call *call)
{
    return call->is_in_loop || call->is_in_branch;
}

static guint64 kind_of(const Call *access)
{
    const LitBuiltin *builtin = access->node->builtin;
    return mix(mix(builtin->action, builtin->traits & LIT_IS_PLAIN), 2U * access->is_in_loop + access->is_in_branch);
}

/* Two accesses of a thread to locations that others use too, with only fences or private accesses in between. */
static void add_pair(const Finder *f, const Call *first, const Call *second)
{
    const LitNode *a = first->node;
    const LitNode *b = second->node;
    gboolean is_one_location = a->address->index == b->address->index;
    guint64 shape = mix(mix(kind_of(first), kind_of(second)), 2 * (guint64)(second - first) + (is_one_location != 0));
    gboolean is_write_then_read = writes(a) && reads(b);
    gboolean has_update = lit_node_is_update(a) || lit_node_is_update(b);
    float weight = has_update ? of_update_in_order : is_write_then_read ? of_write_then_read : of_other_order;
    gboolean is_simple = !has_update && second - first <= 2 && !is_nested(first) && !is_nested(second);
    float of_this_shape = of_shape * f->focus * (is_simple ? 1 : of_special_shape);
    /* Coherence needs no order. */
    if (is_one_location)
        add(f, shape, of_this_shape);
    for (const Call *call = first; call <= second; call++) {
        Position position = call == first ? FIRST : call == second ? SECOND : BETWEEN;
        LitOrder order = call->node->order;
        gboolean orders = position == BETWEEN ? !call->node->address
                          : position == FIRST ? order == LIT_SEQ_CST || (reads(a) && lit_order_acquires(order))
                                              : order == LIT_SEQ_CST || (writes(b) && lit_order_releases(order));
        if (!orders || (is_one_location && position != BETWEEN))
            continue;
        add(f, mix(mix(shape, position), order), of_this_shape);
        add_call(f, call, BY_ORDER, mix(is_write_then_read, position), weight * f->focus);
    }
}

/* Those that can run at the same time as the thread, or take turns with it at barriers. */
static LitThreads rivals_of(const LitTest *test, int t, const LitTarget *target)
{
    /* A CPU runs the work-items of a work-group one after another. */
    gboolean shares_group = !target->is_on_host_cores || lit_test_has_barriers(test);
    gboolean has_groups = !target->is_on_host_cores || target->concurrent_groups > 1;
    LitThreads rivals = 0;
    for (int other = 0; other < test->n_threads; other++)
        if (other != t && test->threads[other]->stage == test->threads[t]->stage &&
            (test->threads[other]->work_group == test->threads[t]->work_group ? shares_group : has_groups))
            rivals |= LIT_THREAD(other);
    return rivals;
}

/* Of an access to a location that a rival uses too: whether it would show if it were made in two steps. */
static gboolean can_be_split(const LitNode *access, gboolean is_written_by_rival)
{
    if (lit_node_is_update(access) || lit_is_narrow(access->address->type))
        return is_written_by_rival;
    return operand_class(access) == WIDE_OPERAND;
}

static gboolean is_ordinary_update(const LitNode *access)
{
    return lit_node_is_update(access) && operand_class(access) == WIDE_OPERAND;
}

static void add_thread(const Finder *f, int t, LitThreads rivals, gboolean can_fail)
{
    const LitTest *test = f->test;
    const LitThread *thread = test->threads[t];
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Call));
    list_calls(calls, thread->code, (Call){.is_unused = TRUE});
    guint64 rivals_write = 0;
    for (int other = 0; other < test->n_threads; other++)
        rivals_write |= rivals & LIT_THREAD(other) ? lit_written_locations(test->threads[other]->code) : 0;
    const Call *last_shared = NULL;
    for (guint c = 0; c < calls->len; c++) {
        const Call *call = &g_array_index(calls, Call, c);
        const LitNode *node = call->node;
        add(f, builtin_key(node), can_fail ? of_name : of_name * of_building);
        add(f, mix(node->order, node->builtin->action), can_fail ? of_name : of_name * of_building);
        add_call(f, call, BY_BUILDING, 0, of_building);
        if (!can_fail || !node->address)
            continue;
        add_call(f, call, BY_VALUE, 0, test->n_threads == 1 ? of_value : of_value_among_threads);
        if (!(test->locations[node->address->index].accessors & rivals))
            continue;
        if (can_be_split(node, (rivals_write >> node->address->index & 1) != 0))
            add_call(f, call, BY_ATOMICITY, 0, is_ordinary_update(node) ? of_contended_update : 1);
        if (last_shared)
            add_pair(f, last_shared, call);
        last_shared = call;
    }
}

static int by_key_then_weight(gconstpointer a, gconstpointer b)
{
    const LitAspect *x = a;
    const LitAspect *y = b;
    return x->key != y->key ? (x->key > y->key) - (x->key < y->key) : (x->weight < y->weight) - (x->weight > y->weight);
}

static void keep_heaviest(GArray *aspects)
{
    g_array_sort(aspects, by_key_then_weight);
    LitAspect *all = (LitAspect *)aspects->data;
    guint kept = 0;
    for (guint a = 0; a < aspects->len; a++)
        if (!kept || all[a].key != all[kept - 1].key)
            all[kept++] = all[a];
    g_array_set_size(aspects, kept);
}

static float focus_of(const LitTest *test)
{
    enum { SMALLEST = 4 }; /* two threads with two accesses each */
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    int accesses = 0;
    for (guint n = 0; n < nodes->len; n++)
        accesses += lit_node_is_access(nodes->pdata[n]);
    return 1 / (float)(1 + MAX(accesses - SMALLEST, 0));
}

GArray *lit_aspects(const LitSubject *subject, const LitTarget *target)
{
    const LitTest *test = subject->entry->test;
    const LitResult *result = subject->result;
    Finder f = {.test = test,
                .focus = focus_of(test) * (result->compute_units < result->work_groups ? of_multiplexed : 1),
                .aspects = g_array_new(FALSE, FALSE, sizeof(LitAspect))};
    gboolean can_fail = result->forbids && !subject->unclaimed;
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        /* What a host thread calls is not the driver's. */
        if (!thread->on_host)
            add_thread(&f, t, rivals_of(test, t, target), can_fail);
        if (can_fail && thread->stage > 0)
            add(&f, mix(mix(mix(BY_COMMANDS, test->links[thread->stage]), test->memory), thread->on_host != 0),
                of_main);
    }
    keep_heaviest(f.aspects);
    return f.aspects;
}
