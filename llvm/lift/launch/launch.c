/* One launch of a user's kernel, with a thread for each work-item. */
#include "launch/launch.h"

#include <string.h>

/* clang's address space for SPIR. */

typedef struct {
    Program program;
    LLVMValueRef kernel;
    Argument *arguments;
    WorkItem item;
    GPtrArray *objects; /* for each work-group, a table from a variable or an argument; global ones are the first's */
    Code *code;         /* of the last work-item */
} Launch;

static LLVMValueRef find_kernel(LLVMModuleRef module, const char *name)
{
    LLVMValueRef found = NULL;
    const char *names = "";
    int count = 0;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
        if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv || LLVMIsDeclaration(function))
            continue;
        found = !*name || strcmp(lift_name_of(function), name) == 0 ? function : found;
        names = lift_text("%s%s%s", names, count++ ? ", " : "", lift_name_of(function));
    }
    if (!count)
        lift_refuse(LIFT_BAD_REQUEST, (Site){0}, "the file defines no kernel");
    if (!found)
        lift_refuse(LIFT_BAD_REQUEST, (Site){0}, "there is no kernel '%s'; the file has %s", name, names);
    if (!*name && count > 1)
        lift_refuse(LIFT_BAD_REQUEST, (Site){0}, "the file has several kernels; add --kernel with one of %s", names);
    return found;
}

static GHashTable *objects_of(const Launch *launch, guint group)
{
    while (launch->objects->len <= group)
        g_ptr_array_add(launch->objects, lift_table(NULL, NULL));
    return launch->objects->pdata[group];
}

static Object *find_variable(gpointer data, LLVMValueRef variable, guint group)
{
    const Launch *launch = data;
    gboolean is_local = LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SPIR_LOCAL;
    GHashTable *objects = objects_of(launch, is_local ? group : 0);
    Object *object = g_hash_table_lookup(objects, variable);
    if (object)
        return object;
    if (LLVMIsDeclaration(variable))
        return lift_object(lift_text("'%s', which the file does not define", lift_name_of(variable)), SPACE_FOREIGN, 0,
                           INTEGER(8));
    gint64 size =
        (gint64)LLVMABISizeOfType(LLVMGetModuleDataLayout(launch->program.module), LLVMGlobalGetValueType(variable));
    object = lift_variable_object(variable, is_local ? SPACE_LOCAL : SPACE_GLOBAL, size);
    object->is_fixed = !is_local;
    if (is_local) {
        object->group = group;
        object->initial = memset(lift_new(guint8, size), (guint8)JUNK, (gsize)size);
    }
    g_hash_table_insert(objects, variable, object);
    return object;
}

static Value *argument_value(const Launch *launch, Walk *w, unsigned place, guint group)
{
    Object *object = launch->arguments[place].object;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(launch->kernel, place));
    if (!object)
        return lift_value((Value){.kind = VALUE_LOST, .type = INTEGER(64)});
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind)
        return lift_load(w, lift_pointer(object, 0), type, (Mode){0});
    if (object->space != SPACE_LOCAL)
        return lift_pointer(object, 0);
    GHashTable *objects = objects_of(launch, group);
    if (!g_hash_table_contains(objects, object)) {
        Object *own = lift_new(Object, 1);
        *own = *object;
        own->group = group;
        g_hash_table_insert(objects, object, own);
    }
    return lift_pointer(g_hash_table_lookup(objects, object), 0);
}

static void walk_item(gpointer data)
{
    Launch *launch = data;
    Walk w = lift_start_walk(&launch->program, launch->item);
    launch->code = w.at.code;
    unsigned count = LLVMCountParams(launch->kernel);
    Value **arguments = lift_new(Value *, count);
    for (unsigned a = 0; a < count; a++)
        arguments[a] = argument_value(launch, &w, a, lift_group_number(&launch->item));
    Value *none = w.state->slots[SLOT_FAILED] = lift_constant(INTEGER(64), 0);
    lift_walk_function(&w, launch->kernel, arguments);
    lift_observe(&w, LIFT_FAILED_REGISTER, "ulong", w.state ? w.state->slots[SLOT_FAILED] : none);
}

/* Counts up with the first dimension fastest. Returns FALSE when it is back at 0. */
static gboolean advance(guint *ids, const guint *sizes)
{
    for (int d = 0; d < DIMENSIONS; d++)
        if ((ids[d] = (ids[d] + 1) % sizes[d]))
            return TRUE;
    return FALSE;
}

/* Each buffer is taken to keep its initial values, until a work-item writes it and all start again. A refusal may rest
 * on such a mistake, so it stands only once all have been walked. */
static GPtrArray *walk_items(Launch *launch)
{
    WorkItem *item = &launch->item;
    GPtrArray *threads = lift_list();
    Refusal first;
    do {
        launch->program.has_written_fixed = FALSE;
        g_ptr_array_set_size(threads, 0);
        g_ptr_array_set_size(launch->program.assertions, 0);
        first = (Refusal){0};
        do {
            Refusal refusal = lift_attempt(walk_item, launch);
            if (refusal.status == LIFT_TOO_BIG)
                lift_raise(refusal);
            first = first.status == LIFT_READ ? refusal : first;
            g_ptr_array_add(threads, launch->code);
            if (launch->program.has_written_fixed) {
                memset(item->local_id, 0, sizeof item->local_id);
                memset(item->group_id, 0, sizeof item->group_id);
                break;
            }
        } while (advance(item->local_id, item->local_size) || advance(item->group_id, item->groups));
    } while (launch->program.has_written_fixed);
    if (first.status != LIFT_READ)
        lift_raise(first);
    return threads;
}

static void declare(const Lifting *lifting, const Location *location)
{
    const Object *object = location->object;
    GString *values = g_string_new(NULL);
    gsize shown = 0;
    for (gint64 e = 0; e < location->length; e++) {
        gint64 offset = location->offset + (object->kept ? object->kept[e] : e) * object->period;
        g_ptr_array_add(lifting->cell_names, (char *)lift_cell_name(object, offset));
        const Value *initial = lift_initial_value(object, offset, location->type);
        gboolean is_needed = location->is_needed && location->is_needed[e];
        g_string_append_c(lifting->is_valueless, (char)!is_needed);
        gboolean matters = is_needed && initial->bits;
        g_string_append_printf(values, "%s%s", e ? ", " : "", matters ? lift_number(initial) : "0");
        shown = matters ? values->len : shown;
    }
    const char *list = lift_own(g_string_free(g_string_truncate(values, shown), FALSE));
    g_ptr_array_add(lifting->declarations,
                    lift_text("%s %s %s%s%s;", object->space == SPACE_LOCAL ? "local" : "global", location->type_name,
                              location->name, location->is_array ? lift_text("[%d]", (int)location->length) : "",
                              shown ? lift_text(location->is_array ? " = {%s}" : " = %s", list) : ""));
}

void lift_launch(gpointer data)
{
    Lifting *lifting = data;
    Launch launch = {
        .program = {.module = lifting->module,
                    .graphs = lift_table(NULL, NULL),
                    .stray = lift_object("any variable", SPACE_GLOBAL, sizeof(gint32), INTEGER(32)),
                    .overrun = lift_object("its row, member or vector", SPACE_GLOBAL, sizeof(gint32), INTEGER(32)),
                    .assertions = lifting->assertions,
                    .find_variable = find_variable,
                    .data = &launch},
        .objects = lift_list()};
    WorkItem *item = &launch.item;
    const char *name = NULL;
    char **texts = NULL;
    g_variant_get(lifting->request, "(*&su(uuu)(uuu)u^a&s)", NULL, &name, &item->dimensions, &item->groups[0],
                  &item->groups[1], &item->groups[2], &item->local_size[0], &item->local_size[1], &item->local_size[2],
                  &item->sub_group_size, &texts);
    lift_own((char *)texts);
    item->shares_sub_group = item->sub_group_size > 1;
    launch.kernel = find_kernel(lifting->module, name);
    lifting->kernel = lift_name_of(launch.kernel);
    launch.arguments = lift_read_arguments(launch.kernel, (const char *const *)texts);

    GPtrArray *threads = walk_items(&launch);
    GPtrArray *locations = lift_lay_out(threads);
    lift_finish(lifting, threads, locations, FALSE);
    const Location *location = NULL;
    LIFT_EACH (location, locations)
        declare(lifting, location);
}
