#include "hunt/traits.h"

#include "generate/compiler/special_values.h"
#include "generate/random/sketch.h"
#include "kernel/direct/flow.h"
#include "kernel/direct/source.h"
#include "syntax/real.h"

#include <string.h>

#define COMMON_GROUP "(load|store)(,plain)?"

typedef struct {
    int loops;
    LitHelper helper;
    gboolean is_in_branch, is_statement;
} Context;

typedef struct {
    const LitTest *test;
    const GPtrArray *nodes; /* of the thread at hand */
    gboolean keeps_all;
    GPtrArray *notable, *common; /* groups of words */
} Traits;

static void add_word(GString *group, gboolean applies, const char *word)
{
    if (applies)
        g_string_append_printf(group, "%s%s", group->len ? "," : "", word);
}

static void add_type(GString *group, LitType type)
{
    add_word(group, type != LIT_INT, type == LIT_FLAG ? "flag" : lit_types[type].name);
    add_word(group, lit_is_real(type), "real");
    add_word(group, lit_is_narrow(type), "narrow");
}

static const char *operation_of(const LitBuiltin *builtin)
{
    static const char *const of_actions[] = {
        [LIT_LOAD] = "load",        [LIT_STORE] = "store", [LIT_MODIFY] = "exchange", [LIT_COMPARE_EXCHANGE] = "cas",
        [LIT_COMPARE_SWAP] = "cas", [LIT_FENCE] = "fence", [LIT_BARRIER] = "barrier"};
    return builtin->action == LIT_MODIFY && builtin->op != LIT_OP_REPLACE ? lit_ops[builtin->op].name
                                                                          : of_actions[builtin->action];
}

static void add_operand(GString *group, const LitNode *call)
{
    const LitNode *operand = call->operand;
    LitType type = call->address->type;
    add_word(group, operand->kind != LIT_NODE_CONSTANT, "variable");
    if (operand->kind != LIT_NODE_CONSTANT || type == LIT_FLAG)
        return;
    LitValue value = lit_is_real(type) || lit_is_real(operand->type)
                         ? lit_apply_real(LIT_OP_CONVERT, operand->type, type, operand->value, 0).values[0]
                         : lit_convert(operand->value, type);
    gboolean is_neutral = lit_node_does(call, LIT_MODIFY) && call->builtin->op != LIT_OP_REPLACE &&
                          value == lit_neutral_operand(call->builtin->op, type);
    add_word(group, is_neutral, "neutral");
    LitSpecials specials = lit_specials(type);
    for (int s = 0; s < specials.count && !is_neutral; s++)
        add_word(group, specials.all[s].value == value && strcmp(specials.all[s].word, "one") != 0,
                 specials.all[s].word);
}

/* Of a read-modify-write: its thread's text stores to the same location both before and after it. */
static gboolean is_between_stores(const GPtrArray *nodes, const LitNode *call)
{
    if (lit_node_does(call, LIT_LOAD) || lit_node_does(call, LIT_STORE))
        return FALSE;
    gboolean is_past = FALSE;
    gboolean has_store[2] = {FALSE, FALSE};
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        is_past |= node == call;
        if (!lit_node_does(node, LIT_STORE) || node->address->index != call->address->index)
            continue;
        g_autoptr(GPtrArray) operand = lit_nodes(node->operand);
        has_store[is_past || g_ptr_array_find(operand, call, NULL)] = TRUE;
    }
    return has_store[FALSE] && has_store[TRUE];
}

static void add_call(const Traits *traits, GString *group, const LitNode *call, Context context)
{
    const LitBuiltin *builtin = call->builtin;
    const LitNode *address = call->address;
    add_word(group, TRUE, operation_of(builtin));
    add_word(group, (builtin->traits & LIT_IS_PLAIN) != 0, "plain");
    add_word(group, (builtin->traits & LIT_IS_LEGACY) != 0, "1x");
    add_word(group, (builtin->traits & LIT_IS_WEAK) != 0, "weak");
    if (address) {
        add_type(group, address->type);
        add_word(group, traits->test->locations[address->index].space == LIT_LOCAL, "local");
        add_word(group, address->is_generic, "generic");
        add_word(group, call->expected && call->expected->kind == LIT_NODE_ADDRESS, "shared-expected");
        add_word(group, context.is_statement && builtin->action != LIT_STORE, "unused");
        add_word(group, is_between_stores(traits->nodes, call), "between-stores");
    }
    if (address && call->operand)
        add_operand(group, call);
    gboolean has_order = !(builtin->traits & LIT_IS_PLAIN) && builtin->action != LIT_BARRIER;
    add_word(group, has_order && call->order != LIT_RELAXED, lit_orders[call->order].word);
    add_word(group, *call->runtime, "runtime");
}

static void add_group(const Traits *traits, const char *group)
{
    gboolean is_common = !traits->keeps_all && g_regex_match_simple("^" COMMON_GROUP "$", group, 0, 0);
    GPtrArray *groups = is_common ? traits->common : traits->notable;
    if (traits->keeps_all || !g_ptr_array_find_with_equal_func(groups, group, g_str_equal, NULL))
        g_ptr_array_add(groups, g_strdup(group));
}

static void add_node(const Traits *traits, const LitNode *node, Context context)
{
    static const char *const of_kinds[] = {
        [LIT_NODE_CHOICE] = "choice", [LIT_NODE_IF] = "branch",   [LIT_NODE_WHILE] = "loop",
        [LIT_NODE_DO] = "loop",       [LIT_NODE_BREAK] = "break", [LIT_NODE_CONTINUE] = "continue",
        [LIT_NODE_RETURN] = "return"};
    g_autoptr(GString) group = g_string_new(NULL);
    if (node->kind == LIT_NODE_CALL) {
        add_call(traits, group, node, context);
    } else if (node->kind == LIT_NODE_OPERATOR) {
        g_string_printf(group, "op-%s", lit_ops[node->op].name);
        add_type(group, node->left->type);
    } else {
        add_word(group, of_kinds[node->kind] && !node->helper, of_kinds[node->kind]);
    }
    if (!group->len)
        return;
    add_word(group, context.loops > 0, "in-loop");
    add_word(group, context.loops > 1, "in-nested-loop");
    add_word(group, context.is_in_branch, "in-branch");
    add_word(group, context.helper, "in-helper");
    add_word(group, context.helper == LIT_NOINLINE_HELPER, "noinline");
    add_group(traits, group->str);
}

static void add_code(const Traits *traits, const LitNode *code, Context context)
{
    for (; code; code = code->next) {
        add_node(traits, code, context);
        for (int c = 0; c < 3; c++) {
            Context inner = context;
            gboolean is_branch = code->kind == LIT_NODE_IF && c > 0;
            inner.is_statement = is_branch || (lit_node_is_loop(code) && c > 0);
            inner.loops += lit_node_is_loop(code);
            inner.helper = is_branch ? MAX(context.helper, code->helper) : context.helper;
            inner.is_in_branch |= is_branch && !code->helper;
            add_code(traits, code->children[c], inner);
        }
    }
}

static gboolean is_barrier(const LitNode *node)
{
    return lit_node_does(node, LIT_BARRIER);
}

static gboolean is_return(const LitNode *node)
{
    return node->kind == LIT_NODE_RETURN;
}

static gboolean holds(const LitNode *node, gboolean (*is_wanted)(const LitNode *node))
{
    gboolean is_there = is_wanted(node);
    for (int c = 0; c < 3; c++)
        for (const LitNode *child = node->children[c]; child && !is_there; child = child->next)
            is_there = holds(child, is_wanted);
    return is_there;
}

/* Where a statement stands among the barriers that a work-group may skip: those in a branch or a loop, or after a
 * return. */
typedef struct {
    gboolean is_optional;
    gboolean is_after, is_before; /* such a barrier, with no other in between */
} Place;

static gboolean leads_to_optional_barrier(const LitNode *code, Place place)
{
    while (code && !holds(code, is_barrier))
        code = code->next;
    if (code && code->helper)
        return leads_to_optional_barrier(code->then, place);
    return code ? place.is_optional || !is_barrier(code) : place.is_before;
}

/* Returns the place after the code. Forks within a divergent one have no group. */
static Place add_forks(const Traits *traits, GHashTable *forks, const LitNode *code, Place place)
{
    for (; code; code = code->next) {
        gboolean is_loop = lit_node_is_loop(code);
        Place inner = place;
        inner.is_before = leads_to_optional_barrier(code->next, place);
        if (is_barrier(code)) {
            place.is_after = place.is_optional;
        } else if (g_hash_table_contains(forks, code)) {
            g_autoptr(GString) group = g_string_new(is_loop ? "divergent-loop" : "divergent-branch");
            add_word(group, inner.is_after, "after-optional-barrier");
            add_word(group, inner.is_before, "before-optional-barrier");
            add_group(traits, group->str);
        } else if (is_loop || code->kind == LIT_NODE_IF) {
            gboolean goes_round = is_loop && holds(code, is_barrier);
            inner.is_optional |= !code->helper;
            inner.is_after |= goes_round;
            inner.is_before |= goes_round;
            Place then = add_forks(traits, forks, code->then, inner);
            Place otherwise = add_forks(traits, forks, code->otherwise, inner);
            place.is_after = then.is_after || (!code->helper && otherwise.is_after);
            place.is_optional |= holds(code, is_return);
        }
    }
    return place;
}

/* Whether, in the order of the text, a plain load is followed by a barrier and then by a write of its location. */
static gboolean overwrites_after_barrier(LitNode *code)
{
    gboolean is_loaded[LIT_MAX_LOCATIONS] = {0}, was_loaded[LIT_MAX_LOCATIONS] = {0};
    g_autoptr(GPtrArray) nodes = lit_nodes(code);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (is_barrier(node))
            memcpy(was_loaded, is_loaded, sizeof was_loaded);
        else if (lit_node_does(node, LIT_LOAD))
            is_loaded[node->address->index] |= (node->builtin->traits & LIT_IS_PLAIN) != 0;
        else if (lit_node_is_access(node) && was_loaded[node->address->index])
            return TRUE;
    }
    return FALSE;
}

static guint64 registers_assigned_in(const LitNode *node)
{
    guint64 assigned = node->kind == LIT_NODE_ASSIGN ? 1ULL << node->index : 0;
    for (int c = 0; c < 3; c++)
        for (const LitNode *child = node->children[c]; child; child = child->next)
            assigned |= registers_assigned_in(child);
    return assigned;
}

/* Whether, in the order of the text, a divergent loop sets a register that is read or observed after a barrier. */
static gboolean keeps_loop_result(const LitMerged *merged, GHashTable *forks)
{
    guint64 assigned = 0, kept = 0, observed = 0;
    g_autoptr(GPtrArray) nodes = lit_nodes(merged->thread.code);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (is_barrier(node))
            kept = assigned;
        else if (lit_node_is_loop(node) && g_hash_table_contains(forks, node))
            assigned |= registers_assigned_in(node);
        else if (node->kind == LIT_NODE_REGISTER && kept >> node->index & 1)
            return TRUE;
    }
    const LitTest *test = merged->test;
    for (const LitObserved *o = test->observed; o < test->observed + test->n_observed; o++) {
        if (o->thread < 0 && lit_cell_location(test, o->index)->space == LIT_LOCAL)
            kept = assigned; /* The kernel saves local memory after a barrier of its own, and registers last. */
        for (int id = 0; id < merged->size; id++)
            if (merged->members[id] == o->thread)
                observed |= 1ULL << merged->register_of[id][o->index];
    }
    return (kept & observed) != 0;
}

/* Only the merged code of a direct kernel shows what the driver's compiler sees. */
static void add_direct(const Traits *traits)
{
    const LitTest *test = traits->test;
    if (!test->is_direct || lit_direct_obstacle(test))
        return;
    for (int g = 0; g < test->n_work_groups; g++) {
        g_autoptr(LitMerged) merged = lit_merge_threads(test, g);
        g_autoptr(GHashTable) forks = lit_divergent_forks(merged);
        add_forks(traits, forks, merged->thread.code, (Place){.is_optional = test->n_work_groups > 1});
        if (overwrites_after_barrier(merged->thread.code))
            add_group(traits, "overwrite-after-barrier");
        if (keeps_loop_result(merged, forks))
            add_group(traits, "loop-result-after-barrier");
    }
}

static char *traits_of(const LitTest *test, LitThreads threads, gboolean is_of_ordering, gboolean keeps_all)
{
    g_autoptr(GPtrArray) notable = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) common = g_ptr_array_new_with_free_func(g_free);
    Traits traits = {.test = test, .keeps_all = keeps_all, .notable = notable, .common = common};
    for (int t = 0; t < test->n_threads; t++) {
        g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[t]->code);
        traits.nodes = nodes;
        add_code(&traits, threads & LIT_THREAD(t) ? test->threads[t]->code : NULL, (Context){.is_statement = TRUE});
    }
    add_direct(&traits);

    GString *text = g_string_new(NULL);
    add_word(text, TRUE, test->n_threads == 1 ? "one-thread" : test->n_work_groups == 1 ? "one-group" : "groups");
    add_word(text, test->is_direct, "direct");
    add_word(text, is_of_ordering, LIT_TRAIT_ORDERING);
    add_word(text, lit_test_hosts(test) > 0, "host");
    for (int stage = 1; stage < test->n_stages; stage++)
        add_word(text, !strstr(text->str, lit_link_names[test->links[stage]]), lit_link_names[test->links[stage]]);
    const GPtrArray *groups = notable->len ? notable : common;
    for (guint g = 0; g < groups->len; g++)
        g_string_append_printf(text, " %s", (const char *)groups->pdata[g]);
    return g_string_free(text, FALSE);
}

char *lit_traits(const LitTest *test, LitThreads threads, gboolean is_of_ordering)
{
    return traits_of(test, threads, is_of_ordering, FALSE);
}

char *lit_all_traits(const LitTest *test, gboolean may_be_of_ordering)
{
    return traits_of(test, LIT_ALL_THREADS, may_be_of_ordering, TRUE);
}

gboolean lit_traits_are_specific(const char *traits)
{
    return !g_regex_match_simple("^[\\w-]+(,direct|," LIT_TRAIT_ORDERING ")*( " COMMON_GROUP ")*$", traits, 0, 0);
}
