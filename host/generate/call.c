#include "generate/call.h"

#include "syntax/print.h"

#include <string.h>

char *lit_call_text(const LitCall *call)
{
    const LitBuiltin *builtin = call->builtin;
    gboolean is_explicit = builtin->traits & LIT_HAS_EXPLICIT && call->form != LIT_IMPLICIT;
    gboolean has_scope = builtin->traits & (LIT_HAS_EXPLICIT | LIT_MAY_TAKE_SCOPE) && call->form == LIT_WITH_SCOPE;
    LitNode modes = {.order = call->order, .scope = call->scope, .flags = call->flags};
    static const LitOrder ladder[] = {LIT_RELAXED, LIT_ACQUIRE, LIT_SEQ_CST};
    int rung = lit_order_acquires(call->order) + (call->order == LIT_SEQ_CST) - call->failure_weakening;
    modes.failure_order = ladder[MAX(rung, 0)];
    g_strlcpy(modes.runtime, call->runtime ? call->runtime : "", sizeof modes.runtime);
    const char *orders = builtin->action == LIT_COMPARE_EXCHANGE ? "oO" : "o";
    g_stpcpy(g_stpcpy(g_stpcpy(modes.arguments, builtin->arguments), is_explicit ? orders : ""), has_scope ? "s" : "");

    GString *out = g_string_append(g_string_new(builtin->name), is_explicit ? "_explicit(" : "(");
    for (const char *letter = modes.arguments; *letter; letter++) {
        LitArgument argument = (LitArgument)*letter;
        g_string_append(out, letter == modes.arguments ? "" : ", ");
        if (lit_argument_is_mode(argument))
            lit_print_mode(out, &modes, argument);
        else if (argument == LIT_ARG_EXPECTED || argument == LIT_ARG_COMPARAND)
            g_string_append_printf(out, "%s%s", argument == LIT_ARG_EXPECTED ? "&" : "", call->expected);
        else
            g_string_append(out, argument == LIT_ARG_ADDRESS ? call->address : call->operand);
    }
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

const LitBuiltin *lit_function_for(const char *word, LitAccessKind kind, LitType type)
{
    static const struct {
        const char *word, *c11, *legacy;
    } irregular[] = {
        {"load", "load", NULL},
        {"store", "store", NULL},
        {"init", "init", NULL},
        {"xchg", "exchange", "xchg"},
        {"cas", "compare_exchange_strong", "cmpxchg"},
        {"weak-cas", "compare_exchange_weak", NULL},
        {"tas", "flag_test_and_set", NULL},
        {"clear", "flag_clear", NULL},
    };
    gboolean is_legacy = kind == LIT_AS_LEGACY || kind == LIT_AS_ATOM;
    const char *start = kind == LIT_AS_ATOM ? "atom_" : is_legacy ? "atomic_" : "atomic_fetch_";
    const char *ending = word;
    for (size_t i = 0; i < G_N_ELEMENTS(irregular); i++) {
        if (strcmp(irregular[i].word, word) == 0) {
            start = is_legacy ? start : "atomic_";
            ending = is_legacy ? irregular[i].legacy : irregular[i].c11;
        }
    }
    g_autofree char *name = g_strconcat(start, ending, NULL);
    const LitBuiltin *builtin = lit_builtin_find(name);
    /* No feature of cl_ext_float_atomics promises atomic_init, and compilers lack it. */
    gboolean is_promised = type != LIT_HALF || strcmp(word, "init") != 0;
    return builtin && is_promised && lit_builtin_takes(builtin, type) ? builtin : NULL;
}
