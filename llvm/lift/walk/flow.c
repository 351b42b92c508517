/* Turns a function's jumps into branches and loops. A path goes on by itself for as long as no other can come to its
 * block; then they are joined. A loop is unrolled while it counts, and otherwise stays a loop. */
#include "walk/walk.h"

/* A loop that may end in any round, by what it reads, is unrolled for only so many. After many rounds,
 * any other is suspected of having no end. */
enum { MAX_OPEN_ROUNDS = 16, MANY_ROUNDS = 256, MAX_CALL_DEPTH = 64, NONE = -1 };

/* The blocks of a loop's round or of a branch's arm, whose code starts at `start`. */
typedef struct {
    int loop, dominator; /* or NONE */
    Code *code;
    guint start;
} Region;

static GPtrArray *walk_region(Walk *w, Region region, GPtrArray *paths);

Walk lift_start_walk(Program *program, WorkItem item)
{
    Walk w = {.program = program,
              .item = item,
              .layout = LLVMGetModuleDataLayout(program->module),
              .state = lift_new(State, 1),
              .at.code = lift_list(),
              .constants = lift_table(NULL, NULL)};
    lift_resize(w.state, FIXED_SLOTS);
    w.state->owner = w.state;
    return w;
}

static Path *new_path(int block, State *state, Code *hole)
{
    Path *path = lift_new(Path, 1);
    *path = (Path){block, state, hole};
    return path;
}

static GPtrArray *only(Path *path)
{
    GPtrArray *paths = lift_list();
    g_ptr_array_add(paths, path);
    return paths;
}

static Region region_at(Code *code, int loop, int dominator)
{
    return (Region){loop, dominator, code, code->len};
}

/* Moves out those that have come to this block. */
static GPtrArray *take_paths(GPtrArray *paths, int block)
{
    GPtrArray *taken = lift_list();
    for (guint p = 0; p < paths->len;)
        if (((Path *)paths->pdata[p])->block == block)
            g_ptr_array_add(taken, g_ptr_array_remove_index(paths, p));
        else
            p++;
    return taken;
}

/* If other paths pass by, a flag tells the joined ones from them. */
static Path *join_paths(const Walk *w, Region region, const GPtrArray *paths, gboolean has_others)
{
    Path *path = paths->pdata[0];
    if (paths->len == 1)
        return path;
    Path *joined = new_path(path->block, lift_join(paths, w->at.site), region.code);
    if (!has_others)
        return joined;
    Value *flag = lift_register(INTEGER(1));
    Cursor at = {region.code, w->at.site};
    lift_emit_copy(&at, flag, lift_constant(INTEGER(1), 0));
    g_ptr_array_insert(region.code, (int)region.start, g_ptr_array_remove_index(region.code, region.code->len - 1));
    LIFT_EACH (path, paths)
        lift_emit_copy(&(Cursor){path->hole, w->at.site}, flag, lift_constant(INTEGER(1), 1));
    joined->hole = lift_emit_if(&at, flag)->body;
    return joined;
}

/* What the last round computed is of no use to the next. */
static void forget_round(const Walk *w, State *state, int header)
{
    const Graph *graph = w->frame.graph;
    for (int b = header; b < graph->n_blocks; b++) {
        const Block *block = &graph->blocks[b];
        guint first = b == header ? block->end_of_phis : block->first_slot;
        for (guint s = first; graph->blocks[header].in_loop[b] && s < block->end_slot; s++)
            state->slots[w->frame.base + s] = NULL;
    }
}

static Path *follow_edge(Walk *w, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    int number = lift_block_number(w->frame.graph, to);
    const Block *block = &w->frame.graph->blocks[number];
    guint n_phis = block->end_of_phis - block->first_slot;
    Value **incoming = lift_new(Value *, n_phis);
    LLVMValueRef phi = LLVMGetFirstInstruction(to);
    for (guint p = 0; p < n_phis; p++, phi = LLVMGetNextInstruction(phi)) {
        unsigned edge = 0;
        while (LLVMGetIncomingBlock(phi, edge) != from)
            edge++;
        incoming[p] = lift_evaluate(w, LLVMGetIncomingValue(phi, edge));
    }
    for (guint p = 0; p < n_phis; p++)
        w->state->slots[w->frame.base + block->first_slot + p] = incoming[p];
    if (block->in_loop)
        forget_round(w, w->state, number);
    return new_path(number, w->state, w->at.code);
}

static void walk_arm(Walk *w, GPtrArray *paths, Path start, LLVMValueRef end, unsigned successor, int loop)
{
    w->state = start.state;
    w->at = (Cursor){start.hole, {end, w->frame.caller}};
    Path *path = follow_edge(w, LLVMGetInstructionParent(end), LLVMGetSuccessor(end, successor));
    if (w->frame.graph->blocks[path->block].entries == 1)
        g_ptr_array_extend(paths, walk_region(w, region_at(start.hole, loop, path->block), only(path)), NULL, NULL);
    else
        g_ptr_array_add(paths, path);
}

/* A branch is a switch with one case, whose successor is the first and not the last. */
static GPtrArray *walk_branch(Walk *w, LLVMValueRef end, int loop)
{
    gboolean is_switch = LLVMIsASwitchInst(end) != NULL;
    unsigned n_cases = LLVMGetNumSuccessors(end) - 1;
    Value *tested = n_cases ? lift_operand(w, end, 0) : NULL;
    unsigned last = is_switch ? 0 : n_cases;
    GPtrArray *paths = lift_list();
    State *state = w->state;
    Cursor at = w->at;
    for (unsigned c = 0; c < n_cases; c++) {
        Value *holds = is_switch ? lift_operate(&at, OP_EQUAL, tested, lift_operand(w, end, 2 * c + 2))
                                 : lift_as_scalar(&at, tested, INTEGER(1));
        if (lift_is_constant(holds, 1)) {
            last = c + is_switch;
            break;
        }
        if (holds->kind == VALUE_CONSTANT)
            continue;
        Statement *branch = lift_emit_if(&at, holds);
        walk_arm(w, paths, (Path){.state = lift_fork(state), .hole = branch->body}, end, c + is_switch, loop);
        at.code = branch->otherwise;
    }
    if (at.code == w->at.code && state == w->state)
        g_ptr_array_add(paths, follow_edge(w, LLVMGetInstructionParent(end), LLVMGetSuccessor(end, last)));
    else
        walk_arm(w, paths, (Path){.state = state, .hole = at.code}, end, last, loop);
    return paths;
}

static GPtrArray *walk_block(Walk *w, const Path *path, int loop)
{
    const Graph *graph = w->frame.graph;
    w->state = path->state;
    w->at.code = path->hole;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(graph->blocks[path->block].code); w->state;
         instruction = LLVMGetNextInstruction(instruction)) {
        w->at.site = (Site){instruction, w->frame.caller};
        lift_spend(1);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode == LLVMBr || opcode == LLVMSwitch)
            return walk_branch(w, instruction, loop);
        if (opcode == LLVMRet) {
            w->state->slots[SLOT_RESULT] = LLVMGetNumOperands(instruction) ? lift_operand(w, instruction, 0) : NULL;
            w->state->count = w->frame.base;
            return only(new_path(graph->n_blocks, w->state, w->at.code));
        }
        Value *result = opcode == LLVMPHI ? NULL : lift_execute(w, instruction, opcode);
        if (result && w->state && LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind)
            w->state->slots[w->frame.base + lift_slot(graph, instruction)] = result;
    }
    return lift_list();
}

static GPtrArray *walk_round(Walk *w, const Path *path, int number)
{
    Region region = region_at(path->hole, path->block, NONE);
    Round round = {number, w->round};
    w->round = &round;
    GPtrArray *paths = walk_region(w, region, walk_block(w, path, path->block));
    w->round = round.outer;
    return paths;
}

/* Each path breaks out, and goes on after the loop; with several blocks to go to, in a branch of its own. */
static GPtrArray *leave_loop(Cursor after, GPtrArray *paths)
{
    GPtrArray *joined = lift_list();
    Value *selector = lift_register(INTEGER(32));
    while (paths->len) {
        GPtrArray *alike = take_paths(paths, ((Path *)paths->pdata[0])->block);
        Path *path = alike->pdata[0];
        Path *next = new_path(path->block, lift_join(alike, after.site), after.code);
        if (paths->len) {
            Statement *branch = lift_emit_if(&after, lift_operate_with(&after, OP_EQUAL, selector, joined->len));
            next->hole = branch->body;
            after.code = branch->otherwise;
        }
        LIFT_EACH (path, alike) {
            Cursor at = {path->hole, after.site};
            lift_emit_copy(&at, selector, lift_constant(INTEGER(32), joined->len));
            lift_emit(&at, (Statement){.action = DO_BREAK});
        }
        g_ptr_array_add(joined, next);
    }
    return joined;
}

/* Walks a round again and again, until its first state has a register for all that a round changes. */
static GPtrArray *keep_loop(Walk *w, const Path *entry)
{
    Cursor at = {entry->hole,
                 {LLVMGetBasicBlockTerminator(w->frame.graph->blocks[entry->block].code), w->frame.caller}};
    State *head = lift_fork(entry->state);
    for (;;) {
        Code *body = lift_list();
        GPtrArray *paths = walk_round(w, new_path(entry->block, lift_fork(head), body), NONE);
        GPtrArray *repeating = take_paths(paths, entry->block);
        gboolean has_changed = FALSE;
        Path *path = NULL;
        LIFT_EACH (path, repeating)
            has_changed |= lift_widen(head, path->state, head);
        if (has_changed)
            continue;
        lift_assign(&at, head, entry->state, head);
        LIFT_EACH (path, repeating) {
            lift_assign(&(Cursor){path->hole, at.site}, head, path->state, head);
            lift_emit(&(Cursor){path->hole, at.site}, (Statement){.action = DO_CONTINUE});
        }
        lift_emit(&at, (Statement){.action = DO_LOOP, .body = body});
        return leave_loop(at, paths);
    }
}

typedef struct {
    Walk w;
    Path entry;
    gboolean is_endless;
} Trial;

static void try_keeping(gpointer data)
{
    Trial *trial = data;
    trial->is_endless = !keep_loop(&trial->w, &trial->entry)->len;
}

/* Whether no path leaves the loop, whatever its counters hold. */
static gboolean is_endless(const Walk *w, const Path *entry)
{
    Trial trial = {.w = *w, .entry = {entry->block, entry->state, lift_list()}};
    lift_attempt(try_keeping, &trial);
    return trial.is_endless;
}

static GPtrArray *walk_loop(Walk *w, Path *path)
{
    const Path entry = {path->block, lift_fork(path->state), path->hole};
    guint entry_length = path->hole->len;
    int number = 0;
    GPtrArray *leaving = lift_list();
    State before = {0};
    Path fallback = {.block = path->block, .state = lift_new(State, 1)};
    guint fallback_length = 0;
    for (int open_rounds = 0; open_rounds <= MAX_OPEN_ROUNDS; open_rounds += leaving->len > 0) {
        if (!leaving->len) {
            lift_copy_state(fallback.state, path->state);
            fallback.hole = path->hole;
            fallback_length = path->hole->len;
        }
        if (number == MANY_ROUNDS && !leaving->len && is_endless(w, &entry)) {
            fallback = entry;
            fallback_length = entry_length;
            break;
        }
        lift_copy_state(&before, path->state);
        Region round = region_at(path->hole, NONE, NONE);
        GPtrArray *paths = walk_round(w, path, number++);
        GPtrArray *repeating = take_paths(paths, fallback.block);
        g_ptr_array_extend(leaving, paths, NULL, NULL);
        if (!repeating->len)
            return leaving;
        path = join_paths(w, round, repeating, paths->len > 0);
        if (!lift_has_counted(&before, path->state))
            break;
    }
    g_ptr_array_set_size(fallback.hole, (int)fallback_length);
    return keep_loop(w, &fallback);
}

static gboolean is_within(const Graph *graph, Region region, int block)
{
    return block < graph->n_blocks &&
           (region.loop == NONE || (block != region.loop && graph->blocks[region.loop].in_loop[block])) &&
           (region.dominator == NONE || lift_dominates(graph, region.dominator, block));
}

/* Returns the paths that leave it. */
static GPtrArray *walk_region(Walk *w, Region region, GPtrArray *paths)
{
    const Graph *graph = w->frame.graph;
    for (;;) {
        int next = graph->n_blocks;
        Path *path = NULL;
        LIFT_EACH (path, paths) {
            next = is_within(graph, region, path->block) ? MIN(next, path->block) : next;
            path->hole = paths->len == 1 ? region.code : path->hole;
        }
        if (next == graph->n_blocks)
            return paths;
        GPtrArray *arrived = take_paths(paths, next);
        path = join_paths(w, region, arrived, paths->len > 0);
        g_ptr_array_extend(paths, graph->blocks[next].in_loop ? walk_loop(w, path) : walk_block(w, path, region.loop),
                           NULL, NULL);
    }
}

static void pass_arguments(Walk *w, LLVMValueRef function, Value *const *arguments)
{
    unsigned by_value = LLVMGetEnumAttributeKindForName("byval", sizeof "byval" - 1);
    for (unsigned a = 0; a < LLVMCountParams(function); a++) {
        guint slot = w->frame.base + lift_slot(w->frame.graph, LLVMGetParam(function, a));
        LLVMAttributeRef copied = LLVMGetEnumAttributeAtIndex(function, a + 1, by_value);
        Value *argument = arguments[a];
        if (copied) {
            gint64 size = lift_size_of(w, LLVMGetTypeAttributeValue(copied));
            argument = lift_new_private(w, slot + 1, size);
            lift_copy_memory(w, argument, arguments[a], size);
        }
        w->state->slots[slot] = argument;
    }
}

static Value *take_result(Walk *w, const GPtrArray *paths, Cursor at)
{
    w->at = at;
    w->state = paths->len ? lift_join(paths, at.site) : NULL;
    return w->state ? g_steal_pointer(&w->state->slots[SLOT_RESULT]) : NULL;
}

Value *lift_walk_function(Walk *w, LLVMValueRef function, Value *const *arguments)
{
    if (w->frame.depth == MAX_CALL_DEPTH)
        REFUSE(w, "a function calls itself");
    if (!g_hash_table_contains(w->program->graphs, function))
        g_hash_table_insert(w->program->graphs, function, lift_graph(function));
    Frame outer = w->frame;
    Cursor at = w->at;
    w->frame = (Frame){.graph = g_hash_table_lookup(w->program->graphs, function),
                       .base = w->state->count,
                       .caller = at.site.instruction ? lift_intern_site(at.site) : NULL,
                       .depth = outer.depth + 1};
    lift_resize(w->state, w->frame.base + w->frame.graph->n_slots);
    pass_arguments(w, function, arguments);
    GPtrArray *paths = walk_region(w, region_at(at.code, NONE, NONE), only(new_path(0, w->state, at.code)));
    w->frame = outer;
    return take_result(w, paths, at);
}

Value *lift_for_each_pointer(Walk *w, Value *pointer, Value *(*use)(Walk *w, Value *pointer, gconstpointer data),
                             gconstpointer data)
{
    if (pointer->kind != VALUE_CHOICE)
        return use(w, pointer, data);
    Cursor outer = w->at;
    Cursor rest = w->at;
    State *state = w->state;
    GPtrArray *paths = lift_list();
    for (int i = 0; i < pointer->count; i++) {
        w->at = rest;
        if (i < pointer->count - 1) {
            Statement *branch = lift_emit_if(&rest, lift_operate_with(&rest, OP_EQUAL, pointer->index, i));
            w->at.code = branch->body;
            rest.code = branch->otherwise;
        }
        w->state = lift_fork(state);
        Value *result = use(w, pointer->items[i], data);
        w->state->slots[SLOT_RESULT] = result;
        g_ptr_array_add(paths, new_path(NONE, w->state, w->at.code));
    }
    return take_result(w, paths, outer);
}
