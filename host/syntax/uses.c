#include "syntax/uses.h"

#include "syntax/needs.h"

#include <string.h>

static const char *const distances[LIT_SCOPES] = {
    [LIT_SUB_GROUP] = "one-sub-group", [LIT_WORK_GROUP] = "one-work-group", [LIT_DEVICE] = "across-work-groups"};
static const char both_flags[] = "both-flags";

static char *form_of(const LitBuiltin *builtin, gboolean has_order, gboolean has_scope)
{
    gboolean is_optional = (builtin->traits & (LIT_HAS_EXPLICIT | LIT_MAY_TAKE_SCOPE)) != 0;
    return g_strconcat(builtin->name, builtin->traits & LIT_HAS_EXPLICIT && has_order ? "_explicit" : "",
                       is_optional && has_scope ? "+scope" : "", NULL);
}

static char *failure_of(LitOrder order)
{
    return g_strconcat("failure:", lit_orders[order].word, NULL);
}

char *lit_typed_use(const char *form, LitType type)
{
    return g_strconcat(form, ":", type == LIT_FLAG ? "flag" : lit_types[type].name, NULL);
}

static void clear_use(gpointer use)
{
    g_free(((LitUse *)use)->word);
}

static void list(GArray *uses, const char *topic, const char *word)
{
    g_array_append_vals(uses, &(LitUse){.topic = topic, .word = g_strdup(word)}, 1);
}

static void list_forms(GArray *uses, const LitBuiltin *builtin)
{
    const LitBuiltin *access = builtin->action < LIT_FENCE ? builtin : NULL;
    const char *topic = access ? "access" : "fence";
    g_array_append_vals(uses, &(LitUse){.topic = topic, .word = form_of(builtin, FALSE, FALSE), .access = access}, 1);
    if (builtin->traits & LIT_HAS_EXPLICIT)
        g_array_append_vals(uses, &(LitUse){.topic = topic, .word = form_of(builtin, TRUE, FALSE), .access = access},
                            1);
    if (builtin->traits & (LIT_HAS_EXPLICIT | LIT_MAY_TAKE_SCOPE))
        g_array_append_vals(uses, &(LitUse){.topic = topic, .word = form_of(builtin, TRUE, TRUE), .access = access}, 1);
}

GArray *lit_all_uses(void)
{
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(LitUse));
    g_array_set_clear_func(uses, clear_use);
    for (int are_fences = 0; are_fences <= 1; are_fences++)
        for (const LitBuiltin *builtin = lit_builtins; builtin->name; builtin++)
            if (!(builtin->traits & LIT_IS_FOREIGN) && (builtin->action >= LIT_FENCE) == are_fences)
                list_forms(uses, builtin);
    for (LitType type = LIT_FLAG; type < LIT_TYPES; type++)
        if (lit_types[type].atomic_name)
            list(uses, "type", lit_types[type].atomic_name);
    for (LitOrder order = 0; order < LIT_ORDERS; order++)
        list(uses, "order", lit_orders[order].name);
    for (LitOrder order = 0; order < LIT_ORDERS; order++)
        if (order == LIT_SEQ_CST || !lit_order_releases(order))
            g_array_append_vals(uses, &(LitUse){.topic = "order", .word = failure_of(order)}, 1);
    for (LitScope scope = LIT_SUB_GROUP; scope < LIT_SCOPES; scope++)
        list(uses, "scope", lit_scopes[scope].name);
    const struct {
        const char *topic, *words[7];
    } others[] = {
        {"flags", {lit_spaces[LIT_GLOBAL].fence_flag, lit_spaces[LIT_LOCAL].fence_flag, both_flags}},
        {"run time", {"runtime-order", "runtime-scope", "runtime-flags"}},
        {"pointer", {lit_spaces[LIT_GLOBAL].name, lit_spaces[LIT_LOCAL].name, "generic", "plain"}},
        {"placement", {distances[LIT_SUB_GROUP], distances[LIT_WORK_GROUP], distances[LIT_DEVICE], "host"}},
        {"commands",
         {lit_link_names[LIT_BY_QUEUE], lit_link_names[LIT_BY_EVENT], lit_link_names[LIT_BY_FINISH],
          lit_link_names[LIT_BY_FLUSH_FINISH], "map", lit_memory_names[LIT_BUFFER], lit_memory_names[LIT_COARSE_SVM]}},
    };
    for (size_t o = 0; o < G_N_ELEMENTS(others); o++)
        for (size_t w = 0; w < G_N_ELEMENTS(others[o].words) && others[o].words[w]; w++)
            list(uses, others[o].topic, others[o].words[w]);
    return uses;
}

static void use(GHashTable *words, const char *word)
{
    if (word)
        g_hash_table_add(words, g_strdup(word));
}

static void use_call(GHashTable *words, const LitTest *test, const LitNode *call)
{
    const LitBuiltin *builtin =
        call->builtin->traits & LIT_IS_FOREIGN ? lit_builtin_find("atomic_work_item_fence") : call->builtin;
    const LitNode *address = call->address;
    if (address)
        use(words, address->is_generic ? "generic" : lit_spaces[test->locations[address->index].space].name);
    if (lit_node_is_dereference(call)) {
        use(words, "plain");
        return;
    }
    g_autofree char *form = form_of(builtin, strchr(call->arguments, LIT_ARG_ORDER) != NULL,
                                    strchr(call->arguments, LIT_ARG_SCOPE) != NULL);
    use(words, form);
    if (address) {
        g_hash_table_add(words, lit_typed_use(form, address->type));
        use(words, lit_types[address->type].atomic_name);
    } else if (call->flags) {
        use(words,
            call->flags == (1U << LIT_SPACES) - 1 ? both_flags : lit_spaces[g_bit_nth_lsf(call->flags, -1)].fence_flag);
    }
    if (builtin->traits & LIT_HAS_EXPLICIT || strchr(builtin->arguments, LIT_ARG_ORDER)) {
        use(words, lit_orders[call->order].name);
        use(words, lit_scopes[call->scope].name);
    }
    for (const char *mode = call->runtime; *mode; mode++)
        use(words, *mode == LIT_ARG_FLAGS   ? "runtime-flags"
                   : *mode == LIT_ARG_SCOPE ? "runtime-scope"
                                            : "runtime-order");
    if (builtin->action == LIT_COMPARE_EXCHANGE)
        g_hash_table_add(words, failure_of(call->failure_order));
}

static void use_thread(GHashTable *words, const LitTest *test, int t)
{
    const LitThread *thread = test->threads[t];
    if (thread->stage > 0) {
        use(words, lit_link_names[test->links[thread->stage]]);
        use(words, lit_memory_names[test->memory]);
    }
    if (thread->on_host) {
        use(words, test->n_stages > 1 ? "map" : "host");
        return;
    }
    for (int other = 0; other < t; other++)
        if (test->threads[other]->stage == thread->stage)
            use(words, distances[lit_threads_distance(test, t, other)]);
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    for (guint n = 0; n < nodes->len; n++)
        if (((const LitNode *)nodes->pdata[n])->kind == LIT_NODE_CALL)
            use_call(words, test, nodes->pdata[n]);
}

GStrv lit_test_uses(const LitTest *test)
{
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int t = 0; t < test->n_threads; t++)
        use_thread(words, test, t);
    g_auto(GStrv) needs = lit_features_keys(lit_test_needs(test));
    for (char **need = needs; *need; need++)
        use(words, *need);
    g_autofree gpointer *keys = g_hash_table_get_keys_as_array(words, NULL);
    return g_strdupv((char **)keys);
}
