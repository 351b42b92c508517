#include "lift/draft.h"

#include "spirv/tool.h"
#include "syntax/parse/parse.h"
#include "text/program_path.h"

#include <string.h>

gboolean lit_lifter_is_installed(GError **error)
{
    g_autofree char *path = lit_path_beside_program(LIT_LIFTER_FROM_BIN);
    if (!*LIT_LLVM_VERSION)
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                    "this litmus was built without its reader of compiled code; install the package litmus-opencl, or "
                    "build litmus with LLVM 17 or later, such as the packages llvm-19-dev and clang-19");
    else if (!g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                    "the reader of compiled code is missing: there is no '%s'; install the package litmus-opencl, or "
                    "build litmus with the packages llvm-" LIT_LLVM_VERSION "-dev and clang-" LIT_LLVM_VERSION,
                    path);
    else
        return TRUE;
    return FALSE;
}

GVariant *lit_lifter_module(GBytes *module, const LitToolLimits *limits, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) readable =
        lit_is_spirv(module) ? lit_spirv_to_llvm(module, limits, &failure) : g_bytes_ref(module);
    if (readable)
        return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, readable, TRUE);
    /* The translator has no one way to refuse a module: it may as well abort. */
    if (failure && failure->code == LIT_RUN_ERROR_TOOL)
        failure->code = LIT_RUN_ERROR_UNREADABLE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static void explain_failure(const GError *failure, int status, GError **error)
{
    enum { NOT_LOADED = 127 }; /* by the dynamic linker */
    const char *log = lit_run_error_log(failure);
    if (status == NOT_LOADED)
        lit_run_error_set(error, LIT_RUN_ERROR_LACK,
                          "cannot load the reader of compiled code; it needs the package libllvm" LIT_LLVM_VERSION,
                          log);
    else if (status == LIFT_EXIT_UNREADABLE)
        lit_run_error_set(error, LIT_RUN_ERROR_UNREADABLE, "LLVM " LIT_LLVM_VERSION " cannot read the compiled code",
                          log);
    else
        g_propagate_error(error, g_error_copy(failure));
}

GVariant *lit_lifter_ask(const char *command, GVariant *request, gsize count, const LitToolLimits *limits,
                         GError **error)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(request);
    if (!lit_lifter_is_installed(error))
        return NULL;
    g_autofree char *path = lit_path_beside_program(LIT_LIFTER_FROM_BIN);
    g_autoptr(GBytes) input = g_variant_get_data_as_bytes(owned);
    g_autoptr(GError) failure = NULL;
    int status = 0;
    g_autoptr(GBytes) output =
        lit_tool_run_for_status((char *[]){path, (char *)command, NULL}, input, limits, &status, &failure);
    if (!output) {
        explain_failure(failure, status, error);
        return NULL;
    }
    const char *type =
        g_variant_is_of_type(owned, G_VARIANT_TYPE(LIFT_MAKER_REQUEST)) ? "a" LIFT_MAKER : "a" LIFT_REPLY;
    g_autoptr(GVariant) replies = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), output, FALSE));
    /* Until it is known to be in normal form, each look at a child checks all before it. */
    if (g_variant_is_normal_form(replies) && g_variant_n_children(replies) == count)
        return g_steal_pointer(&replies);
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK, "'%s' is not of this release of litmus", path);
    return NULL;
}

LitMaker lit_lift_maker(GBytes *module, const LitToolLimits *limits)
{
    if (lit_is_spirv(module))
        return (LitMaker){.target = g_strdup("SPIR-V")};
    GVariant *request = g_variant_new("(*)", lit_lifter_module(module, limits, NULL));
    g_autoptr(GVariant) replies = lit_lifter_ask("maker", request, 1, limits, NULL);
    LitMaker maker = {0};
    if (replies)
        g_variant_get_child(replies, 0, LIFT_MAKER, &maker.producer, &maker.target);
    return maker;
}

void lit_maker_clear(LitMaker *maker)
{
    g_clear_pointer(&maker->producer, g_free);
    g_clear_pointer(&maker->target, g_free);
}

static void origin_free(gpointer data)
{
    LitOrigin *origin = data;
    if (!origin)
        return;
    g_free(origin->instruction);
    g_free(origin->file);
    g_free(origin->kernel_file);
    g_free(origin);
}

void lit_lifted_free(LitLifted *lifted)
{
    g_clear_pointer(&lifted->test, lit_test_free);
    g_free(lifted->unread);
    origin_free(lifted->culprit);
    g_ptr_array_unref(lifted->origins);
    g_ptr_array_unref(lifted->assertions);
    g_strfreev(lifted->cell_names);
    g_bytes_unref(lifted->is_valueless);
    g_free(lifted);
}

const LitOrigin *lit_lifted_origin(const LitLifted *lifted, LitPos pos)
{
    guint line = (guint)lit_source_line(lifted->test->source, pos);
    return line <= lifted->origins->len ? lifted->origins->pdata[line - 1] : NULL;
}

static LitOrigin *new_origin(const LitLiftDraft *draft, int number)
{
    if (number < 0 || (gsize)number >= g_variant_n_children(draft->origins))
        return NULL;
    LitOrigin *origin = g_new0(LitOrigin, 1);
    g_variant_get_child(draft->origins, (gsize)number, LIFT_ORIGIN, &origin->instruction, &origin->file, &origin->line,
                        &origin->column, &origin->kernel_file, &origin->kernel_line);
    if (!*origin->file)
        g_clear_pointer(&origin->file, g_free);
    return origin;
}

LitLiftDraft lit_lift_draft(GVariant *reply)
{
    LitLifted *lifted = g_new0(LitLifted, 1);
    LitLiftDraft draft = {
        .lifted = lifted, .text = g_string_new(NULL), .crossing_lines = g_array_new(FALSE, FALSE, sizeof(int))};
    int culprit = -1;
    g_autoptr(GVariant) is_valueless = NULL;
    g_variant_get(reply, "(usi**u&s^as^as**)", &draft.status, &lifted->unread, &culprit, &draft.origins, &draft.bodies,
                  &lifted->run_as_one, &draft.kernel, &draft.declarations, &lifted->cell_names, &is_valueless,
                  &draft.assertions);
    lifted->is_valueless = g_variant_get_data_as_bytes(is_valueless);
    if (draft.status == LIFT_READ)
        g_clear_pointer(&lifted->unread, g_free);
    lifted->is_too_big = draft.status == LIFT_TOO_BIG;
    lifted->culprit = new_origin(&draft, culprit);
    lifted->origins = g_ptr_array_new_with_free_func(origin_free);
    lifted->assertions = g_ptr_array_new_with_free_func(origin_free);
    for (gsize a = 0; a < g_variant_n_children(draft.assertions); a++) {
        int origin = -1;
        g_variant_get_child(draft.assertions, a, "i", &origin);
        g_ptr_array_add(lifted->assertions, new_origin(&draft, origin));
    }
    return draft;
}

/* Gives no origin to the lines that have been added since the last with one. */
static void skip_lines(LitLiftDraft *draft)
{
    for (; draft->counted < draft->text->len; draft->counted++)
        if (draft->text->str[draft->counted] == '\n')
            g_ptr_array_add(draft->lifted->origins, NULL);
}

void lit_lift_add_thread(LitLiftDraft *draft, int thread)
{
    const char *text = NULL;
    g_autoptr(GVariantIter) lines = NULL;
    g_variant_get_child(draft->bodies, (gsize)thread, "(&sa" LIFT_LINE ")", &text, &lines);
    g_string_append_printf(draft->text, " (%s) {\n", text);
    GPtrArray *origins = draft->lifted->origins;
    skip_lines(draft);
    int origin = -1;
    for (gboolean crosses = FALSE; g_variant_iter_next(lines, "(&sib)", &text, &origin, &crosses);) {
        g_string_append_printf(draft->text, "%s\n", text);
        g_ptr_array_add(origins, new_origin(draft, origin));
        if (crosses)
            g_array_append_val(draft->crossing_lines, origins->len);
    }
    draft->counted = draft->text->len;
    g_string_append(draft->text, "}\n");
}

/* OpenCL C has no word for an access that orders both address spaces, but the model has. */
static void mark_crossings(const LitTest *test, const GArray *lines)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len && lines->len; n++) {
        LitNode *node = nodes->pdata[n];
        int line = lit_node_is_atomic_access(node) ? lit_source_line(test->source, node->pos) : 0;
        for (guint l = 0; l < lines->len; l++)
            node->flags |= g_array_index(lines, int, l) == line ? 1U << LIT_GLOBAL | 1U << LIT_LOCAL : 0;
    }
}

static void parse(LitLiftDraft *draft, const char *name)
{
    LitLifted *lifted = draft->lifted;
    g_autoptr(GError) error = NULL;
    lifted->test = lit_parse_lifted(name, draft->text->str, &error);
    if (lifted->test) {
        mark_crossings(lifted->test, draft->crossing_lines);
        return;
    }
    /* The position is one in a text that nobody will see. */
    const char *cause = strstr(error->message + (g_str_has_prefix(error->message, name) ? strlen(name) : 0), ": ");
    cause = cause ? cause + 2 : error->message;
    lifted->unread = g_strdup_printf("as a litmus test, it is refused: %.*s", (int)strcspn(cause, "\n"), cause);
    lifted->is_too_big = g_error_matches(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG);
}

LitLifted *lit_lift_finish(LitLiftDraft *draft, const char *name)
{
    if (draft->status == LIFT_READ) {
        skip_lines(draft);
        parse(draft, name);
    }
    g_string_free(draft->text, TRUE);
    g_variant_unref(draft->origins);
    g_variant_unref(draft->bodies);
    g_variant_unref(draft->assertions);
    g_strfreev(draft->declarations);
    g_array_unref(draft->crossing_lines);
    return draft->lifted;
}
