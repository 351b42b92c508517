/* Positions in the code, by which the work-items of a sub-group keep in step. They count the calls of the machine and
 * the jumps back, in the order of the source, as if every function were inlined. OpenCL C has no recursion, so that
 * count ends, and the same walk bounds the stack. */
#include "compiler/ir.h"
#include "machine/calls.h"

#include <llvm-c/Target.h>
#include <string.h>

#define CALL(name) #name, (void (*)(void))(name)

const SimMachineCall sim_machine_calls[] = {
    {CALL(sim_read), FALSE},
    {CALL(sim_copy), TRUE},
    {CALL(sim_fill), TRUE},
    {CALL(sim_atomic_load), TRUE},
    {CALL(sim_atomic_store), TRUE},
    {CALL(sim_atomic_update), TRUE},
    {CALL(sim_atomic_compare_exchange), TRUE},
    {CALL(sim_fails_spuriously), FALSE},
    {CALL(sim_fence), TRUE},
    {CALL(sim_barrier), TRUE},
    {CALL(sim_offer), TRUE},
    {CALL(sim_offer_of), FALSE},
    {CALL(sim_loop), TRUE},
    {CALL(sim_shift_sites), FALSE},
    {CALL(sim_ask), FALSE},
    {CALL(sim_note), FALSE},
    {CALL(sim_flag_of), FALSE},
    {0},
};

enum { FRAME_BYTES = 256, MOST_STACK_BYTES = 1 << 24 };

typedef struct {
    gboolean is_done;
    guint64 sites;
    guint64 own_stack, callee_stack; /* bytes */
} Extent;

typedef struct {
    GHashTable *extents; /* of each function that has been entered */
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    LLVMTypeRef bits, nothing;
} Numbering;

static const Extent *number_function(Numbering *n, LLVMValueRef function);

static gboolean takes_site(LLVMValueRef callee)
{
    const SimMachineCall *call = sim_machine_calls;
    while (call->name && strcmp(call->name, sim_name_of(callee)) != 0)
        call++;
    return call->takes_site;
}

static void call_before(const Numbering *n, LLVMValueRef instruction, const char *name, guint64 argument)
{
    LLVMPositionBuilderBefore(n->builder, instruction);
    sim_call_machine(n->builder, name, n->nothing, &(LLVMValueRef){LLVMConstInt(n->bits, argument, FALSE)}, 1);
}

static gboolean number_call(Numbering *n, LLVMValueRef call, Extent *extent)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsDeclaration(callee)) {
        if (takes_site(callee))
            LLVMSetOperand(call, 0, LLVMConstInt(n->bits, ++extent->sites, FALSE));
        return TRUE;
    }
    const Extent *inner = number_function(n, callee);
    if (!inner)
        return FALSE;
    if (inner->sites) {
        call_before(n, call, "sim_shift_sites", extent->sites);
        call_before(n, LLVMGetNextInstruction(call), "sim_shift_sites", -extent->sites);
    }
    extent->sites += inner->sites;
    extent->callee_stack = MAX(extent->callee_stack, inner->own_stack + inner->callee_stack);
    return TRUE;
}

/* Code that is not optimised may spill each value to a place of its own. */
static guint64 stack_of(const Numbering *n, LLVMValueRef instruction)
{
    if (LLVMIsAAllocaInst(instruction))
        return LLVMABISizeOfType(n->layout, LLVMGetAllocatedType(instruction)) + LLVMGetAlignment(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return LLVMTypeIsSized(type) ? 2 * MAX(LLVMABISizeOfType(n->layout, type), sizeof(guint64)) : 0;
}

static gboolean jumps_back(LLVMValueRef jump, GHashTable *passed)
{
    for (guint s = 0; s < LLVMGetNumSuccessors(jump); s++)
        if (g_hash_table_contains(passed, LLVMGetSuccessor(jump, s)))
            return TRUE;
    return FALSE;
}

/* Returns NULL if the function reaches itself. */
static const Extent *number_function(Numbering *n, LLVMValueRef function)
{
    Extent *extent = g_hash_table_lookup(n->extents, function);
    if (extent)
        return extent->is_done ? extent : NULL;
    extent = g_new0(Extent, 1);
    extent->own_stack = FRAME_BYTES;
    g_hash_table_insert(n->extents, function, extent);
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    SIM_EACH_BLOCK (block, function) {
        g_hash_table_add(passed, block);
        SIM_EACH (instruction, Instruction, LLVMGetFirstInstruction(block)) {
            extent->own_stack += stack_of(n, instruction);
            if (LLVMIsACallInst(instruction) && !number_call(n, instruction, extent))
                return NULL;
        }
        if (jumps_back(LLVMGetBasicBlockTerminator(block), passed))
            call_before(n, LLVMGetBasicBlockTerminator(block), "sim_loop", ++extent->sites);
    }
    extent->is_done = TRUE;
    return extent;
}

gboolean sim_number_sites(LLVMModuleRef module, SimExecutable *executable, GString *log)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    g_autoptr(GHashTable) extents = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Numbering numbering = {.extents = extents,
                           .builder = LLVMCreateBuilderInContext(context),
                           .layout = LLVMGetModuleDataLayout(module),
                           .bits = LLVMInt64TypeInContext(context),
                           .nothing = LLVMVoidTypeInContext(context)};
    const char *flaw = NULL;
    for (guint k = 0; k < executable->n_kernels && !flaw; k++) {
        SimKernel *kernel = &executable->kernels[k];
        g_autofree char *name = sim_entry_name(k);
        const Extent *extent = number_function(&numbering, LLVMGetNamedFunction(module, name));
        kernel->stack_bytes = extent ? extent->own_stack + extent->callee_stack : 0;
        flaw = !extent                                  ? "recursion, which OpenCL C does not have"
               : kernel->stack_bytes > MOST_STACK_BYTES ? "more than 16 MiB of private memory"
                                                        : NULL;
        if (flaw)
            g_string_append_printf(log, "error: kernel '%s' uses %s\n", kernel->name, flaw);
    }
    LLVMDisposeBuilder(numbering.builder);
    return !flaw;
}
