#include "generate/compiler/snippet.h"

#include "generate/compiler/value_cases.h"
#include "syntax/real.h"

#include <string.h>

/* One thread of a shape. The outcome that the shape forbids has `sought` in the register of each load. */
typedef struct {
    struct {
        const char *location;
        gboolean stores;
        LitOrder needed;
        int sought;
    } accesses[2];
    LitOrder fence;
} Role;

/* clang-format off */
typedef struct {
    const char *name;
    Role roles[2];
} Shape;

static const Shape shapes[] = {
    {"SB", {{{{"y", TRUE,  LIT_SEQ_CST, 0}, {"z", FALSE, LIT_SEQ_CST, 0}}, LIT_SEQ_CST},
            {{{"z", TRUE,  LIT_SEQ_CST, 0}, {"y", FALSE, LIT_SEQ_CST, 0}}, LIT_SEQ_CST}}},
    {"MP", {{{{"y", TRUE,  LIT_RELAXED, 0}, {"z", TRUE,  LIT_RELEASE, 0}}, LIT_RELEASE},
            {{{"z", FALSE, LIT_ACQUIRE, 1}, {"y", FALSE, LIT_RELAXED, 0}}, LIT_ACQUIRE}}},
    {"LB", {{{{"y", FALSE, LIT_ACQUIRE, 1}, {"z", TRUE,  LIT_RELEASE, 0}}, LIT_ACQ_REL},
            {{{"z", FALSE, LIT_ACQUIRE, 1}, {"y", TRUE,  LIT_RELEASE, 0}}, LIT_ACQ_REL}}},
};
/* clang-format on */

typedef struct {
    LitTestBuilder *builder;
    const LitPlacement *placement;
    LitType type;
    const Role *role;
    const LitUpdate *update;
    GString *observed; /* the registers that the condition does not name */
} Writer;

static int thread_of(const Writer *w)
{
    return w->builder->n_threads - 1;
}

static LitSpace space_of(const Writer *w)
{
    return w->placement->traits & LIT_ALL_LOCAL ? LIT_LOCAL : LIT_GLOBAL;
}

static void declare(const Writer *w, const char *name, LitType type, LitPointerKind kind, LitValue initial)
{
    LitBuilderLocation location = {.name = name, .type = type, .kind = kind, .initials = {initial}, .length = 1};
    location.space = kind == LIT_PLAIN_POINTER ? LIT_GLOBAL : space_of(w);
    location.is_generic = kind == LIT_ATOMIC_POINTER && w->placement->traits & LIT_VIA_GENERIC;
    lit_builder_declare(w->builder, &location);
}

/* An unobserved result would be an unused one. */
static void write_observed(const Writer *w, LitType type, const char *name, const char *value)
{
    lit_builder_line(w->builder, "%s %s = %s;", lit_types[type].name, name, value);
    g_string_append_printf(w->observed, "%s%d:%s", w->observed->len ? "; " : "", thread_of(w), name);
}

static void write_update(const Writer *w, LitCall call)
{
    const LitUpdate *update = w->update;
    const char *loaded = thread_of(w) ? "*k1" : "*k0";
    g_autofree char *constant = lit_constant_text(update->operand, update->type);
    g_autofree char *initial = lit_constant_text(update->initial, update->type);
    declare(w, "x", update->type, lit_pointer_for(update->builtin), update->initial);
    if (update->is_loaded)
        declare(w, loaded + 1, update->type, LIT_PLAIN_POINTER, update->operand);
    call.builtin = update->builtin;
    call.form = update->form;
    call.address = "x";
    call.operand = update->is_loaded ? loaded : constant;
    call.expected = initial;
    gboolean exchanges = update->builtin->action == LIT_COMPARE_EXCHANGE;
    if (exchanges) {
        lit_builder_line(w->builder, "%s e = %s;", lit_types[update->type].name, initial);
        call.expected = "e";
    }
    g_autofree char *text = lit_call_text(&call);
    if (update->is_used)
        write_observed(w, exchanges ? LIT_INT : update->type, "old", text);
    else
        lit_builder_line(w->builder, "%s;", text);
}

static void write_access(const Writer *w, LitCall call, int which, const char *const *how)
{
    g_assert(w->role); /* a test of lost updates has only updates */
    gboolean stores = w->role->accesses[which].stores;
    gboolean is_spare = g_strv_contains(how, "spare");
    const char *reg = which && !w->role->accesses[0].stores ? "r1" : "r0";
    gboolean compares = !stores && g_strv_contains(how, "cas");
    const char *function = stores ? "store" : compares ? "cas" : "load";
    if (g_strv_contains(how, "rmw"))
        function = stores || lit_is_real(w->type) ? "xchg" : "add";
    call.builtin = lit_function_for(function, LIT_AS_ATOMICS, w->type);
    call.address = w->role->accesses[which].location;
    call.operand = !stores ? "3" : is_spare ? "2" : "1";
    call.expected = reg;
    g_autofree char *text = lit_call_text(&call);
    if (compares)
        lit_builder_line(w->builder, "%s = 3;", reg);
    if (stores || compares)
        lit_builder_line(w->builder, "%s;", text);
    else if (is_spare)
        write_observed(w, w->type, "spare", text);
    else
        lit_builder_line(w->builder, "%s = %s;", reg, text);
}

/* A fence, or an access that only keeps others company. */
static void write_other(const Writer *w, LitCall call, const char *what)
{
    gboolean rereads = strcmp(what, "reread") == 0;
    gboolean sets_flag = strcmp(what, "flag_test_and_set") == 0;
    g_autofree char *name = g_strconcat("atomic_", rereads ? "load" : what, NULL);
    call.builtin = lit_builtin_find(strcmp(what, "fence") == 0 ? "atomic_work_item_fence" : what);
    if (!call.builtin) {
        call.builtin = lit_builtin_find(name);
        call.address = rereads || sets_flag ? "x" : thread_of(w) ? "v" : "u";
        call.operand = "1";
        declare(w, call.address, sets_flag ? LIT_FLAG : LIT_INT, LIT_ATOMIC_POINTER, 0);
    }
    g_autofree char *text = lit_call_text(&call);
    lit_builder_line(w->builder, "%s;", text);
}

/* `which` is 0 or 1 for an access of the shape, and -1 for any other step. */
static LitOrder order_of(const Writer *w, const char *word, int which)
{
    for (LitOrder order = 0; order < LIT_ORDERS; order++)
        if (strcmp(lit_orders[order].word, word) == 0)
            return order;
    if (strcmp(word, "one-way") == 0 && which >= 0)
        return w->role->accesses[which].stores ? LIT_RELEASE : LIT_ACQUIRE;
    g_assert(strcmp(word, "needed") == 0);
    return which < 0 ? w->role->fence : w->role->accesses[which].needed;
}

static LitCall modes_of(const Writer *w, const char *const *words, int which)
{
    LitCall call = {.order = order_of(w, words[1], which), .scope = w->placement->scope, .flags = 1U << space_of(w)};
    const unsigned both = (1U << LIT_SPACES) - 1;
    for (const char *const *how = words + 2; *how; how++) {
        if (strcmp(*how, "narrow") == 0 || strcmp(*how, "wide") == 0)
            call.scope = **how == 'n' ? LIT_WORK_GROUP : LIT_ALL_DEVICES;
        else if (g_str_has_suffix(*how, "-flags"))
            call.flags = **how == 'b' ? both : both ^ call.flags;
        else if (g_str_has_prefix(*how, "runtime-"))
            call.runtime = *how + strlen("runtime-");
        else if (strcmp(*how, "default") == 0)
            call.form = LIT_IMPLICIT;
    }
    return call;
}

static void write_step(const Writer *w, const char *step)
{
    if (strpbrk(step, "{};")) {
        if (strstr(step, "*one"))
            declare(w, "one", LIT_INT, LIT_PLAIN_POINTER, 1);
        if (strstr(step, "*two"))
            declare(w, "two", LIT_INT, LIT_PLAIN_POINTER, 2);
        lit_builder_line(w->builder, "%s", step);
        return;
    }
    g_auto(GStrv) split = g_strsplit(step, " ", -1);
    const char *const *words = (const char *const *)split;
    int which = strcmp(words[0], "first") == 0 ? 0 : strcmp(words[0], "second") == 0 ? 1 : -1;
    LitCall call = modes_of(w, words, which);
    if (which >= 0)
        write_access(w, call, which, words + 2);
    else if (strcmp(words[0], "update") == 0)
        write_update(w, call);
    else
        write_other(w, call, words[0]);
}

static void write_thread(const Writer *w, const char *snippet, GString *condition)
{
    lit_builder_thread(w->builder);
    for (int which = 0, reg = 0; which < 2; which++) {
        declare(w, w->role->accesses[which].location, w->type, LIT_ATOMIC_POINTER, 0);
        if (w->role->accesses[which].stores)
            continue;
        lit_builder_line(w->builder, "%s r%d;", lit_types[w->type].name, reg);
        g_string_append_printf(condition, "%s%d:r%d=%d", condition->len ? " /\\ " : "", thread_of(w), reg++,
                               w->role->accesses[which].sought);
    }
    g_auto(GStrv) steps = g_strsplit(snippet, " | ", -1);
    for (char **step = steps; *step; step++)
        write_step(w, *step);
}

static void write_locations(LitTestBuilder *builder, const GString *observed)
{
    if (observed->len)
        g_string_printf(builder->ending, "locations [%s]\n", observed->str);
}

LitTestBuilder *lit_build_from_snippets(const char *shape, const LitSnippet snippets[2], const LitPlacement *placement,
                                        LitType type)
{
    const Role *roles = ((const Shape *)LIT_ROW(shapes, shape))->roles;
    LitTestBuilder *builder = lit_builder_new(placement->grouping);
    g_autoptr(GString) observed = g_string_new(NULL);
    g_autoptr(GString) condition = g_string_new(NULL);
    Writer w = {.builder = builder, .placement = placement, .type = type, .observed = observed};
    for (int t = 0; t < 2; t++) {
        w.role = &roles[t];
        w.update = snippets[t].update;
        write_thread(&w, snippets[t].steps, condition);
    }
    write_locations(builder, observed);
    g_string_append_printf(builder->ending, "exists (%s)", condition->str);
    return builder;
}

/* Returns FALSE unless every device gives one and the same value. */
static gboolean apply(const LitUpdate *update, LitValue *value)
{
    LitRealResult finals = lit_value_case_finals(
        update->builtin, update->type,
        &(LitValueCase){.initial = *value, .operand = update->operand, .expected = update->initial});
    *value = finals.values[0];
    return finals.is_exact && finals.count == 1;
}

LitTestBuilder *lit_build_lost_update(const LitUpdate updates[2], const LitPlacement *placement)
{
    LitValue alone[2];
    LitValue finals[2];
    for (int t = 0; t < 2; t++) {
        alone[t] = updates[t].initial;
        gboolean is_certain = apply(&updates[t], &alone[t]);
        finals[t] = alone[t];
        if (!is_certain || !apply(&updates[!t], &finals[t]))
            return NULL;
    }
    gboolean shows_in_results = updates[0].is_used && alone[1] != updates[1].initial && alone[0] != updates[0].initial;
    gboolean shows_at_end = alone[0] != finals[0] && alone[0] != finals[1];
    if (!shows_in_results && !shows_at_end)
        return NULL;
    LitTestBuilder *builder = lit_builder_new(placement->grouping);
    g_autoptr(GString) observed = g_string_new(NULL);
    for (int t = 0; t < 2; t++) {
        lit_builder_thread(builder);
        write_step(&(Writer){.builder = builder, .placement = placement, .update = &updates[t], .observed = observed},
                   "update relaxed");
    }
    write_locations(builder, observed);
    lit_append_number(g_string_append(builder->ending, "forall (x="), finals[0], updates[0].type);
    if (finals[1] != finals[0])
        lit_append_number(g_string_append(builder->ending, " \\/ x="), finals[1], updates[0].type);
    if (!shows_at_end) {
        lit_append_number(g_string_append(builder->ending, ") /\\ ~(0:old="), updates[0].initial, updates[0].type);
        lit_append_number(g_string_append(builder->ending, " /\\ 1:old="), updates[1].initial, updates[1].type);
    }
    g_string_append_c(builder->ending, ')');
    return builder;
}
