/* In a litmus test, only a barrier's own flags order memory through it. */
#include "code/passes.h"

/* What the fences on one side of a barrier do. */
typedef struct {
    unsigned flags;
    Scope scope;
} Side;

static gboolean has_order(const Statement *statement, Order order)
{
    return statement->action == DO_FENCE && (statement->mode.order == order || statement->mode.order >= ACQ_REL);
}

static void add_adjacent(Side *side, const Code *code, guint place, int step, Order order)
{
    for (guint s = place + (guint)step; s < code->len; s += (guint)step) {
        const Statement *statement = code->pdata[s];
        if (statement->action != DO_COMPUTE && statement->action != DO_FENCE &&
            (statement->action != DO_BARRIER || statement->mode.group != SUB_GROUP))
            return;
        if (has_order(statement, order)) {
            side->flags |= statement->mode.flags;
            side->scope = MAX(side->scope, statement->mode.scope);
        }
    }
}

static void drop_if_implied(Code *code, guint place, Order order, const Mode *barrier)
{
    Statement *fence = place < code->len ? code->pdata[place] : NULL;
    if (fence && fence->action == DO_FENCE && fence->mode.order == order && fence->mode.scope == barrier->scope &&
        fence->mode.flags == barrier->flags)
        fence->is_live = FALSE;
}

static void join(Code *code, guint place)
{
    Mode *barrier = &((Statement *)code->pdata[place])->mode;
    Side before = {0};
    Side after = {0};
    add_adjacent(&before, code, place, -1, RELEASE);
    add_adjacent(&after, code, place, 1, ACQUIRE);
    /* A sub-group in lockstep is at its barrier for as long as it runs the fences beside it. */
    if (barrier->group == SUB_GROUP) {
        add_adjacent(&before, code, place, 1, RELEASE);
        add_adjacent(&after, code, place, -1, ACQUIRE);
    }
    barrier->flags = before.flags & after.flags;
    if (!barrier->flags)
        return;
    barrier->scope = MIN(before.scope, after.scope);
    drop_if_implied(code, place - 1, RELEASE, barrier);
    drop_if_implied(code, place + 1, ACQUIRE, barrier);
}

static gboolean is_bare_barrier(const Statement *statement)
{
    return statement->action == DO_BARRIER && !statement->mode.flags && statement->mode.order == RELAXED;
}

static void join_all(Code *code)
{
    Statement *statement = NULL;
    LIFT_EACH (statement, code) {
        if (is_bare_barrier(statement))
            join(code, statement_at);
        if (statement->body)
            join_all(statement->body);
        if (statement->otherwise)
            join_all(statement->otherwise);
    }
    for (guint s = code->len; s--;)
        if (!((Statement *)code->pdata[s])->is_live)
            g_ptr_array_remove_index(code, s);
}

void lift_join_barriers(Code *code)
{
    join_all(code);
    GPtrArray *statements = lift_statements(code);
    const Statement *statement = NULL;
    const Statement *bare = NULL;
    gboolean has_released = FALSE;
    LIFT_EACH (statement, statements) {
        if (bare && has_order(statement, ACQUIRE))
            lift_refuse(LIFT_UNREAD, bare->site, "other code stands between a barrier and the fences around it");
        bare = has_released && is_bare_barrier(statement) ? statement : bare;
        has_released |= has_order(statement, RELEASE);
    }
}

void lift_label_barriers(const GPtrArray *threads)
{
    GPtrArray *barriers = lift_list();
    GHashTable *uncounted = lift_table(NULL, NULL); /* the sites whose rounds some thread does not know */
    const Code *code = NULL;
    Statement *statement = NULL;
    LIFT_EACH (code, threads) {
        GPtrArray *statements = lift_statements(code);
        LIFT_EACH (statement, statements) {
            if (statement->action != DO_BARRIER)
                continue;
            g_ptr_array_add(barriers, statement);
            if (!statement->rounds)
                g_hash_table_add(uncounted, (gpointer)lift_intern_site(statement->site));
        }
    }
    GHashTable *labels = lift_table(g_str_hash, g_str_equal);
    LIFT_EACH (statement, barriers) {
        gconstpointer site = lift_intern_site(statement->site);
        char *key = lift_text("%p%s", site, g_hash_table_contains(uncounted, site) ? "" : statement->rounds);
        if (!g_hash_table_contains(labels, key))
            g_hash_table_insert(labels, key, lift_text("B%u", g_hash_table_size(labels) + 1));
        statement->label = g_hash_table_lookup(labels, key);
    }
}
