#include "code/print.h"

#include <string.h>

/* Up to FRESH_NAMES values, each has a name of its own, which is easier to read. */
enum { MAX_DEPTH = 6, FRESH_NAMES = 40 };

/* A named register of the test, and the value that it holds at present. */
typedef struct {
    const char *name;
    const Value *holder;
} Name;

typedef struct {
    int place;
    GPtrArray *values; /* by first mention */
} Lives;

static void choose_inlined(const Code *code)
{
    const Statement *previous = NULL;
    const Statement *statement = NULL;
    LIFT_EACH (statement, code) {
        Value *operands[MAX_OPERANDS];
        int depth = 0;
        for (int o = lift_operands(statement, operands); o--;) {
            Register *reg = operands[o]->reg;
            /* A move that ends a round may change what the next one would read. */
            reg->is_inlined = reg->definition && reg->definition->action == DO_COMPUTE && reg->uses == 1 &&
                              !reg->name && reg->depth < MAX_DEPTH &&
                              (!statement->is_loop_move || reg->definition == previous);
            depth = MAX(depth, reg->is_inlined ? reg->depth + 1 : 0);
        }
        if (statement->result)
            statement->result->reg->depth = depth;
        if (statement->body)
            choose_inlined(statement->body);
        if (statement->otherwise)
            choose_inlined(statement->otherwise);
        previous = statement;
    }
}

static void mention_operands(Lives *lives, const Statement *statement);

static void mention(Lives *lives, Value *value)
{
    Register *reg = value->reg;
    if (reg->is_inlined) {
        mention_operands(lives, reg->definition);
        return;
    }
    if (!reg->first)
        g_ptr_array_add(lives->values, value);
    reg->first = reg->first ? reg->first : lives->place;
    reg->last = lives->place;
}

static void mention_operands(Lives *lives, const Statement *statement)
{
    Value *operands[MAX_OPERANDS];
    for (int o = lift_operands(statement, operands); o--;)
        mention(lives, operands[o]);
}

static void find_lives(Lives *lives, const Code *code)
{
    const Statement *statement = NULL;
    LIFT_EACH (statement, code) {
        if (statement->result && statement->result->reg->is_inlined)
            continue;
        int start = ++lives->place;
        guint earlier = lives->values->len;
        mention_operands(lives, statement);
        if (statement->result && (statement->result->reg->is_live || statement->succeeds))
            mention(lives, statement->result);
        if (statement->succeeds && statement->succeeds->reg->is_live)
            mention(lives, statement->succeeds);
        if (statement->body)
            find_lives(lives, statement->body);
        if (statement->otherwise)
            find_lives(lives, statement->otherwise);
        /* What a loop takes from before it, the next round may want again. */
        for (guint v = 0; statement->action == DO_LOOP && v < earlier; v++) {
            Register *reg = ((Value *)lives->values->pdata[v])->reg;
            reg->last = reg->last > start ? lives->place : reg->last;
        }
    }
}

static gboolean may_clash(const char *name, const char *prefix)
{
    return name && g_str_has_prefix(name, prefix) && g_ascii_isdigit(name[strlen(prefix)]);
}

static const char *free_prefix(const char *prefix, const GPtrArray *values, const GPtrArray *locations)
{
    gboolean clashes = FALSE;
    const Value *value = NULL;
    const Location *location = NULL;
    LIFT_EACH (value, values)
        clashes |= may_clash(value->reg->name, prefix);
    LIFT_EACH (location, locations)
        clashes |= may_clash(location->name, prefix);
    return clashes ? free_prefix(lift_text("%s_", prefix), values, locations) : prefix;
}

static Name *vacant_name(const GPtrArray *names, const Value *value)
{
    Name *name = NULL;
    LIFT_EACH (name, names)
        if (name->holder->reg->last < value->reg->first && name->holder->type.is_real == value->type.is_real &&
            name->holder->type.bits == value->type.bits)
            return name;
    return NULL;
}

void lift_name_registers(Code *code, const GPtrArray *locations)
{
    choose_inlined(code);
    Lives lives = {.values = lift_list()};
    find_lives(&lives, code);
    const char *prefix = free_prefix("t", lives.values, locations);
    GPtrArray *names = lift_list();
    Value *value = NULL;
    LIFT_EACH (value, lives.values) {
        if (value->reg->name)
            continue;
        Name *name = lives.values->len > FRESH_NAMES ? vacant_name(names, value) : NULL;
        if (name) {
            value->type = name->holder->type;
        } else {
            name = lift_new(Name, 1);
            name->name = lift_text("%s%u", prefix, names->len);
            g_ptr_array_add(names, name);
        }
        name->holder = value;
        value->reg->name = name->name;
        value->reg->type_name = lift_type_name(value->type);
    }
}
