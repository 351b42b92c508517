/* The family `direct`: everyday kernels of one work-group, which reach the driver without the harness. */
#include "generate/compiler/compiler_tests.h"

#include <string.h>

/* Every thread has the same code, and its own `id`. SIZE stands for their number. Each location of `parameters` below
 * that the code names is there for it, and the test observes `out`. */
typedef struct {
    const char *name, *question;
    const char *core_sizes, *full_sizes; /* of the work-group */
    const char *code;
} Kernel;

static const struct {
    const char *name, *type, *initial;
    gboolean is_array;
} parameters[] = {
    {"in", "global int", NULL, TRUE},      {"out", "global int", NULL, TRUE}, {"tile", "local int", NULL, TRUE},
    {"swap", "global int", NULL, TRUE},    {"one", "global int", "1", FALSE}, {"two", "global int", "2", FALSE},
    {"size", "global int", "SIZE", FALSE}, {"flag", "local int", "0", FALSE}, {"x", "global atomic_int", "5", FALSE},
};

#define LOCAL_BARRIER "barrier(CLK_LOCAL_MEM_FENCE);\n"
#define GLOBAL_BARRIER "barrier(CLK_GLOBAL_MEM_FENCE);\n"

/* clang-format off */
static const Kernel kernels[] = {
    {"reduce", "Does a tree of barriers sum the inputs", "4", "1 2 3 8",
     "tile[id] = in[id];\n"
     "for (int step = 1; step < *size; step *= 2) {\n"
     "  " LOCAL_BARRIER
     "  if ((id & (2 * step - 1)) == 0 && id + step < SIZE)\n"
     "    tile[id] += tile[id + step];\n"
     "}\n"
     "out[id] = tile[id];\n"},
    {"scan", "Does a scan with two barriers in each round give the running sums", "", "1 2 3 4 8",
     "tile[id] = in[id];\n"
     "for (int step = 1; step < *size; step *= 2) {\n"
     "  " LOCAL_BARRIER
     "  int before = id >= step ? tile[id - step] : 0;\n"
     "  " LOCAL_BARRIER
     "  tile[id] += before;\n"
     "}\n"
     "out[id] = tile[id];\n"},
    {"broadcast", "Do all take the branch that the last work-item chose, with a barrier in it", "3", "1 2 4",
     "if (id == SIZE - 1)\n"
     "  *flag = *two;\n"
     LOCAL_BARRIER
     "if (*flag == 2) {\n"
     "  tile[id] = in[id];\n"
     "  " LOCAL_BARRIER
     "  out[id] = tile[SIZE - 1 - id];\n"
     "}\n"},
    {"rotate", "Do values go round the work-group, one place in each round of a loop", "", "1 2 3 4",
     "int value = in[id];\n"
     "for (int i = 0; i < *two; i++) {\n"
     "  swap[id] = value;\n"
     "  " GLOBAL_BARRIER
     "  value = swap[(id + 1) % SIZE] + i;\n"
     "  " GLOBAL_BARRIER
     "}\n"
     "out[id] = value;\n"},
    {"arms", "Does a barrier work in either arm of a branch in a loop", "", "1 2 3 4",
     "int value = in[id];\n"
     "for (int i = 0; i < *two; i++) {\n"
     "  tile[id] = value;\n"
     "  if (i == *one) {\n"
     "    " LOCAL_BARRIER
     "    value += tile[0];\n"
     "  } else {\n"
     "    " LOCAL_BARRIER
     "    value -= 2 * tile[SIZE - 1];\n"
     "  }\n"
     "  " LOCAL_BARRIER
     "}\n"
     "out[id] = value;\n"},
    {"until", "Does a loop end in the round in which one work-item tells all to stop", "", "1 2 3 4",
     "int done = 0;\n"
     "do {\n"
     "  out[id] += in[id];\n"
     "  if (id == SIZE - 1)\n"
     "    *flag += 1;\n"
     "  " LOCAL_BARRIER
     "  done = *flag == *two;\n"
     "  " LOCAL_BARRIER
     "} while (!done);\n"},
    {"return", "Do the others go on when one work-item returns after the last barrier", "", "1 2 3 4",
     "if (*one == 0)\n"
     "  return;\n"
     "swap[id] = in[id];\n"
     GLOBAL_BARRIER
     "if (id == 1)\n"
     "  return;\n"
     "out[id] = swap[SIZE - 1 - id];\n"},
    {"helper", "Does a barrier work in a function that a loop calls", "", "1 2 3 4",
     "int value = in[id];\n"
     "for (int i = 0; i < *two; i++) {\n"
     "  helper {\n"
     "    tile[id] = value;\n"
     "    " LOCAL_BARRIER
     "    value += tile[(id + 1) % SIZE];\n"
     "    " LOCAL_BARRIER
     "  }\n"
     "}\n"
     "out[id] = value;\n"},
    {"one-counts", "Does only one work-item take its branch between the barriers of nested loops", "", "2 4",
     "int rounds = *one, inner = *two - 1;\n"
     "for (int i = 0; i < rounds; i++) {\n"
     "  for (int j = 0; j < inner; j++) {\n"
     "    int seen = 0;\n"
     "    if (id == 0)\n"
     "      swap[0] = 5;\n"
     "    " GLOBAL_BARRIER
     "    if (id == 0)\n"
     "      atomic_inc(&out[0]);\n"
     "    if (id == 1)\n"
     "      seen = swap[0];\n"
     "    " GLOBAL_BARRIER
     "    if (id == 1)\n"
     "      out[1] = seen;\n"
     "    " GLOBAL_BARRIER
     "  }\n"
     "}\n"},
    {"own-loops", "Does each work-item go round its own loops, after a barrier in a branch", "", "2 4",
     "int inner = *two;\n"
     "if (*one) {\n"
     "  " GLOBAL_BARRIER
     "  for (int i = 0; i < id; i++)\n"
     "    for (int j = 0; j < inner; j++)\n"
     "      atomic_inc(&out[id]);\n"
     "}\n"},
    {"join", "Does a value from one of two arms with barriers outlast a later branch", "", "2",
     "int value = 0;\n"
     "if (*one) {\n"
     "  if (*two) {\n"
     "    value = in[0];\n"
     "    " GLOBAL_BARRIER
     "  } else {\n"
     "    " GLOBAL_BARRIER
     "  }\n"
     "  value *= 3;\n"
     "}\n"
     "if (*size)\n"
     "  swap[id] = 1;\n"
     "out[id] = value;\n"},
    {"keep", "Does a value that was loaded before a barrier outlast a store after it", "", "1",
     "int value = swap[SIZE - 1 - id];\n"
     GLOBAL_BARRIER
     "swap[id] = 1;\n"
     "out[id] = value;\n"},
    {"own-result", "Does each work-item keep the result of its own loop past a barrier", "", "4",
     "int result = 0;\n"
     "if (*one < 0)\n"
     "  out[id] = 1;\n"
     "else\n"
     "  for (int i = 0; i < id / 2; i++)\n"
     "    result = 3;\n"
     GLOBAL_BARRIER
     "out[id] = result;\n"},
    {"noinline", "Does a function that is not inlined write to the kernel's local variable", "", "1",
     "noinline helper {\n"
     "  *flag = 7;\n"
     "}\n"
     "out[id] = *flag;\n"},
    {"once", "Does the start of a kernel run once, before loops that are never entered", "", "1 2",
     "int rounds = *one, mode = *two;\n"
     "atomic_inc(&out[id]);\n"
     "if (mode == 3)\n"
     "  for (int i = 0; i < rounds; i++)\n"
     "    for (int j = 0; j < rounds / 128; j++)\n"
     "      out[i * rounds + j] = 0;\n"},
    {"fences", "Do all finish, though each passes another number of fences", "", "3 12",
     "for (int i = 0; i < id; i++)\n"
     "  mem_fence(CLK_GLOBAL_MEM_FENCE);\n"
     "out[id] = in[id];\n"},
    {"countdown", "Can a counter be compared with 0 both in its loop and after it", "", "1",
     "int rounds = 0, is_last = 0;\n"
     "while (1) {\n"
     "  int stops = *one & rounds;\n"
     "  rounds -= 1;\n"
     "  if (stops)\n"
     "    break;\n"
     "  is_last = rounds == 0;\n"
     "}\n"
     "out[id] = (rounds ? 2 : 0) + is_last + 4 * rounds;\n"},
    {"last-load", "Does each keep what it loaded in the last of its own number of rounds", "", "2",
     "int rounds = id, value = 0;\n"
     "do {\n"
     "  value = in[id];\n"
     "  rounds -= 1;\n"
     "} while (rounds > 0);\n"
     "out[id] = value;\n"},
    {"store-back", "Does a kernel run that stores back what it loaded from an atomic", "", "1",
     "int value = atomic_load_explicit(x, memory_order_relaxed, memory_scope_work_group);\n"
     "atomic_store_explicit(x, value, memory_order_relaxed, memory_scope_work_group);\n"
     "out[id] = in[id];\n"},
    {"expected-global", "Does a compare-exchange that fails write to an expected value in global memory", "", "1",
     "atomic_compare_exchange_strong_explicit(x, &out[id], 7, memory_order_relaxed, memory_order_relaxed,\n"
     "                                        memory_scope_work_group);\n"},
    {"expected-generic", "Does a compare-exchange that fails write to an expected value behind a generic pointer", "", "1",
     "atomic_compare_exchange_strong_explicit(x, (generic int *)&out[id], 7, memory_order_relaxed,\n"
     "                                        memory_order_relaxed, memory_scope_work_group);\n"},
};
/* clang-format on */

static void append_thread(GString *text, const Kernel *kernel, const char *parameter_list, int id)
{
    g_string_append_printf(text, "\nP%d@wg 0, dev 0 (%s) {\n  int id = %d;\n", id, parameter_list, id);
    g_auto(GStrv) lines = g_strsplit(kernel->code, "\n", -1);
    for (char **line = lines; line[1]; line++)
        g_string_append_printf(text, "  %s\n", *line);
    g_string_append(text, "}\n");
}

static void emit(const LitTestSink *sink, const Kernel *kernel, const char *size_word)
{
    int size = (int)g_ascii_strtoll(size_word, NULL, 10);
    g_autofree char *name = g_strdup_printf("Direct+%s+%d", kernel->name, size);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "OpenCL %s\n\"%s, at local size %d?\"\nKernel=direct\n\n{", name, kernel->question, size);
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t p = 0; p < G_N_ELEMENTS(parameters); p++) {
        g_autofree char *word = g_strdup_printf("\\b%s\\b", parameters[p].name);
        if (!g_regex_match_simple(word, kernel->code, 0, 0))
            continue;
        g_string_append_printf(list, "%s%s *%s", list->len ? ", " : "", parameters[p].type, parameters[p].name);
        if (!parameters[p].is_array) {
            g_string_append_printf(text, " %s = %s;", parameters[p].name, parameters[p].initial);
            continue;
        }
        gboolean is_input = strcmp(parameters[p].name, "in") == 0;
        g_string_append_printf(text, " int %s[%d]", parameters[p].name, size);
        for (int id = 0; id < size && is_input; id++)
            g_string_append_printf(text, "%s%d", id ? ", " : " = {", 3 + id * id + 10 * id);
        g_string_append(text, is_input ? "};" : ";");
    }
    g_string_append(text, " }\n");
    for (int id = 0; id < size; id++)
        append_thread(text, kernel, list->str, id);
    for (int id = 0; id < size; id++)
        g_string_append_printf(text, "%sout[%d]", id ? "; " : "\nlocations [", id);
    g_string_append(text, "]\n");
    g_string_replace(text, "SIZE", size_word, 0);
    /* They have no condition, as every outcome but one is wrong. */
    LitTestSink unchecked = *sink;
    unchecked.needs_check = FALSE;
    sink->put(&unchecked, "direct", name, text->str);
}

void lit_generate_direct(LitSuite suite, const LitTestSink *sink)
{
    for (const Kernel *kernel = kernels; kernel < kernels + G_N_ELEMENTS(kernels); kernel++) {
        g_auto(GStrv) sizes = g_strsplit(suite == LIT_CORE_SUITE ? kernel->core_sizes : kernel->full_sizes, " ", -1);
        for (char **size = sizes; *size; size++)
            emit(sink, kernel, *size);
    }
}
