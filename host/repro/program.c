#include "kernel/outline.h"
#include "repro/launch.h"
#include "syntax/real.h"

#include <math.h>
#include <string.h>

extern const char lit_text_program_in[], lit_text_one_nan_in[];

/* What the template says in numbers. */
G_STATIC_ASSERT(LIT_ESCAPE == 255 && LIT_UNWRITTEN == 0 && LIT_REPORT_WORDS == 6);

void lit_repro_print_value(GString *out, LitValue value, gboolean is_bits)
{
    if (value == G_MININT64 || (is_bits && value < 0))
        g_string_append_printf(out, "(long)%#" G_GINT64_MODIFIER "x", value);
    else
        g_string_append_printf(out, is_bits ? "%#" G_GINT64_MODIFIER "x" : "%" G_GINT64_FORMAT, value);
}

const char *lit_repro_cell_type(LitType type)
{
    static const char *const of_signed[] = {[1] = "cl_char", [2] = "cl_short", [4] = "int", [8] = "long"};
    static const char *const of_others[] = {[1] = "cl_uchar", [2] = "cl_ushort", [4] = "cl_uint", [8] = "long"};
    return (lit_types[type].is_signed || type == LIT_FLAG ? of_signed : of_others)[lit_types[type].bytes];
}

/* The host's copy of the cell in instance `i`. */
static char *cell_text(const LitTest *test, int cell)
{
    const LitLocation *location = lit_cell_location(test, cell);
    if (lit_is_packed(location))
        return g_strdup_printf("((%s *)CELL(cells, %d, i))[%d]", lit_repro_cell_type(location->type),
                               location->first_cell, cell - location->first_cell);
    return g_strdup_printf("*(%s *)CELL(cells, %d, i)", lit_repro_cell_type(location->type), cell);
}

static void add_initial_values(LitBlanks *blanks, const LitTest *test)
{
    GString *out = lit_blank(blanks, "INITIALS");
    for (int cell = 0; cell < test->n_cells; cell++) {
        const LitLocation *location = lit_cell_location(test, cell);
        g_autofree char *place = cell_text(test, cell);
        g_string_append_printf(out, "        %s = ", place);
        lit_repro_print_value(out, test->cells[cell].initial, lit_is_real(location->type));
        g_string_append_printf(out, "; /* %s */\n", location->name);
    }
}

static void add_allowed_states(LitBlanks *blanks, const LitRepro *repro)
{
    const LitTest *test = repro->compiled.test;
    GString *out = lit_blank(blanks, "ALLOWED");
    for (guint s = 0; s < repro->analysis->states->len; s++) {
        const LitState *state = repro->analysis->states->pdata[s];
        for (int o = 0; o < test->n_observed; o++)
            lit_repro_print_value(g_string_append(out, o ? ", " : "    {"), state->values[o],
                                  lit_is_real(test->observed[o].type));
        g_string_append_printf(out, "}, /* %s */\n", state->text);
    }
}

static char *column_value(LitBlanks *blanks, const LitColumn *column)
{
    if (column->is_on_host)
        return g_strdup_printf("host_results[%d * COUNT + i]", column->index);
    lit_blank_flag(blanks, "DEVICE_RESULTS", TRUE);
    return g_strdup_printf("result(%d, i)", column->index);
}

void lit_repro_add_observed(LitBlanks *blanks, const LitTest *test, int index, const char *value)
{
    const LitObserved *observed = &test->observed[index];
    LitType type = observed->type;
    if (test->computes_reals && lit_is_real(type)) {
        lit_blank_flag(blanks, "ANY_NAN", TRUE);
        lit_blank_add(blanks, "STATE", "%12sone_nan(%s, %#" G_GINT64_MODIFIER "x, %d), /* %s */\n", "", value,
                      lit_real_bits(INFINITY, type), lit_types[type].fraction_bits, observed->name);
    } else {
        lit_blank_add(blanks, "STATE", "%12s%s%s, /* %s */\n", "", value, type == LIT_FLAG ? " != 0" : "",
                      observed->name);
    }
    lit_blank_add(blanks, "FORMAT", " %s=%%%s", observed->name,
                  lit_is_real(type)           ? "#lx"
                  : lit_types[type].is_signed ? "ld"
                                              : "lu");
    lit_blank_add(blanks, "FIRST", ", first[%d]", index);
}

static void add_state(LitBlanks *blanks, const LitTest *test, const LitLaunch *launch)
{
    G_STATIC_ASSERT(LIT_STRAYED == 2);
    const char *unless_strayed = lit_test_is_steered(test) ? " & ~2" : "";
    for (int c = launch->n_observed; c < launch->n_columns; c++) {
        g_autofree char *value = column_value(blanks, &launch->columns[c]);
        lit_blank_add(blanks, "GAVE_UP", "        if (%s%s) /* P%d gave up a wait */\n            continue;\n", value,
                      unless_strayed, launch->columns[c].thread);
    }
    for (int o = 0; o < test->n_observed; o++) {
        const LitObserved *observed = &test->observed[o];
        g_autofree char *value =
            observed->thread >= 0 ? column_value(blanks, &launch->columns[o]) : cell_text(test, observed->index);
        lit_repro_add_observed(blanks, test, o, value);
    }
}

/* Prints what is not zero, and returns the field's end. `bounds` is "", "[64]" or "[16][16]". */
static const guint8 *print_field(GString *out, const char *name, const char *bounds, const guint8 *field, size_t size)
{
    if (!*bounds) {
        guint64 value = size == sizeof(LitBits) ? *(const LitBits *)field : *(const uint *)field;
        if (value)
            g_string_append_printf(out, "        .%s = %" G_GUINT64_FORMAT "%s,\n", name, value,
                                   value > G_MAXINT32 ? "u" : "");
        return field + size;
    }
    char *rest = NULL;
    guint64 length = g_ascii_strtoull(bounds + 1, &rest, 10);
    for (guint index = 0; index < length; index++) {
        g_autofree char *element = g_strdup_printf("%s[%u]", name, index);
        field = print_field(out, element, rest + 1, field, size);
    }
    return field;
}

/* The fields are read from their declaration, in which no padding comes between any two. */
static void print_plan(GString *out, const LitPlan *plan)
{
    g_autoptr(GRegex) declarator = g_regex_new("(LitBits )?(\\w+)((?:\\[\\d+\\])*)[,;]", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const guint8 *field = (const guint8 *)plan;
    for (g_regex_match(declarator, LIT_TEXT_OF(LIT_PLAN_FIELDS), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        field = print_field(out, parts[2], parts[3], field, *parts[1] ? sizeof(LitBits) : sizeof(uint));
    }
    g_assert(field == (const guint8 *)plan + offsetof(LitPlan, weakened) + sizeof plan->weakened);
}

static void add_plans(LitBlanks *blanks, const LitLaunch *launch)
{
    lit_blank_add(blanks, "PLAN_FIELDS", "%s", LIT_TEXT_OF(LIT_PLAN_FIELDS));
    g_string_replace(lit_blank(blanks, "PLAN_FIELDS"), "; ", ";\n    ", 0);
    GString *out = lit_blank(blanks, "PLANS");
    for (int stage = 0; stage < launch->n_stages; stage++) {
        LitPlan plan = lit_launch_stage_plan(launch, stage);
        print_plan(g_string_append(out, "    {\n"), &plan);
        g_string_append(out, "    },\n");
    }
    for (int v = 0; v < launch->dictionary.n_values; v++)
        lit_repro_print_value(g_string_append(lit_blank(blanks, "DICTIONARY"), v ? ", " : ""),
                              launch->dictionary.values[v], FALSE);
    lit_blank_add(blanks, "LOCAL_BYTES", "%zu", launch->local_bytes);
}

void lit_repro_add_question(LitBlanks *blanks, const LitRepro *repro)
{
    const LitTest *test = repro->compiled.test;
    lit_blank_remark(blanks, "DESCRIPTION", test->description);
    lit_blank_remark(blanks, "MODEL", repro->analysis->rules.model->name);
    lit_repro_add_driver(blanks, repro);
    if (!repro->broken)
        add_allowed_states(blanks, repro);
    lit_blank_add(blanks, "NAMES", "%d", test->n_observed);
    lit_blank_add(blanks, "SECONDS", "%d", repro->seconds);
    lit_blank_add(blanks, "ONE_NAN", "%s", lit_text_one_nan_in);
}

char *lit_repro_program(const LitRepro *repro, LitReproForm form)
{
    if (repro->compiled.direct_kernel)
        return lit_repro_direct_program(repro, form);
    if (form == LIT_REPRO_BARE)
        return lit_repro_bare_program(repro);
    const LitTest *test = repro->compiled.test;
    LitLaunch launch;
    lit_repro_launch(&launch, repro, form);
    const LitPlan *plan = &launch.plan;
    g_autoptr(LitBlanks) blanks = lit_repro_blanks(repro, &launch, form);
    lit_repro_add_question(blanks, repro);
    for (int o = 0; o < test->n_observed; o++)
        if (lit_is_real(test->observed[o].type))
            lit_blank_flag(blanks, "REALS", TRUE);
    add_initial_values(blanks, test);
    add_state(blanks, test, &launch);
    lit_repro_add_commands(blanks, test, &launch);
    if (form == LIT_REPRO_ORIGINAL)
        add_plans(blanks, &launch);

    lit_blank_flag(blanks, "ORIGINAL", form == LIT_REPRO_ORIGINAL);
    lit_blank_flag(blanks, "PINS", repro->target.is_on_host_cores && plan->parties > 1);
    lit_blank_flag(blanks, "NEEDS_OVERLAP", plan->parties > 1 && lit_test_spans_groups(test));
    lit_blank_add(blanks, "ITEMS", "%zu", launch.groups * launch.group_size);
    lit_blank_add(blanks, "N_STAGES", "%d", test->n_stages);
    lit_blank_add(blanks, "DEVICE_THREADS", "%d", test->n_threads - lit_test_hosts(test));
    lit_blank_add(blanks, "CELL_WORDS", "%zu", launch.cell_bytes / sizeof(guint32));
    lit_blank_add(blanks, "RESULT_WORDS", "%u * COUNT + 1", plan->first_gathered);
    lit_blank_add(blanks, "STAGE_ARGUMENT", "%s", form == LIT_REPRO_ORIGINAL ? "5" : test->n_stages > 1 ? "3" : "");
    return lit_template_fill(lit_text_program_in, blanks);
}
