/* The reproducer of a direct test. Its kernel has no harness to take away, so the small form is that kernel alone. */
#include "kernel/direct/source.h"
#include "repro/launch.h"
#include "syntax/real.h"

extern const char lit_text_direct_in[];

char *lit_repro_direct_kernel(const LitRepro *repro, LitReproForm form)
{
    if (form == LIT_REPRO_ORIGINAL)
        return g_strdup(repro->source);
    g_autoptr(LitProgram) program = lit_program_new(repro->compiled.geometry, &repro->target);
    lit_program_add(program, repro->compiled.test);
    return lit_program_source(program);
}

static char *cell_text(const LitTest *test, int cell)
{
    const LitLocation *location = lit_cell_location(test, cell);
    return g_strdup_printf("m->at_%s[%d]", location->name, cell - location->first_cell);
}

static void add_locations(LitBlanks *blanks, const LitTest *test)
{
    for (const LitLocation *location = test->locations; location < test->locations + test->n_locations; location++)
        lit_blank_add(blanks, "LOCATIONS", "    _Alignas(8) %s at_%s[%d];\n", lit_repro_cell_type(location->type),
                      location->name, location->length);
    GString *out = lit_blank(blanks, "INITIALS");
    for (int cell = 0; cell < test->n_cells; cell++) {
        g_autofree char *place = cell_text(test, cell);
        g_string_append_printf(out, "        %s = ", place);
        lit_repro_print_value(out, test->cells[cell].initial, lit_is_real(lit_cell_location(test, cell)->type));
        g_string_append(out, ";\n");
    }
}

static char *add_register(LitBlanks *blanks, const LitTest *test, int observed)
{
    int thread = test->observed[observed].thread;
    int row = test->threads[thread]->work_group * lit_largest_group(test) + lit_local_id(test, thread);
    char *place = g_strdup_printf("m->rows[%d].registers[%d]", row, lit_row_place(test, observed) - LIT_ROW_REGISTERS);
    lit_blank_add(blanks, "INITIALS", "        %s = UNWRITTEN;\n", place);
    lit_blank_add(blanks, "UNWRITTEN", "    if (%s == UNWRITTEN)\n        return \"a result was never written\";\n",
                  place);
    return place;
}

char *lit_repro_direct_program(const LitRepro *repro, LitReproForm form)
{
    const LitTest *test = repro->compiled.test;
    LitLaunch launch;
    lit_launch_plan(&launch, &repro->compiled, &repro->target, &repro->settings, repro->sizing);
    const LitInstance *instance = &launch.instance;
    g_autoptr(LitBlanks) blanks = lit_blanks_new();
    lit_repro_add_question(blanks, repro);
    add_locations(blanks, test);
    for (int o = 0; o < test->n_observed; o++) {
        g_autofree char *value =
            test->observed[o].thread < 0 ? cell_text(test, test->observed[o].index) : add_register(blanks, test, o);
        lit_repro_add_observed(blanks, test, o, value);
    }
    if (instance->row_length > LIT_ROW_REGISTERS)
        lit_blank_add(blanks, "REGISTERS", "        long registers[%d];\n", instance->row_length - LIT_ROW_REGISTERS);
    g_autofree char *kernel = lit_direct_kernel_name(form == LIT_REPRO_ORIGINAL ? launch.direct_kernel : 1);
    lit_blank_remark(blanks, "NAME", test->name);
    lit_blank_add(blanks, "KERNEL", "%s", kernel);
    lit_blank_add(blanks, "COUNT", "%u", launch.plan.count);
    lit_blank_add(blanks, "GROUPS", "%d", instance->groups);
    lit_blank_add(blanks, "LOCAL_SIZE", "%d", instance->group_size);
    lit_blank_add(blanks, "BYTES", "%d", instance->bytes);
    lit_blank_add(blanks, "ROTATION", "%u", launch.plan.rotation);
    return lit_template_fill(lit_text_direct_in, blanks);
}
