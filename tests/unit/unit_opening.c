#include "campaign/device_choice.h"
#include "campaign/order/order.h"
#include "suite/builtin.h"

/* A test with barriers needs a program of its own, and comes right after the opening. */
static void add_words(GHashTable *words, const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len && !lit_test_has_barriers(test); n++) {
        const LitNode *node = nodes->pdata[n];
        if (node->kind != LIT_NODE_CALL)
            continue;
        g_hash_table_add(words, (gpointer)node->builtin->name);
        g_hash_table_add(words, (gpointer)lit_orders[node->order].name);
    }
}

static void it_is_small_and_has_every_built_in_and_order(gconstpointer is_cpu)
{
    LitDeviceInfo device = {.major = 3,
                            .language = 3,
                            .is_cpu = is_cpu != NULL,
                            .is_gpu = is_cpu == NULL,
                            .compute_units = 2,
                            .usable_compute_units = 2,
                            .host_cores = 2,
                            .max_group_size = 256,
                            .local_bytes = 1 << 15,
                            .features = G_MAXUINT};
    LitRunOptions options = {.device = &device,
                             .target = lit_device_target(&device, is_cpu ? LIT_LAYOUT_CPU : LIT_LAYOUT_GPU),
                             .rules = {.model = lit_models, .version = lit_device_version(&device)}};
    g_autoptr(GPtrArray) core = lit_built_in_tests(LIT_CORE_SUITE, "*");
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free);
    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint e = 0; e < core->len; e++) {
        LitSubject *subject = lit_subject_check(core->pdata[e], &options, NULL);
        g_ptr_array_add(subjects, subject);
        if (subject->can_run && !subject->result->control) {
            g_ptr_array_add(runnable, subject);
            add_words(all, subject->entry->test);
        }
    }

    g_autoptr(GArray) batches = lit_opening(runnable, &options.target);
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    guint tests = 0;
    for (guint b = 0; b < batches->len; b++) {
        LitBatch batch = g_array_index(batches, LitBatch, b);
        tests += batch.length;
        for (guint s = 0; s < batch.length; s++)
            add_words(met, batch.subjects[s]->entry->test);
    }
    g_assert_cmpuint(tests, <, core->len / 3);
    g_assert_true(g_hash_table_contains(all, "mem_fence"));
    g_autoptr(GList) words = g_hash_table_get_keys(all);
    for (const GList *word = words; word; word = word->next)
        if (!g_hash_table_contains(met, word->data))
            g_test_fail_printf("the opening lacks %s", (const char *)word->data);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/opening/cpu", "cpu", it_is_small_and_has_every_built_in_and_order);
    g_test_add_data_func("/opening/gpu", NULL, it_is_small_and_has_every_built_in_and_order);
    return g_test_run();
}
