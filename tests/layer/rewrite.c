/* Each chosen call becomes a statement expression that evaluates the arguments once, and then makes either the faulty
 * call or the one that was written. */
#include "rewrite.h"

#include "neighbour.h"

#include <string.h>

/* Overloads carry the address space; the macros take the type from the $t of the call around them. */
static const char prelude[] =
    "#define $helper static inline __attribute__((overloadable, always_inline, unused))\n"
    "#define $view(space, type, name) \\\n"
    "  $helper volatile space type *name(const volatile space void *p) { return (volatile space type *)p; }\n"
    "#define $views(space, is_local) \\\n"
    "  $view(space, ushort, $shorts) $view(space, uint, $words) $view(space, ulong, $longs) \\\n"
    "  $helper bool $is_local(const volatile space void *p) { return is_local; }\n"
    "$views(global, false)\n"
    "$views(local, true)\n"
    "#if __OPENCL_C_VERSION__ == 200 || defined __opencl_c_generic_address_space\n"
    "$views(generic, false)\n"
    "#endif\n"
    "$helper bool $is_rare(ulong n)\n"
    "{\n"
    "  n *= 0x9e3779b97f4a7c15UL;\n"
    "  return (n ^ n >> 32) * 0x9e3779b97f4a7c15UL < ULONG_MAX / $one_in;\n"
    "}\n"
    "#define $pun union { ulong $wide; $t $typed; } $both = {0}\n"
    "#define $bits(value) ({ $t $in = (value); $pun; $both.$typed = $in; $both.$wide; })\n"
    "#define $value(bits) ({ ulong $out = (bits); $pun; $both.$wide = $out; $both.$typed; })\n"
    "#define $flip(value) $value($bits(value) ^ 1UL << (8 * sizeof($t) - 1))\n"
    "#define $least ($t)(($t)-1 < 0 ? 1UL << (8 * sizeof($t) - 1) : 0)\n"
    "#define $greatest ($t)~(ulong)$least\n"
    "#define $get(p) $value(sizeof($t) == 8 ? *$longs(p) : *$words(p))\n"
    "#define $put(p, value) \\\n"
    "  ({ ulong $new = $bits(value); if (sizeof($t) == 8) *$longs(p) = $new; else *$words(p) = $new; })\n"
    "#define $swap(p, from, to) ({ $t $to = (to); ulong $old = $bits(from), $new = $bits($to); \\\n"
    "  sizeof($t) == 8 ? __sync_bool_compare_and_swap($longs(p), $old, $new) \\\n"
    "                  : __sync_bool_compare_and_swap($words(p), (uint)$old, (uint)$new); })\n"
    "#define $fence(order) if ($order != memory_order_relaxed) \\\n"
    "  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, order, $scope)\n"
    "#line 1\n";

typedef struct {
    Role role;
    const char *type, *name, *fallback;
} Variable;

static const Variable variables[] = {
    {ADDRESS, "__auto_type", "$p", NULL},
    {VALUE, "$t", "$v", NULL},
    {EXPECTED, "__auto_type", "$expected", NULL},
    {COMPARED, "$t", "$compared", NULL},
    {FLAGS, "const cl_mem_fence_flags", "$flags", NULL},
    {ORDER, "const memory_order", "$order", "memory_order_seq_cst"},
    {FAILURE_ORDER, "const memory_order", "$failure", "memory_order_seq_cst"},
    {SCOPE, "const memory_scope", "$scope", "memory_scope_device"},
};

typedef struct {
    const Source *source;
    const GArray *pieces; /* only if the fault has a neighbour or a place */
    const CallFault *fault;
    GString *out;
} Rewriter;

static void rewrite_span(const Rewriter *rewriter, Span span);

static const Variable *variable_of(Role role)
{
    const Variable *variable = variables;
    while (variable->role != role)
        variable++;
    return variable;
}

/* Appends our own code, whose names get a prefix that keeps them apart from the program's. */
static void emit(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void emit(GString *out, const char *format, ...)
{
    g_autoptr(GString) code = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(code, format, arguments);
    va_end(arguments);
    g_string_replace(code, "$", "__fault_", 0);
    g_string_append(out, code->str);
}

GString *new_prelude(void)
{
    const char *one_in = g_getenv("FAULT_ONE_IN");
    GString *out = g_string_new(NULL);
    emit(out, "#define $one_in %s\n%s", one_in ? one_in : "1000", prelude);
    return out;
}

static char *call_text(const Call *call, gboolean is_explicit, size_t n_arguments)
{
    GString *text = g_string_new(call->builtin->result ? "$r = " : "");
    g_string_append_printf(text, "%s%s(", call->name, is_explicit ? "_explicit" : "");
    for (size_t a = 0; a < n_arguments; a++)
        g_string_append_printf(text, "%s%s", a ? ", " : "", variable_of(call->builtin->full[a])->name);
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static gboolean is_unused(const Source *source, const Call *call)
{
    Span before = {.start = call->span.start, .end = call->span.start};
    while (before.start > 0 && !strchr(";{}", source->code[before.start - 1]))
        before.start--;
    g_autofree char *lead = source_code(source, before);
    const char *after = source->code + call->span.end;
    return after[strspn(after, " \t\r\n")] == ';' &&
           matches_whole("\\s*(else\\s+)?((if|while)\\s*(\\(([^()]|(?-2))*\\))\\s*)?(\\(void\\)\\s*)?", lead);
}

static int form_of(const Call *call)
{
    return call_argument(call, SCOPE) ? 2 : call_argument(call, ORDER) != NULL;
}

static char *faulty_branch(const Rewriter *rewriter, const Call *call)
{
    const Builtin *builtin = call->builtin;
    gboolean is_ordered = call_is_ordered(call);
    g_autofree char *sound = call_text(call, is_ordered && builtin->access != FENCE, strlen(builtin->full));
    g_autofree char *next = g_strdup_printf("(%s)", builtin->next ? builtin->next : "$v");
    const char form[] = {(char)('0' + form_of(call)), '\0'};
    const char *const meanings[][2] = {
        {"$call", sound},
        {"$next", next},
        {"$form", form},
        {"$unused", is_unused(rewriter->source, call) ? "1" : "0"},
        {"$enter", is_ordered ? "$fence(memory_order_acq_rel)" : ""},
        {"$leave", is_ordered ? "$fence($order)" : ""},
    };
    GString *code = g_string_new(NULL);
    g_string_printf(code, "if (1%s) { %s } else ", rewriter->fault->when, rewriter->fault->instead);
    for (size_t m = 0; m < G_N_ELEMENTS(meanings); m++)
        g_string_replace(code, meanings[m][0], meanings[m][1], 0);
    return g_string_free(code, FALSE);
}

/* An expression that has the type of the object's value. */
static const char *value_of(const Call *call)
{
    if (g_str_has_prefix(call->name, "atomic_flag"))
        return "0";
    if (call_is_ordered(call) || strcmp(call->name, "atomic_init") == 0)
        return "atomic_load_explicit($p, memory_order_relaxed, memory_scope_work_group)";
    return "*$p + 0";
}

static void declare_arguments(const Rewriter *rewriter, const Call *call)
{
    GString *out = rewriter->out;
    for (const char *role = call->builtin->full; *role; role++) {
        const Variable *variable = variable_of(*role);
        const Span *argument = call_argument(call, *role);
        if (argument) {
            emit(out, "%s %s = (", variable->type, variable->name);
            rewrite_span(rewriter, *argument);
            emit(out, "); ");
        } else {
            emit(out, "%s %s = %s; ", variable->type, variable->name, variable->fallback);
        }
        if (*role == ADDRESS)
            emit(out, "typedef __typeof__(%s) $t; ", value_of(call));
    }
}

static void rewrite_call(const Rewriter *rewriter, const Call *call)
{
    const char *result = call->builtin->result;
    g_autofree char *faulty = faulty_branch(rewriter, call);
    g_autofree char *branches =
        rewriter->fault->neighbour.sides
            ? branch_for_each_neighbour(rewriter->source, rewriter->pieces, call, &rewriter->fault->neighbour, faulty)
            : g_strdup(faulty);
    g_autofree char *written = call_text(call, call->is_explicit, call->n_arguments);
    emit(rewriter->out, "({ ");
    declare_arguments(rewriter, call);
    if (result)
        emit(rewriter->out, "%s $r; ", result);
    emit(rewriter->out, "%s{ %s; } %s})", branches, written, result ? "$r; " : "");
}

static void rewrite_span(const Rewriter *rewriter, Span span)
{
    const char *text = rewriter->source->text;
    int copied = span.start;
    for (Call call; find_call(rewriter->source, span, &call);) {
        if (matches_whole(rewriter->fault->builtins, call.name) &&
            stands_at(rewriter->pieces, &call, rewriter->fault->place)) {
            g_string_append_len(rewriter->out, text + copied, call.span.start - copied);
            rewrite_call(rewriter, &call);
            span.start = copied = call.span.end;
        } else {
            span.start = call.arguments[0].start;
        }
    }
    g_string_append_len(rewriter->out, text + copied, span.end - copied);
}

char *rewrite_calls(const char *text, const CallFault *fault)
{
    g_auto(Source) source = source_open(text);
    g_autoptr(GArray) pieces = fault->neighbour.sides || fault->place != ANYWHERE ? split_pieces(&source) : NULL;
    Rewriter rewriter = {.source = &source, .pieces = pieces, .fault = fault, .out = new_prelude()};
    rewrite_span(&rewriter, (Span){.start = 0, .end = (int)strlen(text)});
    return g_string_free(rewriter.out, FALSE);
}
