/* The generated calls are those of device/commands.c, written out for one test. */
#include "repro/launch.h"

#include <string.h>

static void add_memory(LitBlanks *blanks, const char *type_key, const char *name, LitMemoryKind kind)
{
    lit_blank_add(blanks, type_key, kind == LIT_BUFFER ? "cl_mem " : "cl_uint *");
    g_autoptr(LitBlanks) memory = lit_blanks_new();
    lit_blank_add(memory, "M", "%s", name);
    lit_blank_add(memory, "FINE", kind == LIT_FINE_SVM ? " | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS" : "");
    static const struct {
        const char *key, *of_buffer, *of_svm;
    } uses[] = {
        {"ALLOCATE",
         "    device_@M@ = new_buffer(sizeof @M@);\n"
         "    CHECK(clSetKernelArg(kernel, argument++, sizeof(cl_mem), &device_@M@));\n",
         "    device_@M@ = clSVMAlloc(context, CL_MEM_READ_WRITE@FINE@, sizeof @M@, 128);\n"
         "    check(device_@M@ ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE, \"clSVMAlloc\");\n"
         "    CHECK(clSetKernelArgSVMPointer(kernel, argument++, device_@M@));\n"},
        {"WRITE",
         "    CHECK(clEnqueueWriteBuffer(queues[0], device_@M@, CL_TRUE, 0, sizeof @M@, @M@, 0, NULL, NULL));\n",
         "    CHECK(clEnqueueSVMMemcpy(queues[0], CL_TRUE, device_@M@, @M@, sizeof @M@, 0, NULL, NULL));\n"},
        {"READ", "    CHECK(clEnqueueReadBuffer(queues[0], device_@M@, CL_TRUE, 0, sizeof @M@, @M@, 0, NULL, NULL));\n",
         "    CHECK(clEnqueueSVMMemcpy(queues[0], CL_TRUE, @M@, device_@M@, sizeof @M@, 0, NULL, NULL));\n"},
    };
    for (size_t u = 0; u < G_N_ELEMENTS(uses); u++) {
        g_autofree char *code = lit_template_fill(kind == LIT_BUFFER ? uses[u].of_buffer : uses[u].of_svm, memory);
        lit_blank_add(blanks, uses[u].key, "%s", code);
    }
}

static void add_kernel_beside_host(LitBlanks *blanks, const LitTest *test, const LitLaunch *launch)
{
    for (int t = 0; t < test->n_threads; t++) {
        if (!test->threads[t]->on_host)
            continue;
        g_autofree char *call = lit_repro_thread(blanks, test, lit_first_interval(test, t));
        lit_blank_add(blanks, "BESIDE",
                      "        for (size_t i = first; party == %d && i < first + CHUNK; i++)\n%12s%s\n",
                      launch->group_of[test->threads[t]->work_group], "", call);
    }
    lit_blank_add(blanks, "HOST_SPIN_BUDGET", "%u", launch->host_spin_budget);
    lit_blank_add(blanks, "COMMANDS",
                  "    pthread_t hosts[PARTIES];\n"
                  "    CHECK(pthread_barrier_init(&pinned, NULL, PARTIES - GROUPS + 1));\n"
                  "    for (size_t party = GROUPS; party < PARTIES; party++)\n"
                  "        CHECK(pthread_create(&hosts[party], NULL, play_beside_kernel, (void *)party));\n"
                  "    pthread_barrier_wait(&pinned);\n"
                  "    launch(queues[0], 0, NULL, &done[0]);\n"
                  "    CHECK(clFinish(queues[0]));\n"
                  "    for (size_t party = GROUPS; party < PARTIES; party++)\n"
                  "        CHECK(pthread_join(hosts[party], NULL));\n"
                  "    CHECK(pthread_barrier_destroy(&pinned));\n");
}

typedef struct {
    LitBlanks *blanks;
    const LitTest *test;
    int stage, queue;
    const char *after; /* the event to wait for, or "NULL" */
} Stage;

static void hold_back(const Stage *s)
{
    if (s->stage + 1 == s->test->n_stages || s->test->links[s->stage + 1] == LIT_BY_QUEUE)
        return;
    lit_blank_flag(s->blanks, "DELAYS", TRUE);
    lit_blank_add(s->blanks, "COMMANDS", "    hold_back(queues[%d]);\n", s->queue);
}

static void add_host_stage(const Stage *s, int thread)
{
    GString *out = lit_blank(s->blanks, "COMMANDS");
    gboolean is_svm = s->test->memory != LIT_BUFFER;
    int waits = strcmp(s->after, "NULL") != 0;
    if (!strstr(out->str, "view"))
        g_string_prepend(out,
                         is_svm ? "    cl_uint *view = device_cells;\n" : "    cl_uint *view;\n    cl_int status;\n");
    if (is_svm)
        g_string_append_printf(out,
                               "    CHECK(clEnqueueSVMMap(queues[%d], CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, view, "
                               "sizeof cells, %d, %s, NULL));\n",
                               s->queue, waits, s->after);
    else
        g_string_append_printf(out,
                               "    view = clEnqueueMapBuffer(queues[%d], device_cells, CL_TRUE, CL_MAP_READ | "
                               "CL_MAP_WRITE, 0, sizeof cells,\n%30s%d, %s, NULL, &status);\n"
                               "    check(status, \"clEnqueueMapBuffer\");\n",
                               s->queue, "", waits, s->after);
    g_autofree char *call = lit_repro_thread(s->blanks, s->test, lit_first_interval(s->test, thread));
    g_string_append_printf(out, "    for (size_t i = 0; i < COUNT; i++)\n        %s\n", call);
    hold_back(s);
    g_string_append_printf(out, "    CHECK(%s(queues[%d], %sview, 0, NULL, &done[%d]));\n",
                           is_svm ? "clEnqueueSVMUnmap" : "clEnqueueUnmapMemObject", s->queue,
                           is_svm ? "" : "device_cells, ", s->stage);
}

static void add_stages(LitBlanks *blanks, const LitTest *test, const LitLaunch *launch)
{
    for (Stage s = {.blanks = blanks, .test = test}; s.stage < test->n_stages; s.stage++) {
        LitLink link = s.stage ? test->links[s.stage] : LIT_BY_QUEUE;
        if (link == LIT_BY_EVENT || link == LIT_BY_FLUSH_FINISH)
            lit_blank_add(blanks, "COMMANDS", "    CHECK(clFlush(queues[%d]));\n", s.queue);
        if (link == LIT_BY_FINISH || link == LIT_BY_FLUSH_FINISH)
            lit_blank_add(blanks, "COMMANDS", "    CHECK(clFinish(queues[%d]));\n", s.queue);
        s.queue ^= link != LIT_BY_QUEUE;
        g_autofree char *earlier = g_strdup_printf("&done[%d]", s.stage - 1);
        s.after = link == LIT_BY_EVENT ? earlier : "NULL";
        if (launch->stages[s.stage].host_threads) {
            add_host_stage(&s, g_bit_nth_lsf(launch->stages[s.stage].host_threads, -1));
            continue;
        }
        hold_back(&s);
        lit_blank_add(blanks, "COMMANDS", "    launch(queues[%d], %d, %s, &done[%d]);\n", s.queue, s.stage, s.after,
                      s.stage);
    }
}

void lit_repro_add_commands(LitBlanks *blanks, const LitTest *test, const LitLaunch *launch)
{
    gboolean is_beside = test->memory == LIT_FINE_SVM;
    add_memory(blanks, "CELLS_TYPE", "cells", test->memory);
    add_memory(blanks, "HARNESS_TYPE", "harness", is_beside ? LIT_FINE_SVM : LIT_BUFFER);
    (is_beside ? add_kernel_beside_host : add_stages)(blanks, test, launch);

    GString *kernel_stages = lit_blank(blanks, "KERNEL_STAGES");
    for (int stage = 0; stage < test->n_stages; stage++)
        if (!launch->stages[stage].host_threads)
            g_string_append_printf(kernel_stages, "%s%d", kernel_stages->len ? ", " : "", stage);
    gboolean has_delays = lit_blank(blanks, "DELAYS")->len > 0;
    const char *threads = lit_blank(blanks, "HOST_THREADS")->str;
    lit_blank_add(blanks, "QUEUES", "%d", 1 + has_delays);
    lit_blank_flag(blanks, "THREADED", is_beside || has_delays);
    gboolean loops = strstr(threads, "allowance(") != NULL;
    lit_blank_flag(blanks, "HOST_LOOPS", loops);
    lit_blank_flag(blanks, "HOST_WAITS", loops || is_beside);
    lit_blank_flag(blanks, "HOST_ARRAYS", strstr(threads, "ELEMENT(") != NULL);
    lit_blank_flag(blanks, "HOST_PACKED_ARRAYS", strstr(threads, "PACKED_ELEMENT(") != NULL);
    lit_blank_flag(blanks, "HOST_NARROW", strstr(threads, "char") || strstr(threads, "short"));
}
