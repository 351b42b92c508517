/* What is left of a test after some steps has new numbers for its threads, registers and locations. */
#include "rewrite/shrink/shrink.h"
#include "syntax/print.h"

enum { UNUSED = -1 };

typedef struct {
    int threads[LIT_MAX_THREADS], locations[LIT_MAX_LOCATIONS];
    int registers[LIT_MAX_THREADS][LIT_MAX_REGISTERS];
} Numbers;

/* Gives each used one its new number, and returns how many there are. */
static int number(int *numbers, int count, guint64 used)
{
    int next = 0;
    for (int i = 0; i < count; i++)
        numbers[i] = used >> i & 1 ? next++ : UNUSED;
    return next;
}

static guint64 named_by(const GPtrArray *nodes, LitNodeKind kind, LitNodeKind other_kind)
{
    guint64 named = 0;
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        named |= node->kind == kind || node->kind == other_kind ? 1ULL << node->index : 0;
    }
    return named;
}

static void find_numbers(const LitTest *test, LitThreads gone, Numbers *numbers)
{
    guint64 locations = 0;
    number(numbers->threads, test->n_threads, ~gone);
    for (int t = 0; t < test->n_threads; t++) {
        g_autoptr(GPtrArray) nodes = lit_nodes(gone & LIT_THREAD(t) ? NULL : test->threads[t]->code);
        number(numbers->registers[t], test->threads[t]->n_registers,
               named_by(nodes, LIT_NODE_REGISTER, LIT_NODE_ASSIGN));
        locations |= named_by(nodes, LIT_NODE_ADDRESS, LIT_NODE_ADDRESS);
    }
    number(numbers->locations, test->n_locations, locations);
}

static const LitProp *comparison_of(const LitProp *prop, int observed)
{
    if (!prop || prop->kind == LIT_PROP_EQUALS)
        return prop && prop->observed == observed ? prop : NULL;
    const LitProp *found = comparison_of(prop->left, observed);
    return found ? found : comparison_of(prop->right, observed);
}

/* NULL if it is gone. Gives the type that it has now. */
static char *new_name(const LitTest *test, const Numbers *numbers, const LitObserved *observed, LitType *type)
{
    if (observed->thread >= 0) {
        const LitRegister *reg = &test->threads[observed->thread]->registers[observed->index];
        *type = reg->type;
        return numbers->registers[observed->thread][observed->index] == UNUSED
                   ? NULL
                   : g_strdup_printf("%d:%s", numbers->threads[observed->thread], reg->name);
    }
    const LitLocation *location = lit_cell_location(test, observed->index);
    *type = location->type;
    gboolean is_kept = numbers->locations[test->cells[observed->index].location] != UNUSED &&
                       observed->index >= location->first_cell &&
                       observed->index < location->first_cell + location->length;
    return is_kept ? lit_cell_name(test, observed->index) : NULL;
}

/* The test's last line, or NULL if nothing is observed any more. */
static char *last_line(const LitTest *test, const Numbers *numbers, const gboolean *is_unobserved)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    for (int o = 0; o < test->n_observed; o++) {
        LitType type = LIT_VOID;
        g_autofree char *name = is_unobserved[o] ? NULL : new_name(test, numbers, &test->observed[o], &type);
        const LitProp *comparison = comparison_of(test->proposition, o);
        if (name)
            g_string_append_printf(parts, "%s%s", !parts->len ? "" : comparison ? " /\\ " : "; ", name);
        if (name && comparison)
            lit_append_value(g_string_append_c(parts, '='),
                             type == test->observed[o].type
                                 ? comparison->value
                                 : lit_as_plain_int(comparison->value, test->observed[o].type),
                             type);
    }
    /* A test that only breaks the driver may observe whatever it has. */
    if (!parts->len)
        return test->proposition ? NULL : g_strdup("");
    return g_strdup_printf(test->proposition ? "exists (%s)\n" : "locations [%s]\n", parts->str);
}

static void renumber_thread(LitThread *thread, const int *registers, const int *locations)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    guint64 named = named_by(nodes, LIT_NODE_ADDRESS, LIT_NODE_ADDRESS);
    for (guint n = 0; n < nodes->len; n++) {
        LitNode *node = nodes->pdata[n];
        if (node->kind == LIT_NODE_ADDRESS)
            node->index = locations[node->index];
        if (node->kind == LIT_NODE_REGISTER || node->kind == LIT_NODE_ASSIGN)
            node->index = registers[node->index];
    }
    int kept = 0;
    for (int r = 0; r < thread->n_registers; r++)
        if (registers[r] != UNUSED)
            thread->registers[kept++] = thread->registers[r];
    thread->n_registers = kept;
    kept = 0;
    for (int p = 0; p < thread->n_parameters; p++) {
        LitParameter parameter = thread->parameters[p];
        if (named >> parameter.location & 1) {
            parameter.location = locations[parameter.location];
            thread->parameters[kept++] = parameter;
        }
    }
    thread->n_parameters = kept;
}

static void renumber_stages(LitTest *test)
{
    guint64 used = 0;
    int stages[LIT_MAX_THREADS];
    for (int t = 0; t < test->n_threads; t++)
        used |= 1ULL << test->threads[t]->stage;
    int count = number(stages, test->n_stages, used);
    for (int s = 0; s < test->n_stages; s++)
        if (stages[s] != UNUSED)
            test->links[stages[s]] = test->links[s];
    for (int t = 0; t < test->n_threads && test->n_stages > 1; t++)
        test->threads[t]->stage = stages[test->threads[t]->stage];
    test->n_stages = count;
}

char *lit_tidy_text(LitTest *test, LitThreads gone, const gboolean *is_unobserved)
{
    g_autofree Numbers *numbers = g_new0(Numbers, 1);
    find_numbers(test, gone, numbers);
    g_autofree char *last = last_line(test, numbers, is_unobserved);
    int kept = 0;
    for (int t = 0; t < test->n_threads; t++) {
        if (numbers->threads[t] != UNUSED) {
            renumber_thread(test->threads[t], numbers->registers[t], numbers->locations);
            test->threads[kept++] = test->threads[t];
        }
    }
    test->n_threads = kept;
    kept = 0;
    for (int l = 0; l < test->n_locations; l++)
        if (numbers->locations[l] != UNUSED)
            test->locations[kept++] = test->locations[l];
    test->n_locations = kept;
    renumber_stages(test);
    if (!last || !test->n_threads)
        return NULL;
    test->proposition = NULL;
    g_autofree char *text = lit_print_test(test);
    *g_strrstr(text, "locations [") = '\0';
    return g_strconcat(text, last, NULL);
}
