#include "reply.h"

#include <string.h>

void lift_observe(Walk *w, const char *name, const char *type_name, Value *value)
{
    Value *observed = lift_register(lift_named_type(type_name));
    *observed->reg = (Register){.is_live = TRUE, .name = name, .type_name = type_name};
    w->at.site = (Site){0};
    lift_emit_copy(&w->at, observed, lift_as_scalar(&w->at, value, observed->type));
}

/* `r0 = load` reads better than `t0 = load; r0 = t0`. */
static void observe_directly(Code *code)
{
    for (guint s = code->len; s--;) {
        const Statement *copy = code->pdata[s];
        if (copy->action != DO_COMPUTE || !copy->result->reg->name || copy->op != OP_COPY ||
            copy->left->kind != VALUE_REGISTER || copy->left->reg->name ||
            strcmp(copy->result->reg->type_name, "bool") == 0)
            continue;
        const Statement *definition = copy->left->reg->definition;
        if (definition && definition->action == DO_COMPUTE && copy->left->reg->uses == 1)
            continue;
        copy->left->type = copy->result->type;
        copy->left->reg->name = copy->result->reg->name;
        copy->left->reg->type_name = copy->result->reg->type_name;
        g_ptr_array_remove_index(code, s);
    }
}

void lift_finish(Lifting *lifting, const GPtrArray *threads, const GPtrArray *locations, gboolean for_audit)
{
    Code *code = NULL;
    LIFT_EACH (code, threads)
        lift_lower(code);
    lift_slice(threads, for_audit);
    if (!for_audit)
        lift_label_barriers(threads);
    LIFT_EACH (code, threads) {
        if (for_audit)
            lift_tame_loads(code);
        lift_join_barriers(code);
        observe_directly(code);
        Body *body = lift_new(Body, 1);
        *body = lift_print(code, locations);
        g_ptr_array_add(lifting->bodies, body);
    }
}

typedef struct {
    GVariantBuilder all;
    GHashTable *numbers;
} Origins;

static const char *file_of(LLVMValueRef instruction)
{
    unsigned length = 0;
    const char *name = LLVMGetDebugLocFilename(instruction, &length);
    return lift_own(g_utf8_make_valid(length ? name : "", length));
}

static int origin_of(Origins *origins, Site site)
{
    if (!site.instruction)
        return -1;
    gpointer key = (gpointer)lift_intern_site(site);
    if (!g_hash_table_contains(origins->numbers, key)) {
        const Site *outermost = &site;
        while (outermost->caller)
            outermost = outermost->caller;
        g_variant_builder_add(&origins->all, LIFT_ORIGIN, lift_instruction_text(site.instruction),
                              file_of(site.instruction), LLVMGetDebugLocLine(site.instruction),
                              LLVMGetDebugLocColumn(site.instruction), file_of(outermost->instruction),
                              LLVMGetDebugLocLine(outermost->instruction));
        g_hash_table_insert(origins->numbers, key, GUINT_TO_POINTER(g_hash_table_size(origins->numbers)));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(origins->numbers, key));
}

static GVariant *pack_bodies(const GPtrArray *bodies, Origins *origins)
{
    GVariantBuilder all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" LIFT_BODY));
    const Body *body = NULL;
    LIFT_EACH (body, bodies) {
        GVariantBuilder lines = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" LIFT_LINE));
        const Line *line = NULL;
        LIFT_EACH (line, body->lines)
            g_variant_builder_add(&lines, LIFT_LINE, line->text, origin_of(origins, line->site),
                                  line->orders_both_spaces);
        g_variant_builder_add(&all, "(s@a" LIFT_LINE ")", body->parameters, g_variant_builder_end(&lines));
    }
    return g_variant_builder_end(&all);
}

static GVariant *pack_texts(const GPtrArray *texts)
{
    return g_variant_new_strv((const char *const *)texts->pdata, texts->len);
}

/* AMD's wavefronts run in lockstep. pocl, which keeps its ids in variables, makes a loop over a work-group's items. */
static Scope run_as_one(LLVMModuleRef module)
{
    if (LLVMGetNamedGlobal(module, "_local_id_x"))
        return WORK_GROUP;
    return g_str_has_prefix(LLVMGetTarget(module), "amdgcn") ? SUB_GROUP : WORK_ITEM;
}

GVariant *lift_reply(void (*work)(gpointer lifting), LLVMModuleRef module, GVariant *request)
{
    g_autoptr(GString) is_valueless = g_string_new(NULL);
    Lifting lifting = {module, request, lift_list(), lift_list(), lift_list(), lift_list(), is_valueless, ""};
    Refusal refusal = lift_attempt(work, &lifting);
    if (refusal.status != LIFT_READ)
        g_ptr_array_set_size(lifting.bodies, 0);

    Origins origins = {G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" LIFT_ORIGIN)), lift_table(NULL, NULL)};
    int culprit = origin_of(&origins, refusal.site);
    GVariant *bodies = pack_bodies(lifting.bodies, &origins);
    GVariantBuilder assertions = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("ai"));
    const Site *assertion = NULL;
    LIFT_EACH (assertion, lifting.assertions)
        g_variant_builder_add(&assertions, "i", origin_of(&origins, *assertion));
    GVariant *parts[] = {g_variant_new_uint32(refusal.status),
                         g_variant_new_take_string(g_utf8_make_valid(refusal.reason, -1)),
                         g_variant_new_int32(culprit),
                         g_variant_builder_end(&origins.all),
                         bodies,
                         g_variant_new_uint32(run_as_one(module)),
                         g_variant_new_take_string(g_utf8_make_valid(lifting.kernel, -1)),
                         pack_texts(lifting.declarations),
                         pack_texts(lifting.cell_names),
                         g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, is_valueless->str, is_valueless->len, 1),
                         g_variant_builder_end(&assertions)};
    lift_end_job();
    return g_variant_new_tuple(parts, G_N_ELEMENTS(parts));
}
