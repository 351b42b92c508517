/* Takes steps in a fresh parse of the test, in place. The result is printed and parsed again, which validates it. */
#include "rewrite/shrink/shrink.h"

#include "syntax/parse/parse.h"
#include "syntax/print.h"
#include "syntax/real.h"

#include <math.h>
#include <string.h>

typedef struct {
    LitTest *test;
    GPtrArray *nodes[LIT_MAX_THREADS]; /* as they were before any step */
    GHashTable *replacements;          /* of statements: the child that takes the place, or -1 for none */
    LitThreads gone;
    gboolean is_unobserved[LIT_MAX_OBSERVED];
} Copy;

static LitTest *copy_of(const LitTest *test)
{
    return lit_parse_text(test->source->path, test->source->text, NULL);
}

LitValue lit_as_plain_int(LitValue value, LitType type)
{
    double number = lit_is_real(type) ? lit_real_number(value, type) : 0;
    return !lit_is_real(type) ? lit_convert(value, LIT_INT) : fabs(number) < G_MAXINT ? (LitValue)number : 1;
}

static void become(LitNode *node, LitNode other)
{
    other.next = node->next;
    *node = other;
}

static const LitNode *only_assignment(const GPtrArray *nodes, int reg)
{
    const LitNode *found = NULL;
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (node->kind == LIT_NODE_ASSIGN && node->index == reg && found)
            return NULL;
        found = node->kind == LIT_NODE_ASSIGN && node->index == reg ? node->left : found;
    }
    return found;
}

static gboolean is_integer_constant(const LitNode *node)
{
    return node && node->kind == LIT_NODE_CONSTANT && !lit_is_real(node->type);
}

/* A guess will do. */
static void fold(const Copy *copy, int t, LitNode *node)
{
    LitNode constant = {.kind = LIT_NODE_CONSTANT,
                        .type = lit_is_real(node->type) ? node->type : MAX(node->type, LIT_INT)};
    if (node->kind == LIT_NODE_CONSTANT) {
        become(
            node,
            (LitNode){.kind = LIT_NODE_CONSTANT, .type = LIT_INT, .value = lit_as_plain_int(node->value, node->type)});
    } else if (node->kind == LIT_NODE_REGISTER) {
        const LitNode *value = only_assignment(copy->nodes[t], node->index);
        if (value && value->kind == LIT_NODE_CONSTANT)
            become(node, *value);
    } else if (node->kind == LIT_NODE_CALL) {
        const LitLocation *location = &copy->test->locations[node->address->index];
        const LitNode *element = node->address->element;
        guint64 index = !element ? 0 : is_integer_constant(element) ? (guint64)element->value : G_MAXUINT64;
        if (index >= (guint64)location->length)
            return;
        constant.value = copy->test->cells[location->first_cell + (int)index].initial;
        become(node, constant);
    } else if (node->kind == LIT_NODE_OPERATOR && is_integer_constant(node->left) && is_integer_constant(node->right) &&
               node->op > LIT_OP_AND_THEN &&
               (node->right->value > 0 || (node->op != LIT_OP_DIVIDE && node->op != LIT_OP_REMAINDER))) {
        LitType type = lit_operation_type(node->op, node->left->type, node->right->type);
        constant.value = lit_apply(node->op, type, node->left->value, node->right->value);
        become(node, constant);
    }
}

static void write_modes_out(LitNode *call)
{
    const LitBuiltin *builtin = call->builtin;
    if (builtin->traits & LIT_HAS_EXPLICIT)
        g_stpcpy(g_stpcpy(call->arguments, builtin->arguments), builtin->action == LIT_COMPARE_EXCHANGE ? "oOs" : "os");
}

static void use_c11_form(LitNode *call)
{
    for (const LitBuiltin *other = lit_builtins; other->name && call->builtin->traits & (LIT_IS_LEGACY | LIT_IS_WEAK);
         other++)
        if (other->traits == LIT_HAS_EXPLICIT && other->action == call->builtin->action &&
            other->op == call->builtin->op)
            call->builtin = other;
    write_modes_out(call);
}

static void change_builtin(Copy *copy, LitNode *call, LitAction action)
{
    static const char *const names[] = {[LIT_LOAD] = "atomic_load",
                                        [LIT_STORE] = "atomic_store",
                                        [LIT_MODIFY] = "atomic_fetch_add",
                                        [LIT_BARRIER] = "barrier"};
    call->builtin = lit_builtin_find(names[action]);
    g_strlcpy(call->arguments, call->builtin->arguments, sizeof call->arguments);
    write_modes_out(call);
    if (action == LIT_LOAD && call->order != LIT_SEQ_CST)
        call->order = lit_order_acquires(call->order) ? LIT_ACQUIRE : LIT_RELAXED;
    if (action == LIT_STORE && call->order != LIT_SEQ_CST)
        call->order = lit_order_releases(call->order) ? LIT_RELEASE : LIT_RELAXED;
    call->expected = NULL;
    if (action == LIT_LOAD)
        call->operand = NULL;
    if (action != LIT_MODIFY)
        return;
    call->operand = lit_node_new(copy->test, LIT_NODE_CONSTANT, LIT_INT, call->pos);
    call->operand->value = 1;
}

static void step_in_thread(Copy *copy, const LitShrinkStep *step, int t)
{
    if (step->kind == LIT_STEP_REGISTER_TYPE) {
        copy->test->threads[t]->registers[step->target].type = LIT_INT;
        for (guint n = 0; n < copy->nodes[t]->len; n++) {
            LitNode *node = copy->nodes[t]->pdata[n];
            node->type = node->kind == LIT_NODE_ASSIGN && node->index == step->target ? LIT_INT : node->type;
        }
        return;
    }
    LitNode *node = copy->nodes[t]->pdata[step->target];
    switch (step->kind) {
    case LIT_STEP_STATEMENT:
    case LIT_STEP_UNWRAP:
        g_hash_table_insert(copy->replacements, node,
                            GINT_TO_POINTER(step->kind == LIT_STEP_UNWRAP ? step->choice : -1));
        break;
    case LIT_STEP_CHILD:
        become(node, *node->children[step->choice]);
        break;
    case LIT_STEP_CONSTANT:
        become(node, (LitNode){.kind = LIT_NODE_CONSTANT, .type = LIT_INT, .value = step->choice});
        break;
    case LIT_STEP_FOLD:
        fold(copy, t, node);
        break;
    case LIT_STEP_BUILTIN:
        change_builtin(copy, node, (LitAction)step->choice);
        break;
    case LIT_STEP_ORDER:
        node->order = (LitOrder)step->choice;
        node->failure_order = LIT_RELAXED;
        write_modes_out(node);
        break;
    default:
        *node->runtime = '\0';
        use_c11_form(node);
    }
}

/* Only if all accesses name one element. */
static void make_scalar(LitTest *test, int l, const GPtrArray *addresses)
{
    LitLocation *location = &test->locations[l];
    LitValue index = 0;
    for (guint a = 0; a < addresses->len; a++) {
        const LitNode *element = ((const LitNode *)addresses->pdata[a])->element;
        if (!is_integer_constant(element) || (a > 0 && element->value != index))
            return;
        index = element->value;
    }
    if (index < 0 || index >= location->length)
        return;
    for (guint a = 0; a < addresses->len; a++)
        ((LitNode *)addresses->pdata[a])->element = NULL;
    location->first_cell += (int)index;
    location->length = 1;
    location->is_array = FALSE;
}

static void step_in_location(Copy *copy, const LitShrinkStep *step)
{
    LitTest *test = copy->test;
    LitLocation *location = &test->locations[step->target];
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    g_autoptr(GPtrArray) addresses = g_ptr_array_new();
    for (guint n = 0; n < nodes->len; n++) {
        LitNode *node = nodes->pdata[n];
        if (node->kind != LIT_NODE_ADDRESS || node->index != step->target)
            continue;
        g_ptr_array_add(addresses, node);
        node->type = step->kind == LIT_STEP_LOCATION_TYPE ? LIT_INT : node->type;
        if (step->kind == LIT_STEP_POINTER && !step->choice)
            node->is_generic = node->is_volatile = FALSE;
    }
    for (int t = 0; t < test->n_threads && step->kind == LIT_STEP_POINTER && !step->choice; t++)
        for (LitParameter *p = test->threads[t]->parameters;
             p < test->threads[t]->parameters + test->threads[t]->n_parameters; p++)
            if (p->location == step->target)
                p->is_generic = p->is_volatile = FALSE;
    for (LitCell *cell = test->cells + location->first_cell;
         cell < test->cells + location->first_cell + location->length; cell++)
        cell->initial = step->kind == LIT_STEP_INITIAL_VALUES  ? 0
                        : step->kind == LIT_STEP_LOCATION_TYPE ? lit_as_plain_int(cell->initial, location->type)
                                                               : cell->initial;
    location->type = step->kind == LIT_STEP_LOCATION_TYPE ? LIT_INT : location->type;
    location->space = step->kind == LIT_STEP_POINTER && step->choice ? LIT_GLOBAL : location->space;
    if (step->kind == LIT_STEP_SCALAR)
        make_scalar(test, step->target, addresses);
}

static void use_device_scope(LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        LitNode *node = nodes->pdata[n];
        if (node->kind == LIT_NODE_CALL && !lit_node_does(node, LIT_BARRIER))
            node->scope = LIT_DEVICE;
    }
}

static void take_step(Copy *copy, const LitShrinkStep *step)
{
    if (step->kind == LIT_STEP_OBSERVED)
        copy->is_unobserved[step->target] = TRUE;
    else if (step->kind == LIT_STEP_THREAD)
        copy->gone |= step->threads;
    else if (step->kind == LIT_STEP_COMMANDS)
        copy->test->n_stages = 1;
    else if (step->kind == LIT_STEP_HARNESS)
        copy->test->is_direct = FALSE;
    else if (step->kind == LIT_STEP_SCOPES)
        use_device_scope(copy->test);
    else if (!step->threads)
        step_in_location(copy, step);
    else
        for (LitThreads left = step->threads; left; left &= left - 1)
            step_in_thread(copy, step, lit_first_thread(left));
}

static void replace_statements(GHashTable *replacements, LitNode **link)
{
    for (gpointer child = NULL; *link;) {
        LitNode *statement = *link;
        if (!g_hash_table_steal_extended(replacements, statement, NULL, &child)) {
            replace_statements(replacements, lit_node_has_block(statement) ? &statement->then : &(LitNode *){NULL});
            replace_statements(replacements,
                               statement->kind == LIT_NODE_IF ? &statement->otherwise : &(LitNode *){NULL});
            link = &statement->next;
            continue;
        }
        *link = GPOINTER_TO_INT(child) < 0 ? NULL : statement->children[GPOINTER_TO_INT(child)];
        LitNode **end = link;
        while (*end)
            end = &(*end)->next;
        *end = statement->next;
    }
}

/* A node's children come after it, and must be changed before it copies one. Changes of a call come before its
 * replacement, and locations last, when the nodes are final. */
static int by_turn(gconstpointer a, gconstpointer b)
{
    const LitShrinkStep *x = a;
    const LitShrinkStep *y = b;
    return !x->threads != !y->threads ? !x->threads - !y->threads
           : x->target != y->target   ? y->target - x->target
                                      : (int)y->kind - (int)x->kind;
}

LitTest *lit_shrink(const LitTest *original, const GArray *steps)
{
    g_autoptr(LitTest) test = copy_of(original);
    g_autoptr(GHashTable) replacements = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) ordered = g_array_copy((GArray *)steps);
    g_array_sort(ordered, by_turn);
    Copy copy = {.test = test, .replacements = replacements};
    for (int t = 0; t < test->n_threads; t++)
        copy.nodes[t] = lit_nodes(test->threads[t]->code);
    for (guint s = 0; s < ordered->len; s++)
        take_step(&copy, &g_array_index(ordered, LitShrinkStep, s));
    for (int t = 0; t < test->n_threads; t++) {
        replace_statements(replacements, &test->threads[t]->code);
        g_ptr_array_unref(copy.nodes[t]);
    }
    g_autofree char *text = lit_tidy_text(test, copy.gone, copy.is_unobserved);
    return text ? lit_parse_text(original->source->path, text, NULL) : NULL;
}

static LitShrinkKind part_of(LitShrinkKind kind)
{
    return kind >= LIT_STEP_STATEMENT && kind <= LIT_STEP_FOLD ? LIT_STEP_STATEMENT : kind;
}

LitTest *lit_shrink_further(const LitTest *test, const GArray *steps, const LitShrinkStep *step)
{
    for (guint s = 0; s < steps->len; s++) {
        const LitShrinkStep *other = &g_array_index(steps, LitShrinkStep, s);
        if (part_of(other->kind) == part_of(step->kind) && other->target == step->target &&
            other->threads & step->threads)
            return NULL;
    }
    g_autoptr(GArray) more = g_array_append_vals(g_array_copy((GArray *)steps), step, 1);
    return lit_shrink(test, more);
}

LitTest *lit_test_asking(const LitTest *original, const char *name, const char *state)
{
    g_autoptr(LitTest) test = copy_of(original);
    test->name = name;
    test->description = "";
    test->proposition = NULL;
    g_autofree char *printed = lit_print_test(test);
    g_autoptr(GString) text = g_string_new(printed);
    if (state) {
        g_auto(GStrv) pairs = g_strsplit(state, " ", -1);
        g_autofree char *condition = g_strjoinv(" /\\ ", pairs);
        /* It names all that is observed. */
        g_string_truncate(text, (gsize)(g_strrstr(printed, "locations [") - printed));
        g_string_append_printf(text, "exists (%s)\n", condition);
    }
    return lit_parse_text(original->source->path, text->str, NULL);
}

LitTest *lit_test_observing_all(const LitTest *test)
{
    g_autofree char *text = lit_print_test(test);
    *g_strrstr(text, "locations [") = '\0';
    return lit_parse_text(test->source->path, text, NULL);
}

static void add_fences(LitTest *test, LitNode *code)
{
    for (; code; code = code->next->next) {
        add_fences(test, lit_node_has_block(code) ? code->then : NULL);
        add_fences(test, code->kind == LIT_NODE_IF ? code->otherwise : NULL);
        LitNode fence = {.kind = LIT_NODE_CALL,
                         .builtin = lit_builtin_find("atomic_work_item_fence"),
                         .arguments = "fos",
                         .flags = (1U << LIT_SPACES) - 1,
                         .order = LIT_SEQ_CST,
                         .scope = LIT_DEVICE,
                         .next = code->next};
        code->next = lit_test_own(test, g_memdup2(&fence, sizeof fence));
    }
}

LitTest *lit_test_fenced(const LitTest *original, LitThreads threads)
{
    g_autoptr(LitTest) test = copy_of(original);
    for (int t = 0; t < test->n_threads; t++)
        add_fences(test, threads & LIT_THREAD(t) ? test->threads[t]->code : NULL);
    g_autofree char *text = lit_print_test(test);
    return lit_parse_text(original->source->path, text, NULL);
}
