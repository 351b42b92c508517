#include "generate/series.h"

#include "generate/compiler/builder.h"
#include "generate/rounds.h"
#include "syntax/real.h"

#include <string.h>

/* clang-format off */
typedef struct {
    const char *word, *rounds, *phrase;
} Series;

static const Series all_series[] = {
    {"swaps",       "store xchg cas weak-cas failing-cas", "stores, exchanges and compare-exchanges"},
    {"sums",        "add sub min max failing-weak-cas",    "sums, minima, maxima and a weak compare-exchange that fails"},
    {"bits",        "or xor and tas clear",                "bitwise updates and the functions of atomic_flag"},
    {"fences",      "acq-rel rel-acq-add acq-rel-both acq-rel-1x rel-acq-both", "fences of one flag and of both, beside stores and updates"},
    {"sc-fences",   "sc sc-add sc-both",                   "seq_cst fences of one flag and of both, beside stores and updates"},
    {"mem-fences",  "mem-both mem-1x rw-both rw-1x",       "the fences of OpenCL 1.x, of both flags or beside its atomics"},
    {"wg-barriers", "wg-barrier wg-barrier-both",          "work-group barriers whose scope holds the other thread"},
    {"sg-barriers", "sg-barrier sg-barrier-both",          "sub-group barriers whose scope holds the other thread"},
    /* A sound seq_cst update tends to hide a weak one before it, so store buffering has only two rounds. */
    {"exchanges",   "cas xchg",                            "strong compare-exchanges and exchanges"},
    {"additions",   "sub add",                             "subtractions and additions"},
    {"ors",         "xor or",                              "exclusive and inclusive ors"},
    {"ands",        "and weak-cas",                        "ands and weak compare-exchanges"},
    {"bounds",      "min max",                             "minima and maxima"},
};

typedef struct {
    const char *word, *phrase;
    LitOrder order; /* release stands for acquire too */
    LitForm form;
} Style;

static const Style styles[] = {
    {"-",               "",                                 LIT_RELAXED, LIT_WITH_SCOPE},
    {"rel-acq",         " that release and acquire",        LIT_RELEASE, LIT_WITH_SCOPE},
    {"acq-rel",         " of acq_rel order",                LIT_ACQ_REL, LIT_WITH_SCOPE},
    {"acq-rel-noscope", " of acq_rel order and no scope",   LIT_ACQ_REL, LIT_WITH_ORDER},
    {"sc",              " of seq_cst order",                LIT_SEQ_CST, LIT_WITH_SCOPE},
    {"default",         " of the default order and scope",  LIT_SEQ_CST, LIT_IMPLICIT},
};

#define ATOMICS "swaps sums bits"
#define UPDATES "exchanges additions ors ands bounds"

/* Shapes, series, styles, placements and types. Each built-in meets each order, form, placement and integer type. */
static const char *const recipes[][LIT_MAX_LISTS + 1] = {
    {"MP", ATOMICS,       "rel-acq",         "apart local sg",        "-"},
    {"MP", ATOMICS,       "rel-acq",         "wg",                    "long"},
    {"MP", ATOMICS,       "acq-rel",         "local",                 "ulong"},
    {"MP", ATOMICS,       "acq-rel-noscope", "generic",               "uint"},
    {"MP", ATOMICS,       "sc",              "all-devices",           "-"},
    {"MP", ATOMICS,       "default",         "apart",                 "long"},
    {"MP", ATOMICS,       "default",         "local-generic",         "-"},
    {"MP", "swaps sums",  "rel-acq",         "apart",                 "float"},
    {"MP", "swaps sums",  "sc",              "local",                 "double"},
    {"MP", "fences",      "-",               "apart wg local sg",     "-"},
    {"MP", "sc-fences",   "-",               "all-devices local",     "-"},
    {"MP", "mem-fences",  "-",               "wg local",              "-"},
    {"MP", "wg-barriers", "-",               "apart",                 "-"},
    {"MP", "sg-barriers", "-",               "wg",                    "-"},
    {"SB", UPDATES,       "sc",              "apart",                 "-"},
    {"SB", "exchanges",   "default",         "local",                 "-"},
};
/* clang-format on */

typedef struct {
    LitTestBuilder *builder;
    const Style *style;
    const LitPlacement *placement;
    LitType type;
} Writer;

static LitSpace space_of(const Writer *writer)
{
    return writer->placement->traits & LIT_ALL_LOCAL ? LIT_LOCAL : LIT_GLOBAL;
}

static LitValue value_of(int number, LitType type)
{
    return lit_is_real(type) ? lit_real_bits(number, type) : number;
}

/* Adds an element to the array of that name, and returns its address. */
static char *new_element(const Writer *writer, const char *name, LitType type, LitPointerKind kind, int initial)
{
    LitBuilderLocation array = {.name = name, .type = type, .kind = kind, .space = space_of(writer), .is_array = TRUE};
    array.is_generic = (writer->placement->traits & LIT_VIA_GENERIC) != 0;
    LitBuilderLocation *location = lit_builder_declare(writer->builder, &array);
    location->initials[location->length] = value_of(initial, type);
    return g_strdup_printf("&%s[%d]", name, location->length++);
}

static gboolean is_on_flag(const LitSeriesRound *round)
{
    return strcmp(round->receive, "tas") == 0;
}

static char *new_flag(const Writer *writer, const LitSeriesRound *round)
{
    if (is_on_flag(round))
        return new_element(writer, "f", LIT_FLAG, LIT_ATOMIC_POINTER, 0);
    gboolean is_legacy = round->kind == LIT_AS_LEGACY;
    return new_element(writer, is_legacy ? "z" : "y", writer->type, is_legacy ? LIT_LEGACY_POINTER : LIT_ATOMIC_POINTER,
                       round->initial);
}

/* What an operation may take of an order, on the side of the sender or of the receiver. */
static LitOrder order_for(LitOrder order, LitAction action, gboolean sends)
{
    gboolean is_one_sided = order == LIT_RELEASE || (order == LIT_ACQ_REL && action <= LIT_STORE);
    return !is_one_sided ? order : sends ? LIT_RELEASE : LIT_ACQUIRE;
}

/* Its result goes to a new register, if it has a name. */
static void write_call(const Writer *writer, const char *result, LitType type, const LitCall *call)
{
    g_autofree char *text = lit_call_text(call);
    if (result)
        lit_builder_line(writer->builder, "%s %s = %s;", lit_types[type].name, result, text);
    else
        lit_builder_line(writer->builder, "%s;", text);
}

static void write_relaxed(const Writer *writer, const char *result, const char *function, const char *address)
{
    write_call(writer, result, LIT_INT,
               &(LitCall){.builtin = lit_function_for(function, LIT_AS_ATOMICS, *function == 't' ? LIT_FLAG : LIT_INT),
                          .address = address,
                          .operand = "1",
                          .scope = writer->style->form == LIT_WITH_SCOPE ? writer->placement->scope : LIT_DEVICE});
}

static void write_fence(const Writer *writer, const LitSeriesRound *round, gboolean sends)
{
    if (!round->release_fence)
        return;
    write_call(writer, NULL, LIT_VOID,
               &(LitCall){.builtin = lit_builtin_find(sends ? round->release_fence : round->acquire_fence),
                          .order = order_for(round->fence_order, LIT_FENCE, sends),
                          .scope = writer->placement->scope,
                          .flags = round->has_both_flags ? (1U << LIT_SPACES) - 1 : 1U << space_of(writer)});
}

static LitCall flag_call(const Writer *writer, const LitSeriesRound *round, const char *function, gboolean sends)
{
    const LitBuiltin *builtin = lit_function_for(function, round->kind, is_on_flag(round) ? LIT_FLAG : writer->type);
    return (LitCall){.builtin = builtin,
                     .form = writer->style->form,
                     .order = order_for(writer->style->order, builtin->action, sends),
                     .failure_weakening = round->fails ? 0 : 2,
                     .scope = writer->placement->scope};
}

/* Sends or receives in the round of that number. Register `r` and the number get what the flag held, or, of a
 * compare-exchange that can succeed, whether it did. Returns the type of that, or LIT_VOID for a store. */
static LitType write_flag_access(const Writer *writer, const LitSeriesRound *round, int number, const char *flag,
                                 gboolean sends)
{
    LitCall call = flag_call(writer, round, sends ? round->send : round->receive, sends);
    int operand_number = sends ? round->send_operand : round->receive_operand;
    g_autofree char *operand = lit_constant_text(value_of(operand_number, writer->type), writer->type);
    g_autofree char *result = g_strdup_printf("r%d", number);
    g_autofree char *expected = g_strdup_printf("%c%d", round->fails ? 'r' : 'e', number);
    call.address = flag;
    call.operand = operand;
    call.expected = expected;
    LitType type = call.builtin->action == LIT_STORE ? LIT_VOID : is_on_flag(round) ? LIT_INT : writer->type;
    gboolean compares = call.builtin->action == LIT_COMPARE_EXCHANGE;
    if (compares) {
        int expected_number = round->fails ? round->sent + 1 : sends ? round->initial : round->sent;
        lit_builder_line(writer->builder, "%s %s = %d;", lit_types[type].name, expected, expected_number);
        type = round->fails ? type : LIT_INT;
    }
    write_call(writer, type == LIT_VOID || (compares && round->fails) ? NULL : result, type, &call);
    return type;
}

static void append_term(GString *out, const char *lead, int thread, char letter, int number, int value, LitType type)
{
    g_string_append_printf(out, "%s%d:%c%d=", lead, thread, letter, number);
    lit_append_number(out, value_of(value, type), type);
}

/* The data is relaxed, so that nothing but the built-in in question orders it. */
static void write_message_passing(const Writer *writer, const GPtrArray *chosen)
{
    g_autoptr(GPtrArray) data = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) observed = g_string_new(NULL);
    lit_builder_thread(writer->builder);
    for (int r = 0; r < (int)chosen->len; r++) {
        const LitSeriesRound *round = chosen->pdata[r];
        g_ptr_array_add(data, new_element(writer, "x", LIT_INT, LIT_ATOMIC_POINTER, 0));
        g_ptr_array_add(flags, new_flag(writer, round));
        write_relaxed(writer, NULL, "store", data->pdata[r]);
        write_fence(writer, round, TRUE);
        /* With both results, a lost update is forbidden too. A spurious failure would only add outcomes. */
        if (write_flag_access(writer, round, r, flags->pdata[r], TRUE) != LIT_VOID && !strstr(round->send, "cas"))
            g_string_append_printf(observed, "0:r%d; ", r);
    }
    lit_builder_thread(writer->builder);
    /* An atomic_flag starts clear, so the sender's clearing shows only if the receiver has set it. */
    for (guint r = 0; r < chosen->len; r++)
        if (strcmp(((const LitSeriesRound *)chosen->pdata[r])->send, "clear") == 0)
            write_relaxed(writer, NULL, "tas", flags->pdata[r]);
    GString *ending = writer->builder->ending;
    g_string_printf(ending, "locations [%s1:r0]\nexists (", observed->str);
    for (int r = 0; r < (int)chosen->len; r++) {
        const LitSeriesRound *round = chosen->pdata[r];
        LitType type = write_flag_access(writer, round, r, flags->pdata[r], FALSE);
        write_fence(writer, round, FALSE);
        g_autofree char *result = g_strdup_printf("d%d", r);
        write_relaxed(writer, result, "load", data->pdata[r]);
        append_term(ending, r ? " \\/ " : "", 1, 'r', r, round->sent, type);
        append_term(ending, " /\\ ", 1, 'd', r, 0, LIT_INT);
    }
    g_string_append_c(ending, ')');
}

static void write_store_buffering(const Writer *writer, const GPtrArray *chosen)
{
    g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
    GString *ending = g_string_append(writer->builder->ending, "exists (");
    for (int r = 0; r < (int)chosen->len; r++) {
        const LitSeriesRound *round = chosen->pdata[r];
        for (int t = 0; t < 2; t++) {
            g_ptr_array_add(flags, new_flag(writer, round));
            append_term(ending, t ? " /\\ " : r ? " \\/ " : "", t, 'd', r, round->initial, writer->type);
            if (strcmp(round->send, "weak-cas") == 0)
                append_term(ending, " /\\ ", t, 'r', r, TRUE, LIT_INT);
        }
    }
    g_string_append_c(ending, ')');
    for (int t = 0; t < 2; t++) {
        lit_builder_thread(writer->builder);
        for (int r = 0; r < (int)chosen->len; r++) {
            write_flag_access(writer, chosen->pdata[r], r, flags->pdata[2 * r + t], TRUE);
            LitCall load = flag_call(writer, chosen->pdata[r], "load", FALSE);
            load.address = flags->pdata[2 * r + !t];
            g_autofree char *result = g_strdup_printf("d%d", r);
            write_call(writer, result, writer->type, &load);
        }
    }
}

static void emit(const char *const *words, gconstpointer sink)
{
    const Series *series = LIT_ROW(all_series, words[1]);
    const LitPlacement *placement = lit_placement_find(words[3]);
    LitType type = lit_type_find(words[4]);
    g_autoptr(LitTestBuilder) builder = lit_builder_new(placement->grouping);
    Writer writer = {builder, LIT_ROW(styles, words[2]), placement, type == LIT_VOID ? LIT_INT : type};
    g_auto(GStrv) round_words = g_strsplit(series->rounds, " ", -1);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (char **word = round_words; *word; word++)
        g_ptr_array_add(chosen, (gpointer)lit_series_round_find(*word));
    g_assert(chosen->len <= LIT_SERIES_ROUNDS);
    gboolean passes_messages = strcmp(words[0], "MP") == 0;
    (passes_messages ? write_message_passing : write_store_buffering)(&writer, chosen);

    g_autoptr(GString) name = g_string_append_c(g_string_new(words[0]), 's');
    for (int w = 1; w < 5; w++)
        if (strcmp(words[w], "-") != 0 && strcmp(words[w], "apart") != 0)
            g_string_append_printf(name, "+%s", words[w]);
    g_autofree char *question = g_strdup_printf(
        "In any of %u rounds, can %s, with %s%s, on %s values, %s?", chosen->len,
        passes_messages ? "a thread see the flag and still miss the data" : "two threads each miss the other's update",
        series->phrase, writer.style->phrase, lit_types[writer.type].name, placement->phrase);
    lit_builder_emit(builder, sink, LIT_SERIES_FAMILY, name->str, question);
}

void lit_generate_series(const LitTestSink *sink)
{
    for (size_t r = 0; r < G_N_ELEMENTS(recipes); r++)
        lit_each_combination(recipes[r], emit, sink);
}
