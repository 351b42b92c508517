#include "syntax/hash.h"

#include <string.h>

static const char *const node_tags[] = {
    [LIT_NODE_CONSTANT] = "constant", [LIT_NODE_REGISTER] = "register",
    [LIT_NODE_ADDRESS] = "address",   [LIT_NODE_OPERATOR] = "operator",
    [LIT_NODE_CHOICE] = "choice",     [LIT_NODE_ASSIGN] = "assign",
    [LIT_NODE_CALL] = "call",         [LIT_NODE_IF] = "if",
    [LIT_NODE_WHILE] = "while",       [LIT_NODE_DO] = "do",
    [LIT_NODE_BREAK] = "break",       [LIT_NODE_CONTINUE] = "continue",
    [LIT_NODE_RETURN] = "return",
};

static const char *type_word(LitType type)
{
    return type == LIT_FLAG ? "flag" : lit_types[type].name;
}

static void append_word(GString *out, const char *word)
{
    g_string_append(g_string_append_c(out, ' '), word);
}

static void encode_call(GString *out, const LitNode *call)
{
    append_word(out, call->builtin->name);
    for (const char *argument = call->arguments; *argument; argument++) {
        if (*argument == LIT_ARG_FLAGS)
            g_string_append_printf(out, " %u", call->flags);
        else if (*argument == LIT_ARG_ORDER)
            append_word(out, lit_orders[call->order].word);
        else if (*argument == LIT_ARG_FAILURE_ORDER)
            append_word(out, lit_orders[call->failure_order].word);
        else if (*argument == LIT_ARG_SCOPE)
            append_word(out, lit_scopes[call->scope].word);
    }
    if (*call->runtime)
        g_string_append_printf(out, " runtime-%s", call->runtime);
    if (call->label)
        g_string_append_printf(out, " :%s", call->label);
}

static void append_address(GString *out, const LitTest *test, const LitNode *address)
{
    append_word(out, test->locations[address->index].name);
    if (address->is_volatile)
        append_word(out, "volatile");
    if (address->is_generic)
        append_word(out, "generic");
}

static void encode_code(GString *out, const LitTest *test, const LitThread *thread, const LitNode *code)
{
    for (const LitNode *node = code; node; node = node->next) {
        g_string_append_c(out, '(');
        g_string_append(out, node_tags[node->kind]);
        append_word(out, type_word(node->type));
        if (node->kind == LIT_NODE_CONSTANT)
            g_string_append_printf(out, " %" G_GINT64_FORMAT, node->value);
        else if (node->kind == LIT_NODE_REGISTER || node->kind == LIT_NODE_ASSIGN)
            append_word(out, thread->registers[node->index].name);
        else if (node->kind == LIT_NODE_ADDRESS)
            append_address(out, test, node);
        else if (node->kind == LIT_NODE_OPERATOR)
            append_word(out, lit_ops[node->op].name);
        else if (node->kind == LIT_NODE_CALL)
            encode_call(out, node);
        else if (node->helper)
            append_word(out, node->helper == LIT_HELPER ? "helper" : "noinline-helper");
        for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++) {
            if (node->children[c]) {
                append_word(out, (char[]){(char)('0' + c), '\0'});
                encode_code(out, test, thread, node->children[c]);
            }
        }
        g_string_append_c(out, ')');
    }
}

static void encode_proposition(GString *out, const LitTest *test, const LitProp *prop)
{
    static const char *const tags[] = {[LIT_PROP_TRUE] = "true",
                                       [LIT_PROP_EQUALS] = "equals",
                                       [LIT_PROP_NOT] = "not",
                                       [LIT_PROP_AND] = "and",
                                       [LIT_PROP_OR] = "or"};
    if (!prop)
        return;
    g_string_append(g_string_append_c(out, '('), tags[prop->kind]);
    if (prop->kind == LIT_PROP_EQUALS)
        g_string_append_printf(out, " %s %" G_GINT64_FORMAT, test->observed[prop->observed].name, prop->value);
    encode_proposition(out, test, prop->left);
    encode_proposition(out, test, prop->right);
    g_string_append_c(out, ')');
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(((const LitLocation *)a)->name, ((const LitLocation *)b)->name);
}

char *lit_test_encode(const LitTest *test)
{
    static const char *const quantifiers[] = {
        [LIT_NO_CONDITION] = "none", [LIT_EXISTS] = "exists", [LIT_NOT_EXISTS] = "~exists", [LIT_FORALL] = "forall"};
    GString *out = g_string_new("litmus 1\n");
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(LitLocation));
    g_array_append_vals(locations, test->locations, (guint)test->n_locations);
    g_array_sort(locations, by_name);
    for (guint l = 0; l < locations->len; l++) {
        const LitLocation *location = &g_array_index(locations, LitLocation, l);
        g_string_append_printf(out, "location %s %s %s", location->name, lit_spaces[location->space].name,
                               type_word(location->type));
        for (int element = 0; element < location->length; element++)
            g_string_append_printf(out, " %" G_GINT64_FORMAT, test->cells[location->first_cell + element].initial);
        g_string_append_c(out, '\n');
    }
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        g_string_append_printf(out, "%s %d %d %d ", thread->on_host ? "host" : "thread", thread->device,
                               thread->work_group, thread->sub_group);
        encode_code(out, test, thread, thread->code);
        g_string_append_c(out, '\n');
    }
    for (int t = 0; t < test->n_threads && test->n_stages > 1; t++) {
        int stage = test->threads[t]->stage;
        g_string_append_printf(out, "stage %d %s\n", stage,
                               stage ? lit_link_names[test->links[stage]] : lit_memory_names[test->memory]);
    }
    if (test->is_direct)
        g_string_append(out, "kernel direct\n");
    for (int o = 0; o < test->n_observed; o++)
        g_string_append_printf(out, "observe %s\n", test->observed[o].name);
    g_string_append_printf(out, "condition %s", quantifiers[test->quantifier]);
    encode_proposition(out, test, test->proposition);
    g_string_append_c(out, '\n');
    return g_string_free(out, FALSE);
}

char *lit_test_hash(const LitTest *test)
{
    g_autofree char *encoding = lit_test_encode(test);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, encoding, -1);
}
