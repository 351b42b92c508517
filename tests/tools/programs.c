/* Writes the largest programs that a run of the core suite would give the first device into the current folder, as
 * N.cl, and prints "N.cl OPTIONS TEST..." for each. A test that an argument matches, as a glob, gets a program
 * of its own. */
#include "campaign/batch.h"
#include "campaign/device_choice.h"
#include "campaign/order/order.h"
#include "suite/builtin.h"

#include <stdio.h>

static void write_program(LitBatch batch, const LitRunOptions *options)
{
    static guint number;
    g_autoptr(GError) error = NULL;
    g_autofree LitLoadedTest *tests = g_new(LitLoadedTest, batch.length);
    g_autofree char *source = lit_batch_source(batch, batch.subjects[0]->geometry, &options->target, tests);
    g_autofree char *build_options = lit_build_options(options->device->language, NULL);
    g_autofree char *path = g_strdup_printf("%u.cl", ++number);
    g_file_set_contents(path, source, -1, &error);
    g_assert_no_error(error);
    printf("%s %s", path, build_options);
    for (guint s = 0; s < batch.length; s++)
        printf(" %s", batch.subjects[s]->entry->test->name);
    putchar('\n');
}

static gboolean is_matched(const LitSubject *subject, char **globs)
{
    while (*globs && !g_pattern_match_simple(*globs, subject->entry->test->name))
        globs++;
    return *globs != NULL;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) devices = lit_query_devices(NULL, &error);
    g_assert_no_error(error);
    const LitDeviceInfo *device = &g_array_index(devices, LitDeviceInfo, 0);
    LitRunOptions options = {.device = device, .target = lit_device_target(device, LIT_LAYOUT_GPU)};
    options.rules = (LitRules){.model = lit_models, .version = lit_device_version(device)};

    g_autoptr(GPtrArray) core = lit_built_in_tests(LIT_CORE_SUITE, "*");
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free);
    g_autoptr(GPtrArray) together = g_ptr_array_new();
    for (guint e = 0; e < core->len; e++) {
        LitSubject *subject = lit_subject_new(core->pdata[e], &options, &error);
        g_assert_no_error(error);
        g_ptr_array_add(subjects, subject);
        if (subject->can_run && is_matched(subject, argv + 1))
            write_program((LitBatch){.subjects = &subject, .length = 1}, &options);
        else if (subject->can_run)
            g_ptr_array_add(together, subject);
    }
    g_autoptr(GArray) batches = lit_batches(together, 1);
    for (guint b = 0; b < batches->len; b++)
        write_program(g_array_index(batches, LitBatch, b), &options);
    return fflush(stdout) != 0;
}
