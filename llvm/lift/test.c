/* A litmus test that was compiled with a kernel for each thread. Its locations are given. */
#include "reply.h"
#include "walk/state.h"

enum { RESULT_BYTES = 8 };

static Object *find_variable(gpointer data, LLVMValueRef variable, guint group G_GNUC_UNUSED)
{
    gboolean is_table = LLVMIsGlobalConstant(variable) && LLVMGetInitializer(variable);
    const char *name = lift_name_of(variable);
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    gint64 size = is_table ? (gint64)LLVMABISizeOfType(LLVMGetModuleDataLayout(data), type) : 0;
    return lift_object(is_table ? name : lift_text("'%s', which is no location of the test", name),
                       is_table ? SPACE_TABLE : SPACE_FOREIGN, size, INTEGER(8));
}

static GPtrArray *read_locations(GVariant *request)
{
    GPtrArray *locations = lift_list();
    g_autoptr(GVariant) given = g_variant_get_child_value(request, 0);
    for (gsize l = 0; l < g_variant_n_children(given); l++) {
        Location *location = lift_new(Location, 1);
        gboolean is_local = FALSE;
        guint length = 0;
        g_variant_get_child(given, l, "(&s&sbbu)", &location->name, &location->type_name, &is_local,
                            &location->is_array, &length);
        location->type = lift_named_type(location->type_name);
        location->length = length;
        Object *object = lift_object(location->name, is_local ? SPACE_LOCAL : SPACE_GLOBAL,
                                     location->length * location->type.bits / 8, location->type);
        object->period = object->shape.size;
        object->locations = lift_list();
        g_ptr_array_add(object->locations, location);
        location->object = object;
        g_ptr_array_add(locations, location);
    }
    return locations;
}

/* The decoys follow the pointers. */
static Value **arguments_of(Walk *w, LLVMValueRef kernel, const GPtrArray *pointers)
{
    unsigned count = LLVMCountParams(kernel);
    Value **arguments = lift_new(Value *, count);
    for (unsigned a = 0; a < MAX(count, pointers->len); a++) {
        LLVMTypeRef type = a < count ? LLVMTypeOf(LLVMGetParam(kernel, a)) : NULL;
        gboolean is_pointer = type && LLVMGetTypeKind(type) == LLVMPointerTypeKind;
        if (a < pointers->len ? !is_pointer : !is_pointer && LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
            REFUSE(w, "the compiler has changed the arguments of the kernel '%s'", lift_name_of(kernel));
        arguments[a] =
            a < pointers->len ? lift_cast_pointer(pointers->pdata[a], type)
            : is_pointer
                ? lift_pointer(lift_object("memory that is no location of the test", SPACE_FOREIGN, 0, INTEGER(8)), 0)
                : lift_constant(lift_scalar_of(w, type), 0);
    }
    return arguments;
}

typedef struct {
    const char *kernel;
    GPtrArray *pointers, *names, *type_names;
    WorkItem item;
} Thread;

static Thread read_thread(GVariant *threads, gsize number, const GPtrArray *locations)
{
    Thread thread = {.pointers = lift_list(),
                     .names = lift_list(),
                     .type_names = lift_list(),
                     .item = {.dimensions = 1, .local_size = {1, 1, 1}, .groups = {1, 1, 1}}};
    WorkItem *item = &thread.item;
    g_autoptr(GVariantIter) parameters = NULL;
    g_autoptr(GVariantIter) observed = NULL;
    g_variant_get_child(threads, number, "(&saua(ss)(uuuu)b)", &thread.kernel, &parameters, &observed, item->group_id,
                        item->groups, item->local_id, item->local_size, &item->shares_sub_group);
    for (guint location = 0; g_variant_iter_next(parameters, "u", &location);)
        g_ptr_array_add(thread.pointers, lift_pointer(((Location *)locations->pdata[location])->object, 0));
    for (char *name = NULL, *type_name = NULL; g_variant_iter_next(observed, "(&s&s)", &name, &type_name);) {
        g_ptr_array_add(thread.names, name);
        g_ptr_array_add(thread.type_names, type_name);
    }
    return thread;
}

/* A result that some path fails to store must not pass for a right one. Junk might, in a bool or a rounded number. */
static void spoil_results(Walk *w, const Thread *thread)
{
    for (guint r = 0; r < thread->names->len; r++) {
        Scalar type = lift_named_type(thread->type_names->pdata[r]);
        Value *junk = type.is_real || type.bits < 32 ? lift_unknown(&w->at, type, "a result that may not be stored")
                                                     : lift_constant(type, JUNK);
        lift_write_bytes(w->state->slots[SLOT_RESULTS], (gint64)r * RESULT_BYTES, type.bits / 8, junk);
    }
}

static Code *walk_thread(Program *program, Thread thread)
{
    Walk w = lift_start_walk(program, thread.item);
    if (!*thread.kernel)
        return w.at.code;
    LLVMValueRef kernel = LLVMGetNamedFunction(program->module, thread.kernel);
    if (!kernel || LLVMIsDeclaration(kernel))
        lift_refuse(LIFT_BAD_REQUEST, (Site){0}, "the compiler's output has no kernel '%s'", thread.kernel);
    g_ptr_array_add(thread.pointers, lift_new_private(&w, SLOT_RESULTS, (gint64)thread.names->len * RESULT_BYTES));
    spoil_results(&w, &thread);
    lift_walk_function(&w, kernel, arguments_of(&w, kernel, thread.pointers));
    for (guint r = 0; r < thread.names->len; r++) {
        Scalar type = lift_named_type(thread.type_names->pdata[r]);
        Value *value = w.state ? lift_read_bytes(&w.at, w.state->slots[SLOT_RESULTS], (gint64)r * RESULT_BYTES, type)
                               : lift_constant(type, 0);
        lift_observe(&w, thread.names->pdata[r], thread.type_names->pdata[r], value);
    }
    return w.at.code;
}

void lift_test(gpointer data)
{
    Lifting *lifting = data;
    GPtrArray *locations = read_locations(lifting->request);
    Program program = {.module = lifting->module,
                       .graphs = lift_table(NULL, NULL),
                       .find_variable = find_variable,
                       .data = lifting->module};
    GVariant *given = lift_keep(g_variant_get_child_value(lifting->request, 1));
    GPtrArray *threads = lift_list();
    for (gsize t = 0; t < g_variant_n_children(given); t++) {
        Thread thread = read_thread(given, t, locations);
        program.stray = thread.pointers->len ? ((Value *)thread.pointers->pdata[0])->object : NULL;
        g_ptr_array_add(threads, walk_thread(&program, thread));
    }
    lift_finish(lifting, threads, locations, TRUE);
}
