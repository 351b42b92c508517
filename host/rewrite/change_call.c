/* Calls and plain accesses: rewrites each in the form nearest to the one it has. */
#include "rewrite/change.h"
#include "syntax/parse/lexer.h"
#include "syntax/print.h"

#include <string.h>

typedef struct {
    LitEdits *edits;
    const LitTest *test;
    const LitThread *thread;
    GHashTable *strengths; /* a changed call to its LitStrength */
    guint64 retyped;       /* the locations whose parameters become atomic */
} Writer;

/* NULL for an argument that a strength does not set. */
static const char *argument_text(LitStrength strength, LitArgument argument)
{
    LitNode call = {.order = strength.order, .failure_order = strength.failure_order, .scope = strength.scope};
    call.flags = strength.flags;
    return lit_argument_is_mode(argument) ? lit_mode_text(&call, argument) : NULL;
}

static LitLexer lexer_at(const Writer *w, LitPos pos)
{
    LitLexer lexer = {.source = w->test->source, .in_code = TRUE};
    lit_lex_from(&lexer, pos);
    return lexer;
}

static LitSpan token_span(const LitLexer *lexer)
{
    return (LitSpan){lexer->token.pos, lexer->token.pos + lexer->token.length};
}

static gboolean at_type_word(const LitLexer *lexer)
{
    for (LitType type = LIT_INT; type < LIT_TYPES; type++)
        if (lit_lex_at(lexer, lit_types[type].name))
            return TRUE;
    return lit_lex_at(lexer, "unsigned") || lit_lex_at(lexer, "signed");
}

static void retype_parameter(const Writer *w, const LitParameter *parameter)
{
    const char *name = lit_types[w->test->locations[parameter->location].type].atomic_name;
    LitLexer lexer = lexer_at(w, parameter->pos);
    lexer.in_code = FALSE;
    for (; !lit_lex_at(&lexer, "*"); lit_lex_next(&lexer)) {
        if (!at_type_word(&lexer))
            continue;
        LitSpan span = token_span(&lexer);
        span.from -= !*name && w->test->source->text[span.from - 1] == ' ';
        lit_edits_replace(w->edits, span, "%s", name);
        name = "";
    }
}

static gboolean takes_plain_pointer(const LitNode *node)
{
    return lit_node_is_access(node) && (lit_node_is_dereference(node) || node->builtin->traits & LIT_IS_LEGACY);
}

/* A parameter becomes atomic once the thread has no other use for it. */
static void retype_parameters(Writer *w, const GPtrArray *nodes)
{
    guint64 changed = 0;
    guint64 kept = 0;
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (takes_plain_pointer(node))
            *(g_hash_table_contains(w->strengths, node) ? &changed : &kept) |= 1ULL << node->address->index;
        else if (lit_node_is_atomic_access(node))
            kept |= lit_node_plain_locations(node);
    }
    w->retyped = 0;
    for (int p = 0; p < w->thread->n_parameters; p++) {
        const LitParameter *parameter = &w->thread->parameters[p];
        guint64 location = 1ULL << parameter->location;
        if (!parameter->is_atomic && location & changed & ~kept)
            retype_parameter(w, parameter);
        w->retyped |= parameter->is_atomic ? location : location & changed & ~kept;
    }
}

/* The cast, or "", that makes an atomic pointer of the address whose text starts at `start`. */
static char *atomic_cast(const Writer *w, const LitNode *address, LitPos start)
{
    gboolean has_cast = memchr(w->test->source->text + start, '*', (size_t)(address->pos - start)) != NULL;
    if (!has_cast && w->retyped >> address->index & 1)
        return g_strdup("");
    LitSpace space = w->test->locations[address->index].space;
    gboolean names_space = !address->is_generic && !w->thread->on_host && (w->test->is_opencl || space == LIT_LOCAL);
    return g_strdup_printf("(%s%s%s%s *)", address->is_volatile ? "volatile " : "",
                           names_space ? lit_spaces[space].name : "", names_space ? " " : "",
                           lit_types[address->type].atomic_name);
}

/* The address in `*p`, `a[i]` or `((T *)a)[i]`. */
static char *take_address(const Writer *w, const LitNode *access)
{
    LitSpan span = access->spelling.arguments[0];
    char first = w->test->source->text[span.from];
    span.from += first == '*';
    g_autofree char *cast = atomic_cast(w, access->address, span.from);
    if (first != '(') {
        g_autofree char *text = lit_edits_take(w->edits, span);
        return g_strconcat(cast, first == '*' ? "" : "&", g_strchug(text), NULL);
    }
    LitLexer lexer = lexer_at(w, span.from);
    for (int depth = 0; depth || !lit_lex_at(&lexer, "["); lit_lex_next(&lexer))
        depth += lit_lex_at(&lexer, "(") - lit_lex_at(&lexer, ")");
    g_autofree char *base = lit_edits_take(w->edits, (LitSpan){span.from, lexer.token.pos});
    g_autofree char *index = lit_edits_take(w->edits, (LitSpan){lexer.token.pos + 1, span.to - 1});
    return g_strdup_printf("%s%s + (%s)", cast, base, index);
}

/* The value that a store writes out, after any comments around its operator. */
static char *take_value(const Writer *w, const LitNode *store)
{
    const LitSpan *spans = store->spelling.arguments;
    const char *text = w->test->source->text;
    GString *value = g_string_new(NULL);
    for (LitLexer lexer = lexer_at(w, spans[0].to); lexer.previous_end <= spans[1].from; lit_lex_next(&lexer)) {
        const char *comment = memchr(text + lexer.previous_end, '/', (size_t)(lexer.token.pos - lexer.previous_end));
        if (comment)
            g_string_append_len(value, comment, text + lexer.token.pos - comment);
    }
    g_autofree char *written = lit_edits_take(w->edits, spans[1]);
    return g_string_free(g_string_append(value, written), FALSE);
}

/* `value` is NULL for a load. */
static char *atomic_access(const Writer *w, const char *address, const char *value, const LitStrength *strength)
{
    gboolean names_scope = w->test->is_opencl || strength->scope != LIT_DEVICE;
    return g_strdup_printf("atomic_%s_explicit(%s%s%s, %s%s%s)", value ? "store" : "load", address, value ? ", " : "",
                           value ? value : "", lit_orders[strength->order].name, names_scope ? ", " : "",
                           names_scope ? lit_scopes[strength->scope].name : "");
}

static void write_plain(const Writer *w, const LitNode *access, const LitStrength *strength)
{
    g_autofree char *address = take_address(w, access);
    g_autofree char *value = access->operand ? take_value(w, access) : NULL;
    g_autofree char *call = atomic_access(w, address, value, strength);
    lit_edits_replace(w->edits, access->spelling.whole, "%s", call);
}

/* `*p += v` stays a load and then a store, of which one may stay plain. Its index has no access in it. */
static void write_update(const Writer *w, const LitNode *store)
{
    const LitSpelling *spelling = &store->spelling;
    const LitStrength *of_load = g_hash_table_lookup(w->strengths, spelling->partner);
    const LitStrength *of_store = g_hash_table_lookup(w->strengths, store);
    if (!of_load && !of_store)
        return;
    g_autofree char *address = take_address(w, store);
    g_autofree char *plain = lit_edits_take(w->edits, spelling->arguments[0]);
    g_autofree char *old = of_load ? atomic_access(w, address, NULL, of_load) : g_strdup(plain);
    g_autofree char *operand = spelling->arguments[1].to ? take_value(w, store) : g_strdup("1");
    gboolean is_word = !operand[strspn(operand, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.")];
    g_autofree char *value = g_strconcat(old, " ", lit_ops[spelling->update].symbol, is_word ? " " : " (", operand,
                                         is_word ? "" : ")", NULL);
    g_autofree char *text =
        of_store ? atomic_access(w, address, value, of_store) : g_strconcat(plain, " = ", value, NULL);
    lit_edits_replace(w->edits, spelling->whole, "%s", text);
}

static gboolean can_say(const LitBuiltin *builtin, const LitNode *call, LitStrength to)
{
    if (builtin->action != call->builtin->action)
        return FALSE;
    if (call->address)
        return builtin->traits & LIT_HAS_EXPLICIT && builtin->op == call->builtin->op;
    if (builtin->action == LIT_BARRIER)
        return builtin->scope == call->builtin->scope &&
               (builtin->traits & LIT_MAY_TAKE_SCOPE || builtin->scope == to.scope);
    return (strchr(builtin->arguments, LIT_ARG_FLAGS) || to.flags == 1U << LIT_GLOBAL) &&
           (strchr(builtin->arguments, LIT_ARG_ORDER) || to.order == builtin->order) &&
           (strchr(builtin->arguments, LIT_ARG_SCOPE) || to.scope == builtin->scope);
}

/* The call's own function if it can have that strength, or else one with the same arguments, or else any. */
static const LitBuiltin *builtin_for(const LitNode *call, LitStrength to)
{
    if (can_say(call->builtin, call, to))
        return call->builtin;
    const LitBuiltin *found = NULL;
    for (const LitBuiltin *builtin = lit_builtins; builtin->name; builtin++) {
        gboolean is_alike = !call->address && strcmp(builtin->arguments, call->builtin->arguments) == 0;
        if (can_say(builtin, call, to) && (!found || is_alike))
            found = builtin;
    }
    g_assert(found);
    return found;
}

void lit_change_call(LitEdits *edits, const LitNode *call, LitSpan name, LitStrength to, gboolean is_opencl)
{
    const LitBuiltin *builtin = builtin_for(call, to);
    const LitSpan *spans = call->spelling.arguments;
    const char *orders = !call->address ? "" : builtin->action == LIT_COMPARE_EXCHANGE ? "oO" : "o";
    gboolean wants_scope = strchr(call->arguments, LIT_ARG_SCOPE) || to.scope != builtin->scope ||
                           (call->address && builtin != call->builtin && is_opencl);
    gboolean adds_scope = wants_scope && builtin->traits & (LIT_HAS_EXPLICIT | LIT_MAY_TAKE_SCOPE);
    g_autofree char *letters = g_strconcat(builtin->arguments, orders, adds_scope ? "s" : "", NULL);

    lit_edits_replace(edits, name, "%s%s", builtin->name, call->address ? "_explicit" : "");
    int written = 0; /* of the arguments that the call has, those now behind */
    for (const char *letter = letters; *letter; letter++) {
        const char *text = argument_text(to, (LitArgument)*letter);
        if (*letter == call->arguments[written]) {
            if (text && strcmp(text, argument_text(lit_strength_of(call), (LitArgument)*letter)) != 0)
                lit_edits_replace(edits, spans[written], strchr(call->runtime, *letter) ? "runtime(%s)" : "%s", text);
            written++;
        } else if (written) {
            /* The only value that a function implies is the 1 of atomic_inc and atomic_dec. */
            lit_edits_insert(edits, spans[written - 1].to, 0, ", %s", text ? text : "1");
        } else {
            lit_edits_insert(edits, spans[0].from, 0, "%s, ", text);
        }
    }
}

static void write_call(const Writer *w, const LitNode *call, LitStrength to)
{
    LitPos address = call->spelling.arguments[0].from;
    if (takes_plain_pointer(call)) {
        g_autofree char *cast = atomic_cast(w, call->address, address);
        lit_edits_insert(w->edits, address, 0, "%s", cast);
    }
    LitLexer name = lexer_at(w, call->pos);
    lit_change_call(w->edits, call, token_span(&name), to, w->test->is_opencl);
}

static void write_thread(Writer *w)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(w->thread->code);
    retype_parameters(w, nodes);
    /* Backwards, so that what an access encloses has been written before it. */
    for (guint n = nodes->len; n-- > 0;) {
        const LitNode *node = nodes->pdata[n];
        const LitStrength *strength = g_hash_table_lookup(w->strengths, node);
        if (node->spelling.partner) {
            if (node->operand)
                write_update(w, node);
        } else if (strength && lit_node_is_dereference(node)) {
            write_plain(w, node, strength);
        } else if (strength) {
            write_call(w, node, *strength);
        }
    }
}

void lit_change_calls(LitEdits *edits, const LitTest *test, const GArray *changes)
{
    g_autoptr(GHashTable) strengths = g_hash_table_new(NULL, NULL);
    for (guint c = 0; c < changes->len; c++) {
        LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->kind == LIT_CHANGE_CALL)
            g_hash_table_insert(strengths, (gpointer)change->node, &change->to);
    }
    for (int t = 0; t < test->n_threads; t++)
        write_thread(&(Writer){.edits = edits, .test = test, .thread = test->threads[t], .strengths = strengths});
}
