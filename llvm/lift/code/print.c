#include "code/print.h"

#include <string.h>

static const char *const orders[] = {"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
static const char *const scopes[] = {"work_item", "sub_group", "work_group", "device", "all_svm_devices"};
static const char *const flags[] = {"0", "CLK_GLOBAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE",
                                    "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE"};
static const char *const updates[OPS] = {
    [OP_COPY] = "exchange", [OP_ADD] = "fetch_add",  [OP_SUBTRACT] = "fetch_sub", [OP_AND] = "fetch_and",
    [OP_OR] = "fetch_or",   [OP_XOR] = "fetch_xor",  [OP_MIN] = "fetch_min",      [OP_UMIN] = "fetch_min",
    [OP_MAX] = "fetch_max", [OP_UMAX] = "fetch_max",
};

typedef struct {
    GPtrArray *lines;
    GHashTable *declared;
    GHashTable *accessed, *atomic; /* sets of Location */
    gboolean has_both_spaces;
    int indent;
} Printer;

static Line *add_line(const Printer *p, Site site, const char *text)
{
    Line *line = lift_new(Line, 1);
    *line = (Line){.text = lift_text("%*s%s", p->indent, "", text), .site = site};
    g_ptr_array_add(p->lines, line);
    return line;
}

/* "int t0 = ", or nothing for a result that is not used. */
static const char *assignment(const Printer *p, const Value *result)
{
    if (!result || !result->reg->name)
        return "";
    gboolean is_new = g_hash_table_add(p->declared, (gpointer)result->reg->name);
    return lift_text("%s%s%s = ", is_new ? result->reg->type_name : "", is_new ? " " : "", result->reg->name);
}

static const char *space_of(const Location *location)
{
    return location->object->space == SPACE_LOCAL ? "local" : "global";
}

static const char *address(const Statement *access, const char *type_name)
{
    const Location *location = access->location;
    const char *pointer = location->is_array || access->index
                              ? lift_text("&%s[%s]", location->name, lift_element(access))
                              : location->name;
    if (strcmp(type_name, location->type_name) == 0)
        return pointer;
    return lift_text("(%s %s%s *)%s", space_of(location), access->mode.is_atomic ? "atomic_" : "", type_name, pointer);
}

static const char *type_name_of(const Statement *access, Scalar type)
{
    gboolean is_declared = strcmp(lift_type_name(type), lift_type_name(access->location->type)) == 0;
    return is_declared ? access->location->type_name : lift_type_name(type);
}

static const char *plain_access(const Printer *p, const Statement *access)
{
    const char *pointer = address(access, type_name_of(access, access->type));
    const char *place = *pointer == '&' ? pointer + 1 : lift_text("*%s", pointer);
    return access->action == DO_LOAD ? lift_text("%s%s;", assignment(p, access->result), place)
                                     : lift_text("%s = %s;", place, lift_expression(access->left, access->type));
}

static const char *compare_exchange(const Printer *p, const Statement *access)
{
    const Value *found = access->result;
    const char *expected = lift_expression(access->right, found->type);
    add_line(p, access->site, lift_text("%s%s;", assignment(p, found), expected));
    return lift_text("%satomic_compare_exchange_%s_explicit(%s, &%s, %s, memory_order_%s, memory_order_%s, "
                     "memory_scope_%s);",
                     assignment(p, access->succeeds), access->mode.is_weak ? "weak" : "strong",
                     address(access, found->reg->type_name), found->reg->name,
                     lift_expression(access->left, found->type), orders[access->mode.order],
                     orders[access->mode.failure_order], scopes[access->mode.scope]);
}

static const char *atomic_access(const Printer *p, const Statement *access)
{
    Scalar type = access->type;
    if (access->op >= OP_MIN && access->op <= OP_UMAX)
        type.is_unsigned = access->op == OP_UMIN || access->op == OP_UMAX;
    const char *name = access->action == DO_LOAD ? "load" : access->action == DO_STORE ? "store" : updates[access->op];
    return lift_text("%satomic_%s_explicit(%s%s%s, memory_order_%s, memory_scope_%s);", assignment(p, access->result),
                     name, address(access, type_name_of(access, type)), access->left ? ", " : "",
                     access->left ? lift_expression(access->left, type) : "", orders[access->mode.order],
                     scopes[access->mode.scope]);
}

static void print_access(const Printer *p, const Statement *access)
{
    g_hash_table_add(p->accessed, access->location);
    if (access->mode.is_atomic)
        g_hash_table_add(p->atomic, access->location);
    const char *text = access->succeeds         ? compare_exchange(p, access)
                       : access->mode.is_atomic ? atomic_access(p, access)
                                                : plain_access(p, access);
    gboolean orders_both = p->has_both_spaces && access->mode.flags && access->mode.order != RELAXED;
    add_line(p, access->site, lift_text("%s%s", text, orders_both ? " // orders global and local memory" : ""))
        ->orders_both_spaces = orders_both;
}

static const char *barrier(const Statement *statement)
{
    const char *label = statement->label ? lift_text("%s: ", statement->label) : "";
    const Mode *mode = &statement->mode;
    if (mode->group == WORK_GROUP && mode->scope == WORK_GROUP)
        return lift_text("%sbarrier(%s);", label, flags[mode->flags]);
    return lift_text("%s%s_barrier(%s, memory_scope_%s);", label, scopes[mode->group], flags[mode->flags],
                     scopes[mode->scope]);
}

static void print_code(Printer *p, const Code *code);

static void print_block(Printer *p, Site site, const char *opening, const Code *code)
{
    add_line(p, site, opening);
    p->indent += 2;
    print_code(p, code);
    p->indent -= 2;
}

static void print_if(Printer *p, const Statement *statement)
{
    gboolean is_negated = !statement->body->len;
    print_block(p, statement->site, lift_text("if (%s) {", lift_condition(statement->left, is_negated)),
                is_negated ? statement->otherwise : statement->body);
    if (!is_negated && statement->otherwise->len)
        print_block(p, (Site){0}, "} else {", statement->otherwise);
    add_line(p, (Site){0}, "}");
}

static void drop_last_continue(Code *code)
{
    const Statement *last = code->len ? code->pdata[code->len - 1] : NULL;
    if (last && last->action == DO_CONTINUE)
        g_ptr_array_set_size(code, (int)code->len - 1);
    if (last && last->action == DO_IF) {
        drop_last_continue(last->body);
        drop_last_continue(last->otherwise);
    }
}

static void print_statement(Printer *p, const Statement *s)
{
    switch (s->action) {
    case DO_COMPUTE:
        if (!s->result->reg->is_inlined)
            add_line(p, s->site, lift_text("%s%s;", assignment(p, s->result), lift_computation(s)));
        break;
    case DO_FENCE:
        add_line(p, s->site,
                 lift_text("atomic_work_item_fence(%s, memory_order_%s, memory_scope_%s);", flags[s->mode.flags],
                           orders[s->mode.order], scopes[s->mode.scope]));
        break;
    case DO_BARRIER:
        add_line(p, s->site, barrier(s));
        break;
    case DO_IF:
        print_if(p, s);
        break;
    case DO_LOOP:
        drop_last_continue(s->body);
        print_block(p, s->site, "while (1) {", s->body);
        add_line(p, (Site){0}, "}");
        break;
    case DO_BREAK:
    case DO_CONTINUE:
        add_line(p, (Site){0}, s->action == DO_BREAK ? "break;" : "continue;");
        break;
    default:
        print_access(p, s);
    }
}

static void print_code(Printer *p, const Code *code)
{
    const Statement *statement = NULL;
    LIFT_EACH (statement, code)
        print_statement(p, statement);
}

Body lift_print(Code *code, const GPtrArray *locations)
{
    Printer p = {.lines = lift_list(),
                 .declared = lift_table(NULL, NULL),
                 .accessed = lift_table(NULL, NULL),
                 .atomic = lift_table(NULL, NULL),
                 .indent = 2};
    const Location *location = NULL;
    LIFT_EACH (location, locations)
        p.has_both_spaces |= location->object->space != ((Location *)locations->pdata[0])->object->space;
    lift_name_registers(code, locations);
    print_code(&p, code);

    const char *parameters = "";
    LIFT_EACH (location, locations)
        if (g_hash_table_contains(p.accessed, location))
            parameters = lift_text("%s%s%s %s%s *%s", parameters, *parameters ? ", " : "", space_of(location),
                                   g_hash_table_contains(p.atomic, location) ? "atomic_" : "", location->type_name,
                                   location->name);
    return (Body){parameters, p.lines};
}
