#include "code/object.h"

#include <string.h>

/* Those of the checker. */
enum { MAX_CELLS = 1024, MAX_LOCATIONS = 64 };

/* The accesses of one object, and where they divide each period of it. */
typedef struct {
    Object *object;
    GPtrArray *accesses;
    gboolean *starts_piece, *is_touched;
} Use;

static gint64 wrapped(gint64 offset, gint64 period)
{
    return (offset % period + period) % period;
}

/* An index must move by whole periods, and an atomic must fit in one. */
static gint64 find_period(const Use *use)
{
    gint64 period = use->object->shape.size;
    const Statement *access = NULL;
    LIFT_EACH (access, use->accesses)
        if (access->mode.is_atomic)
            period = MAX(period, access->type.bits / 8);
    LIFT_EACH (access, use->accesses)
        if (access->pointer->index)
            period = lift_gcd(period, access->pointer->scale);
    return period;
}

static void cut(Use *use, gint64 offset, Scalar type)
{
    use->starts_piece[wrapped(offset, use->object->period)] = TRUE;
    use->starts_piece[wrapped(offset + type.bits / 8, use->object->period)] = TRUE;
}

static void find_pieces(Use *use)
{
    gint64 period = use->object->period = find_period(use);
    use->starts_piece = lift_new(gboolean, period);
    use->is_touched = lift_new(gboolean, period);
    use->starts_piece[0] = TRUE;
    const Field *field = NULL;
    LIFT_EACH (field, use->object->shape.fields)
        cut(use, field->offset, field->type);
    const Statement *access = NULL;
    LIFT_EACH (access, use->accesses) {
        gint64 offset = access->pointer->offset;
        cut(use, offset, access->type);
        for (int b = 0; b < access->type.bits / 8; b++)
            use->is_touched[wrapped(offset + b, period)] = TRUE;
    }
    LIFT_EACH (access, use->accesses)
        for (int b = 1; access->mode.is_atomic && b < access->type.bits / 8; b++)
            use->starts_piece[wrapped(access->pointer->offset + b, period)] = FALSE;
}

/* Of the scalar that starts there. */
static gint64 piece_size(const Use *use, gint64 start)
{
    gint64 size = 1;
    while (start + size < use->object->period && !use->starts_piece[start + size] && size < 8)
        size++;
    return (gint64)1 << g_bit_nth_msf((gulong)size, -1);
}

/* The size that all touched pieces have, if they can be elements of one array; or 0. */
static gint64 common_size(const Use *use)
{
    gint64 common = 0;
    for (gint64 start = 0, size = 0; start < use->object->period; start += size) {
        size = piece_size(use, start);
        if (use->is_touched[start] && ((common && size != common) || start % size || use->object->period % size))
            return 0;
        common = use->is_touched[start] ? size : common;
    }
    return common;
}

/* As declared, if every field there has one type. */
static Scalar type_of_piece(const Object *object, gint64 start, gint64 size)
{
    Scalar bits = {.bits = (int)size * 8, .is_unsigned = TRUE};
    const Field *first = NULL;
    for (gint64 offset = start; offset < MAX(object->shape.size, start + 1); offset += object->period) {
        const Field *field = lift_field_at(object, offset);
        if (field && (field->type.bits != bits.bits || (first && memcmp(&field->type, &first->type, sizeof bits) != 0)))
            return bits;
        first = first ? first : field;
    }
    return first ? first->type : bits;
}

static void add_location(Object *object, gint64 start, gint64 size, const char *name)
{
    Location *location = lift_new(Location, 1);
    gint64 length = MAX((object->size - start - size) / object->period + 1, 1);
    *location = (Location){.name = name,
                           .object = object,
                           .type = type_of_piece(object, start, size),
                           .offset = start,
                           .length = length,
                           .is_array = object->is_array || length > 1};
    location->type_name = lift_type_name(location->type);
    g_ptr_array_add(object->locations, location);
}

/* The checker saves work on a location that only atomics access, so a lock must not share one with what it guards. */
static gboolean keeps_fields_apart(const Use *use)
{
    enum { MOST_FIELDS = 16 };
    int touched = 0;
    for (gint64 start = 0; start < use->object->period; start += piece_size(use, start))
        touched += use->is_touched[start];
    gboolean has_atomic = FALSE;
    const Statement *access = NULL;
    LIFT_EACH (access, use->accesses)
        has_atomic |= access->mode.is_atomic;
    return has_atomic && touched > 1 && touched <= MOST_FIELDS && use->object->period == use->object->shape.size;
}

static void divide(Use *use)
{
    Object *object = use->object;
    find_pieces(use);
    object->locations = lift_list();
    gint64 common = common_size(use);
    if (common && !keeps_fields_apart(use)) {
        object->period = common;
        add_location(object, 0, common, object->name);
        return;
    }
    for (gint64 start = 0; start < object->period; start += piece_size(use, start)) {
        const Field *field = lift_field_at(object, start);
        if (use->is_touched[start])
            add_location(object, start, piece_size(use, start),
                         lift_text("%s%s", object->name, field ? field->name : ""));
    }
}

/* A name that the language takes, and that no other location has. */
static void rename_location(Location *location, GHashTable *taken, gboolean tells_groups)
{
    static const char *const reserved[] = {
        "generic", "fence",    "helper",    "noinline",           "runtime", "not",
        "exists",  "forall",   "locations", "commands",           "filter",  "scopeTree",
        "int",     "register", "private",   LIFT_FAILED_REGISTER, NULL};
    char *name = g_strcanon(lift_text("%s", location->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    if (tells_groups && location->object->space == SPACE_LOCAL)
        name = lift_text("%s_wg%u", name, location->object->group);
    while (g_hash_table_contains(taken, name) || g_strv_contains(reserved, name))
        name = lift_text("%s_", name);
    g_hash_table_add(taken, name);
    location->name = name;
}

static GPtrArray *find_uses(const GPtrArray *threads)
{
    GPtrArray *uses = lift_list();
    GHashTable *of_object = lift_table(NULL, NULL);
    const Code *code = NULL;
    LIFT_EACH (code, threads) {
        GPtrArray *statements = lift_statements(code);
        Statement *access = NULL;
        LIFT_EACH (access, statements) {
            if (!lift_is_access(access))
                continue;
            Use *use = g_hash_table_lookup(of_object, access->pointer->object);
            if (!use) {
                use = lift_new(Use, 1);
                *use = (Use){.object = access->pointer->object, .accesses = lift_list()};
                g_hash_table_insert(of_object, use->object, use);
                g_ptr_array_add(uses, use);
            }
            g_ptr_array_add(use->accesses, access);
        }
    }
    return uses;
}

static gint64 count_cells(const GPtrArray *locations)
{
    gint64 cells = 0;
    const Location *location = NULL;
    LIFT_EACH (location, locations)
        cells += location->length;
    return cells;
}

static int by_number(gconstpointer a, gconstpointer b)
{
    return (GPOINTER_TO_SIZE(a) > GPOINTER_TO_SIZE(b)) - (GPOINTER_TO_SIZE(a) < GPOINTER_TO_SIZE(b));
}

static void drop_unreached_elements(const Use *use)
{
    Object *object = use->object;
    GTree *reached = g_tree_new(by_number);
    gboolean goes_anywhere = FALSE;
    const Statement *access = NULL;
    LIFT_EACH (access, use->accesses) {
        goes_anywhere |= access->pointer->index || access->is_stray;
        for (int b = 0; b < access->type.bits / 8 && !goes_anywhere; b++)
            g_tree_insert(reached, GSIZE_TO_POINTER((access->pointer->offset + b) / object->period), NULL);
    }
    object->kept = goes_anywhere ? NULL : lift_new(gint64, g_tree_nnodes(reached));
    gint64 count = 0;
    for (GTreeNode *node = g_tree_node_first(reached); node && object->kept; node = g_tree_node_next(node))
        object->kept[count++] = (gint64)GPOINTER_TO_SIZE(g_tree_node_key(node));
    g_tree_unref(reached);
    Location *location = NULL;
    LIFT_EACH (location, object->locations)
        location->length = object->kept ? count : location->length;
}

GPtrArray *lift_lay_out(const GPtrArray *threads)
{
    GPtrArray *uses = find_uses(threads);
    GPtrArray *locations = lift_list();
    gboolean has_groups = FALSE;
    Use *use = NULL;
    LIFT_EACH (use, uses) {
        divide(use);
        g_ptr_array_extend(locations, use->object->locations, NULL, NULL);
        has_groups |= use->object->group > 0;
    }
    if (count_cells(locations) > MAX_CELLS)
        LIFT_EACH (use, uses)
            drop_unreached_elements(use);
    if (count_cells(locations) > MAX_CELLS)
        lift_refuse(LIFT_TOO_BIG, (Site){0}, "it reaches %" G_GINT64_FORMAT " array elements, and the limit is %d",
                    count_cells(locations), MAX_CELLS);
    if (locations->len > MAX_LOCATIONS)
        lift_refuse(LIFT_TOO_BIG, (Site){0}, "it has %u arrays and variables, and the limit is %d", locations->len,
                    MAX_LOCATIONS);

    GHashTable *taken = lift_table(g_str_hash, g_str_equal);
    Location *location = NULL;
    LIFT_EACH (location, locations)
        rename_location(location, taken, has_groups);
    return locations;
}
