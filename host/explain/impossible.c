#include "explain/impossible.h"

#include "explain/cause/candidates.h"
#include "explain/question.h"

enum { MAX_PROBES = 8 };

typedef struct {
    const LitAnalysis *analysis;
    int probes;
    LitImpossible first;
} Survey;

static gboolean is_listed(const LitAnalysis *analysis, const LitProp *prop)
{
    for (guint s = 0; s < analysis->states->len; s++)
        if (lit_prop_holds(prop, ((const LitState *)analysis->states->pdata[s])->values))
            return TRUE;
    return FALSE;
}

static gboolean is_other_constant(const LitNode *node, LitType type, LitValue value)
{
    return node->kind == LIT_NODE_CONSTANT && lit_is_real(node->type) == lit_is_real(type) &&
           (!lit_is_real(type) || node->type == type) && lit_convert(node->value, type) != value;
}

static gboolean may_write(const LitNode *node, int location, LitType type, LitValue value)
{
    if (!(lit_node_written_locations(node) >> location & 1))
        return FALSE;
    if (node->address->index != location)
        return TRUE;
    gboolean computes = lit_node_does(node, LIT_MODIFY) && node->builtin->op != LIT_OP_REPLACE;
    return computes || node->address->type != type || !node->operand || !is_other_constant(node->operand, type, value);
}

/* Whether the text shows that the location neither starts with the value nor gets it. */
static gboolean is_never_stored(const LitTest *test, int index, LitValue value)
{
    const LitLocation *location = &test->locations[index];
    for (int cell = location->first_cell; cell < location->first_cell + location->length; cell++)
        if (test->cells[cell].initial == value)
            return FALSE;
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        if (may_write(nodes->pdata[n], index, location->type, value))
            return FALSE;
    return TRUE;
}

/* The one location from which an observed name could get the value, or -1. */
static int only_source(const LitTest *test, const LitObserved *observed, LitValue value)
{
    if (observed->thread < 0)
        return test->cells[observed->index].location;
    int source = -1;
    g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[observed->thread]->code);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (lit_node_does(node, LIT_COMPARE_EXCHANGE) && node->expected->kind == LIT_NODE_REGISTER &&
            node->expected->index == observed->index)
            return -1;
        if (node->kind != LIT_NODE_ASSIGN || node->index != observed->index ||
            is_other_constant(node->left, observed->type, value))
            continue;
        const LitNode *read = node->left;
        if (!lit_node_is_access(read) || lit_node_does(read, LIT_STORE) || lit_node_does(read, LIT_COMPARE_EXCHANGE) ||
            read->type != observed->type || test->locations[read->address->index].type != observed->type ||
            (source >= 0 && source != read->address->index))
            return -1;
        source = read->address->index;
    }
    return source;
}

static gboolean is_unobtainable(Survey *s, const LitProp *prop)
{
    return !is_listed(s->analysis, prop) && s->probes++ < MAX_PROBES && lit_is_unobtainable(s->analysis, prop);
}

/* Takes the cause. Returns TRUE. */
static gboolean note(Survey *s, const LitProp *comparison, char *cause)
{
    if (s->first.cause)
        g_free(cause);
    else
        s->first = (LitImpossible){.cause = cause, .pos = comparison->pos};
    return TRUE;
}

static gboolean is_assigned(const GPtrArray *nodes, const LitObserved *reg, LitValue value)
{
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (node->kind == LIT_NODE_ASSIGN && node->index == reg->index && node->left->kind == LIT_NODE_CONSTANT &&
            !is_other_constant(node->left, reg->type, value))
            return TRUE;
    }
    return FALSE;
}

/* A compare-exchange that must fail, or succeed, is a fair question to a driver. */
static gboolean is_outcome_of_comparison(const LitTest *test, const LitObserved *observed, LitValue value)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(observed->thread < 0 ? NULL : test->threads[observed->thread]->code);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (node->kind == LIT_NODE_ASSIGN && node->index == observed->index &&
            lit_node_does(node->left, LIT_COMPARE_EXCHANGE) && !(value >> 1))
            return TRUE;
        /* So is one that must update what it expected. */
        if (lit_node_does(node, LIT_COMPARE_EXCHANGE) && node->expected->kind == LIT_NODE_REGISTER &&
            node->expected->index == observed->index && is_assigned(nodes, observed, value))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_impossible_value(Survey *s, const LitProp *equality)
{
    const LitTest *test = s->analysis->test;
    const LitObserved *observed = &test->observed[equality->observed];
    /* A lost write leaves a cell as it was. */
    if (is_listed(s->analysis, equality) || is_outcome_of_comparison(test, observed, equality->value) ||
        (observed->thread < 0 && test->cells[observed->index].initial == equality->value))
        return FALSE;
    g_autoptr(GString) value = g_string_new(NULL);
    lit_append_value(value, equality->value, observed->type);
    int source = only_source(test, observed, equality->value);
    if (source >= 0 && is_never_stored(test, source, equality->value))
        return note(s, equality,
                    g_strdup_printf("nothing stores %s to %s, so no model can give %s=%s", value->str,
                                    test->locations[source].name, observed->name, value->str));
    return is_unobtainable(s, equality) &&
           note(s, equality,
                g_strdup_printf("whichever store each load reads, the code never ends with %s=%s", observed->name,
                                value->str));
}

/* Whether no execution can give the proposition that truth. */
static gboolean is_impossible(Survey *s, const LitProp *prop, gboolean truth)
{
    if (prop->kind == LIT_PROP_NOT)
        return is_impossible(s, prop->left, !truth);
    if (prop->kind == LIT_PROP_EQUALS || prop->kind == LIT_PROP_TRUE)
        return prop->kind == LIT_PROP_EQUALS && truth && is_impossible_value(s, prop);
    gboolean left = is_impossible(s, prop->left, truth);
    gboolean needs_both = (prop->kind == LIT_PROP_AND) == truth;
    if (left && needs_both)
        return TRUE;
    return is_impossible(s, prop->right, truth) && (left || needs_both);
}

/* Whether values that can each occur cannot occur together. Only a register that is named twice, or a branch, can tie
 * them so in a test of ordering, and so other tests are spared the search. */
static gboolean is_impossible_together(Survey *s, const LitProp *goal)
{
    const LitTest *test = s->analysis->test;
    g_autoptr(GPtrArray) parts = lit_prop_parts(goal);
    gboolean may_be_tied = FALSE;
    for (guint i = 0; i < parts->len; i++) {
        const LitProp *part = parts->pdata[i];
        if (part->kind != LIT_PROP_EQUALS)
            return FALSE;
        for (guint earlier = 0; earlier < i; earlier++)
            may_be_tied |= ((const LitProp *)parts->pdata[earlier])->observed == part->observed;
    }
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        may_be_tied |= ((const LitNode *)nodes->pdata[n])->kind == LIT_NODE_IF;
    for (guint i = 0; i < parts->len; i++)
        may_be_tied &= is_listed(s->analysis, parts->pdata[i]);
    if (!may_be_tied || parts->len < 2 || !is_unobtainable(s, goal))
        return FALSE;
    g_autofree char *words = lit_prop_words(test, goal);
    return note(s, parts->pdata[0],
                g_strdup_printf("whichever store each load reads, the code never ends with %s together", words));
}

LitImpossible lit_find_impossible(const LitAnalysis *analysis)
{
    const LitTest *test = analysis->test;
    Survey s = {.analysis = analysis};
    if (lit_answer(analysis) != LIT_ANSWER_NEVER)
        return s.first;
    gboolean truth = test->quantifier != LIT_FORALL;
    gboolean is_whole =
        is_impossible(&s, test->proposition, truth) || (truth && is_impossible_together(&s, test->proposition));
    if (!s.first.cause)
        return s.first;
    g_autofree char *cause = s.first.cause;
    s.first.is_whole = is_whole;
    s.first.cause = g_strconcat(cause, is_whole ? "; the" : "; that part of the", " condition asks nothing", NULL);
    return s.first;
}
