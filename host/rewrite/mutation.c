#include "rewrite/mutation.h"

#include "syntax/real.h"

#include <string.h>

int lit_mutation_roll(LitMutation *m, int choices)
{
    return g_rand_int_range(m->random, 0, choices);
}

const char *lit_mutation_text(LitMutation *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(m->strings, text);
}

const char *lit_source_of(LitMutation *m, LitSpan span)
{
    return g_string_chunk_insert_len(m->strings, m->test->source->text + span.from, span.to - span.from);
}

const char *lit_fresh_name(LitMutation *m, char letter)
{
    for (;;) {
        const char *name = lit_mutation_text(m, "%c%d", letter, m->n_names++);
        if (!strstr(m->test->source->text, name))
            return name;
    }
}

gboolean lit_splice(LitMutation *m, LitSpan span, const char *text)
{
    g_string_insert(g_string_erase(m->text, span.from, span.to - span.from), span.from, text);
    return TRUE;
}

LitNode lit_verbatim(const char *text)
{
    return (LitNode){.kind = LIT_NODE_CONSTANT, .label = text};
}

static gboolean print_verbatim(LitPrinter *p, const LitNode *node)
{
    if (node->kind != LIT_NODE_CONSTANT || !node->label)
        return FALSE;
    g_string_append(p->out, node->label);
    return TRUE;
}

const char *lit_code_of(LitMutation *m, const LitNode *expression)
{
    g_autoptr(GString) out = g_string_new(NULL);
    LitPrinter p = {
        .out = out, .test = m->test, .thread = m->thread, .register_prefix = "", .override = print_verbatim};
    lit_print_expression(&p, expression);
    return g_string_chunk_insert(m->strings, out->str);
}

static const char *number(LitMutation *m, int value)
{
    if (!m->input || lit_mutation_roll(m, 4) == 0)
        return lit_mutation_text(m, "%d", value);
    if (value == LIT_INPUT_VALUE)
        return lit_mutation_text(m, "(*%s)", m->input);
    return lit_mutation_text(m, "(*%s %c %d)", m->input, value < LIT_INPUT_VALUE ? '-' : '+',
                             ABS(value - LIT_INPUT_VALUE));
}

static const char *draw_register(LitMutation *m, LitPos place)
{
    const char *name = NULL;
    int seen = 0;
    for (const LitNode *node = m->thread->code; node && node->spelling.statement.to <= place; node = node->next)
        if (node->kind == LIT_NODE_ASSIGN && !lit_is_real(node->type) && lit_mutation_roll(m, ++seen) == 0)
            name = m->thread->registers[node->index].name;
    return name;
}

static const char *condition(LitMutation *m, gboolean holds, LitPos place)
{
    const char *equals = holds ? "==" : "!=";
    const char *differs = holds ? "!=" : "==";
    int source = lit_mutation_roll(m, 8);
    const char *r = source < 2 ? draw_register(m, place) : NULL;
    if (r && source == 0)
        return lit_mutation_text(m, "((%s * (%s + 1)) & 1) %s 0", r, r, equals);
    if (r)
        return lit_mutation_text(m, "((%s * %s) & 7) %s 5", r, r, differs);
    if (!m->input || source == 2)
        return holds ? "1" : "0";
    if (source < 5)
        return lit_mutation_text(m, "*%s %s %d", m->input, equals, LIT_INPUT_VALUE);
    return lit_mutation_text(m, "*%s %s %d", m->input, holds ? ">" : "<=", lit_mutation_roll(m, LIT_INPUT_VALUE));
}

const char *lit_expand(LitMutation *m, const char *pattern, const char *code, LitPos place)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const char *registers[2] = {NULL};
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            g_string_append_c(out, *at);
        } else if (*++at == 'S') {
            g_string_append(out, code);
        } else if (*at == 'T' || *at == 'F') {
            g_string_append(out, condition(m, *at == 'T', place));
        } else if (g_ascii_isdigit(*at)) {
            g_string_append(out, number(m, *at - '0'));
        } else {
            const char **name = &registers[*at == 'j'];
            *name = *name ? *name : lit_fresh_name(m, 't');
            g_string_append(out, *name);
        }
    }
    return g_string_chunk_insert(m->strings, out->str);
}

GPtrArray *lit_statements(const LitThread *thread)
{
    GPtrArray *nodes = lit_nodes(thread->code);
    guint kept = 0;
    for (guint n = 0; n < nodes->len; n++)
        if (((const LitNode *)nodes->pdata[n])->spelling.statement.to)
            nodes->pdata[kept++] = nodes->pdata[n];
    g_ptr_array_set_size(nodes, (int)kept);
    return nodes;
}

gboolean lit_is_worth_rewriting(const LitMutation *m, const LitNode *node)
{
    return lit_node_does(node, LIT_FENCE) || (lit_node_is_access(node) && m->written >> node->address->index & 1);
}

const LitNode *lit_draw_call(LitMutation *m, LitCallFilter *fits)
{
    const LitNode *call = NULL;
    int seen = 0;
    g_autoptr(GPtrArray) nodes = lit_nodes(m->thread->code);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_is_worth_rewriting(m, nodes->pdata[n]) && fits(m, nodes->pdata[n]) && lit_mutation_roll(m, ++seen) == 0)
            call = nodes->pdata[n];
    return call;
}
