#include "rewrite/mutate.h"

#include "rewrite/mutation.h"
#include "syntax/needs.h"
#include "syntax/parse/parse.h"

enum { MOST_REWRITES = 6, TRIES_FOR_EACH = 4, ONE_WITH_BARRIERS_IN = 8 };

typedef struct {
    const char *name;
    LitMutator *edit;
    int weight;
} Rewrite;

/* The last three are rare: on x86 they are full fences, which hide what most tests ask. */
static const Rewrite rewrites[] = {
    {"dead-code", lit_add_dead_code, 12},
    {"branch", lit_add_branch, 7},
    {"arms", lit_copy_into_arms, 7},
    {"jump", lit_add_jump, 9},
    {"loop", lit_add_loop, 14},
    {"helper", lit_add_helper, 14},
    {"operand", lit_compute_operand, 7},
    {"index", lit_compute_index, 3},
    {"result", lit_compute_result, 4},
    {"copy", lit_copy_through_register, 3},
    {"order", lit_strengthen_order, 4},
    {"wider", lit_widen_modes, 3},
    {"runtime", lit_hide_mode, 3},
    {"cast", lit_cast_address, 4},
    {"fence", lit_add_fence, 4},
    {"extra-load", lit_add_load, 4},
    {"extra-update", lit_add_update, 2},
    {"store-as-exchange", lit_store_by_exchange, 2},
    {"load-as-update", lit_load_by_update, 2},
};

/* It comes first or not at all, since it needs a test without loops. */
static const Rewrite barriers = {"barrier", lit_add_barriers, 0};

static const Rewrite *draw_rewrite(LitMutation *m)
{
    int total = 0;
    for (size_t r = 0; r < G_N_ELEMENTS(rewrites); r++)
        total += rewrites[r].weight;
    const Rewrite *rewrite = rewrites;
    for (int left = lit_mutation_roll(m, total); left >= rewrite->weight; rewrite++)
        left -= rewrite->weight;
    return rewrite;
}

static LitTest *reparse(const LitTest *test)
{
    g_autofree char *text = lit_print_test(test);
    return lit_parse_text(test->source->path, text, NULL);
}

/* The test as it is printed, so that each statement has a span of its own, with the input as its last location. */
static LitTest *start(LitMutation *m, const LitTest *original)
{
    if (original->n_cells >= LIT_MAX_RUN_CELLS)
        return reparse(original);
    m->input = lit_fresh_name(m, 'k');
    LitTest test = *original;
    LitCell cells[LIT_MAX_RUN_CELLS];
    for (int c = 0; c < test.n_cells; c++)
        cells[c] = test.cells[c];
    test.cells = cells;
    cells[test.n_cells] = (LitCell){.location = test.n_locations, .initial = LIT_INPUT_VALUE};
    test.locations[test.n_locations++] =
        (LitLocation){.name = m->input, .type = LIT_INT, .first_cell = test.n_cells++, .length = 1};
    g_autofree LitThread *threads = g_new(LitThread, test.n_threads);
    for (int t = 0; t < test.n_threads; t++) {
        threads[t] = *test.threads[t];
        threads[t].parameters[threads[t].n_parameters++] = (LitParameter){.location = original->n_locations};
        test.threads[t] = &threads[t];
    }
    return reparse(&test);
}

static void drop_unused_input(LitTest *test)
{
    LitThreads readers = test->locations[test->n_locations - 1].accessors;
    for (int t = 0; t < test->n_threads; t++)
        test->threads[t]->n_parameters -= !(readers & LIT_THREAD(t));
    test->n_locations -= !readers;
}

/* Returns NULL if the rewrite does not fit. */
static LitTest *try_rewrite(LitMutation *m, const LitTest *test, const Rewrite *rewrite, LitFeatures features)
{
    g_autoptr(GString) text = g_string_new(test->source->text);
    m->test = test;
    m->text = text;
    m->thread = test->threads[lit_mutation_roll(m, test->n_threads)];
    gboolean is_edited = !m->thread->on_host && rewrite->edit(m);
    m->text = NULL;
    g_autoptr(LitTest) changed = is_edited ? lit_parse_text(test->source->path, text->str, NULL) : NULL;
    if (!changed || changed->warnings->len || lit_test_needs(changed) & ~features)
        return NULL;
    return g_steal_pointer(&changed);
}

LitTest *lit_mutate(const LitTest *test, LitFeatures features, GRand *random)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    LitMutation m = {.random = random, .test = test, .strings = strings};
    for (int t = 0; t < test->n_threads; t++)
        m.written |= lit_written_locations(test->threads[t]->code);
    features |= lit_test_needs(test);
    g_autoptr(LitTest) mutant = test->n_observed ? start(&m, test) : NULL;
    if (!mutant)
        return NULL;

    g_autoptr(GString) names = g_string_new(NULL);
    int wanted = 1 + lit_mutation_roll(&m, MOST_REWRITES);
    for (int tries = 0, made = 0; made < wanted && tries < TRIES_FOR_EACH * MOST_REWRITES; tries++) {
        const Rewrite *rewrite =
            tries == 0 && lit_mutation_roll(&m, ONE_WITH_BARRIERS_IN) == 0 ? &barriers : draw_rewrite(&m);
        LitTest *changed = try_rewrite(&m, mutant, rewrite, features);
        if (!changed)
            continue;
        lit_test_free(mutant);
        mutant = changed;
        g_string_append_printf(names, "%s%s", made++ ? ", " : "", rewrite->name);
    }
    if (!names->len)
        return NULL;
    if (m.input)
        drop_unused_input(mutant);
    mutant->description =
        lit_mutation_text(&m, "%s%sRewrites: %s.", test->description, *test->description ? " " : "", names->str);
    return reparse(mutant);
}
