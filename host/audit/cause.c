/* The alterations that can be are made to the test itself, and as many are taken back as leave it broken. */
#include "audit/alterations.h"

#include "audit/novelty.h"
#include "record/result.h"
#include "syntax/parse/parse.h"
#include "text/text.h"

#include <string.h>

enum { MAX_TRIES = 8 }; /* of single alterations */

LitTest *lit_test_copy(const LitTest *test)
{
    return lit_parse_lifted(test->source->path, test->source->text, NULL);
}

/* A store has no result, and a load no operand. */
static gboolean can_try(const LitAlteration *alteration)
{
    const LitNode *before = alteration->before;
    const LitNode *after = alteration->after;
    if (alteration->kind != LIT_ALTERED_KIND || !lit_node_is_update(before) || lit_node_is_update(after))
        return alteration->kind <= LIT_ALTERED_KIND;
    if (!lit_node_does(before, LIT_MODIFY))
        return FALSE;
    if (lit_node_does(after, LIT_LOAD))
        return before->operand->kind == LIT_NODE_CONSTANT;
    return before->spelling.statement.to > 0 &&
           (before->builtin->op == LIT_OP_REPLACE || after->operand->kind == LIT_NODE_CONSTANT);
}

static void change_kind(LitNode *node, const LitNode *after)
{
    if (lit_node_does(after, LIT_LOAD))
        node->operand = NULL;
    else if (lit_node_does(node, LIT_MODIFY) && node->builtin->op != LIT_OP_REPLACE)
        node->operand = after->operand;
    if (lit_node_is_update(after) && !lit_node_does(node, LIT_COMPARE_EXCHANGE))
        return;
    node->builtin = after->builtin;
    node->order = after->order;
}

static void apply(LitNode *node, const LitAlteration *alteration)
{
    const LitNode *after = alteration->after;
    if (!after) {
        node->builtin = lit_builtin_find("atomic_work_item_fence");
        node->order = LIT_RELAXED;
        node->flags = 0;
    } else if (alteration->kind == LIT_ALTERED_ORDER) {
        node->order = after->order;
    } else if (alteration->kind == LIT_ALTERED_FAILURE_ORDER) {
        node->failure_order = after->failure_order;
    } else if (alteration->kind == LIT_ALTERED_SCOPE) {
        node->scope = after->scope;
    } else if (alteration->kind == LIT_ALTERED_FLAGS) {
        node->flags &= after->flags;
    } else if (node->builtin == alteration->before->builtin) {
        change_kind(node, after);
    }
}

/* Whether the alterations that matter so far break the test as the compiler did. */
static gboolean breaks(const GArray *alterations, const LitAnalysis *original, LitNovelty novelty)
{
    g_autoptr(LitTest) copy = lit_test_copy(original->test);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(original->test);
    g_autoptr(GPtrArray) copies = lit_test_nodes(copy);
    gboolean is_altered = FALSE;
    for (guint a = 0, place = 0; a < alterations->len; a++) {
        const LitAlteration *alteration = &g_array_index(alterations, LitAlteration, a);
        if (alteration->matters && g_ptr_array_find(nodes, alteration->before, &place))
            apply(copies->pdata[place], alteration);
        is_altered |= alteration->matters;
    }
    if (!is_altered)
        return FALSE;
    g_auto(LitContrasted) contrasted = lit_contrast_with(original, copy);
    return contrasted.verdict == LIT_JUDGED_BROKEN && contrasted.novelty == novelty;
}

static void set_matters(GArray *alterations, const char *cause, gboolean matters)
{
    for (guint a = 0; a < alterations->len; a++) {
        LitAlteration *alteration = &g_array_index(alterations, LitAlteration, a);
        if (!cause || strcmp(alteration->cause, cause) == 0)
            alteration->matters = matters && can_try(alteration);
    }
}

/* Sorted, each once. */
static GPtrArray *causes_that_matter(const GArray *alterations)
{
    GPtrArray *causes = g_ptr_array_new();
    for (guint a = 0; a < alterations->len; a++) {
        const LitAlteration *alteration = &g_array_index(alterations, LitAlteration, a);
        if (alteration->matters && !g_ptr_array_find_with_equal_func(causes, alteration->cause, g_str_equal, NULL))
            g_ptr_array_add(causes, (char *)alteration->cause);
    }
    g_ptr_array_sort(causes, lit_compare_texts);
    return causes;
}

/* Those of one cause go first, as one fault. A barrier that only some threads lost would be another fault. */
static gboolean confirm(GArray *alterations, const LitAnalysis *original, LitNovelty novelty)
{
    set_matters(alterations, NULL, TRUE);
    if (!breaks(alterations, original, novelty))
        return FALSE;
    g_autoptr(GPtrArray) causes = causes_that_matter(alterations);
    for (guint t = causes->len; t-- > 0;) {
        set_matters(alterations, causes->pdata[t], FALSE);
        if (!breaks(alterations, original, novelty))
            set_matters(alterations, causes->pdata[t], TRUE);
    }
    for (guint a = alterations->len, tries = 0; a-- > 0 && tries < MAX_TRIES;) {
        LitAlteration *alteration = &g_array_index(alterations, LitAlteration, a);
        if (!alteration->matters || lit_node_does(alteration->before, LIT_BARRIER))
            continue;
        tries++;
        alteration->matters = FALSE;
        alteration->matters = !breaks(alterations, original, novelty);
    }
    return TRUE;
}

/* What was tried is harmless, so the likeliest of the rest is named. */
static void suspect(GArray *alterations)
{
    LitAltered likeliest = LIT_ALTERED_OTHERWISE;
    for (guint a = 0; a < alterations->len; a++) {
        const LitAlteration *alteration = &g_array_index(alterations, LitAlteration, a);
        likeliest = can_try(alteration) ? likeliest : MIN(likeliest, alteration->kind);
    }
    for (guint a = 0; a < alterations->len; a++) {
        LitAlteration *alteration = &g_array_index(alterations, LitAlteration, a);
        alteration->matters = !can_try(alteration) && alteration->kind == likeliest;
    }
}

void lit_find_cause(LitJudgement *judgement, const LitAnalysis *original)
{
    judgement->is_confirmed = confirm(judgement->alterations, original, judgement->novelty);
    if (!judgement->is_confirmed)
        suspect(judgement->alterations);
    g_autoptr(GPtrArray) causes = causes_that_matter(judgement->alterations);
    g_ptr_array_add(causes, NULL);
    judgement->cause =
        causes->len > 1 ? g_strjoinv(LIT_CAUSE_SEPARATOR, (char **)causes->pdata) : g_strdup(LIT_NO_CAUSE);
}
