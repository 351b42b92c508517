/* From bitcode to code in this process. */
#include "compiler/ir.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

/* These only clear away private variables and calls. No optimiser ever sees an access to global or local memory, so
 * none of its bugs can pass for the machine's. */
static const char passes[] = "function(sroa),cgscc(inline,function(sroa)),globaldce";

/* Where the back end finds the mathematics and the half-precision conversions that it calls. */
static const char *const libraries[] = {"libm.so.6", "libgcc_s.so.1"};

static gboolean succeeds(LLVMErrorRef error, GString *log)
{
    if (!error)
        return TRUE;
    char *message = LLVMGetErrorMessage(error);
    g_string_append_printf(log, "error: %s\n", message);
    LLVMDisposeErrorMessage(message);
    return FALSE;
}

static gboolean has_no_complaint(LLVMBool failed, char **message, GString *log)
{
    if (failed)
        g_string_append_printf(log, "error: %s\n", *message);
    LLVMDisposeMessage(*message);
    return !failed;
}

static gpointer start_llvm(G_GNUC_UNUSED gpointer nothing)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    return NULL;
}

/* For no particular processor, so that each host rounds alike. The time goes to the machine, not to this code. */
static LLVMTargetMachineRef new_target(const char *triple)
{
    LLVMTargetRef target = NULL;
    LLVMGetTargetFromTriple(triple, &target, NULL);
    return LLVMCreateTargetMachine(target, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
}

static gboolean simplify(LLVMModuleRef module, GString *log)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    gboolean ok = succeeds(LLVMRunPasses(module, passes, NULL, options), log);
    LLVMDisposePassBuilderOptions(options);
    return ok;
}

typedef struct {
    char *symbol;
    SimAllocation allocation;
} Variable;

static void clear_variable(gpointer variable)
{
    g_free(((Variable *)variable)->symbol);
}

/* clang names a kernel's local variable KERNEL.NAME. The dot added here keeps any name from those of the machine and
 * the libraries. */
static GArray *export_variables(LLVMModuleRef module)
{
    GArray *variables = g_array_new(FALSE, FALSE, sizeof(Variable));
    g_array_set_clear_func(variables, clear_variable);
    SIM_EACH (global, Global, LLVMGetFirstGlobal(module)) {
        g_autofree char *name = g_strconcat(".", sim_name_of(global), NULL);
        LLVMSetValueName2(global, name, strlen(name));
        LLVMSetLinkage(global, LLVMExternalLinkage);
        LLVMSetUnnamedAddress(global, LLVMNoUnnamedAddr);
        LLVMSetAlignment(global, MAX(LLVMGetAlignment(global), sizeof(guint64)));
        gboolean is_local = LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SIM_LOCAL_SPACE;
        Variable variable = {
            .symbol = g_strdup(sim_name_of(global)),
            .allocation = {.kind = is_local ? SIM_LOCAL : SIM_GLOBAL,
                           .size = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global))}};
        g_array_append_val(variables, variable);
    }
    return variables;
}

static gboolean add_code(LLVMOrcLLJITRef jit, LLVMModuleRef module, LLVMTargetMachineRef target, GString *log)
{
    LLVMOrcJITDylibRef program = LLVMOrcLLJITGetMainJITDylib(jit);
    for (const SimMachineCall *call = sim_machine_calls; call->name; call++) {
        LLVMOrcCSymbolMapPair symbol = {LLVMOrcLLJITMangleAndIntern(jit, call->name),
                                        {(guintptr)call->address, {LLVMJITSymbolGenericFlagsExported, 0}}};
        if (!succeeds(LLVMOrcJITDylibDefine(program, LLVMOrcAbsoluteSymbols(&symbol, 1)), log))
            return FALSE;
    }
    for (size_t l = 0; l < G_N_ELEMENTS(libraries); l++) {
        LLVMOrcDefinitionGeneratorRef finder = NULL;
        if (!succeeds(LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(&finder, libraries[l], 0, NULL, NULL), log))
            return FALSE;
        LLVMOrcJITDylibAddGenerator(program, finder);
    }
    LLVMMemoryBufferRef object = NULL;
    char *message = NULL;
    return has_no_complaint(LLVMTargetMachineEmitToMemoryBuffer(target, module, LLVMObjectFile, &message, &object),
                            &message, log) &&
           succeeds(LLVMOrcLLJITAddObjectFile(jit, program, object), log);
}

static gboolean find_addresses(SimExecutable *executable, GArray *variables, GString *log)
{
    for (guint k = 0; k < executable->n_kernels; k++) {
        SimKernel *kernel = &executable->kernels[k];
        g_autofree char *entry = sim_entry_name(k);
        g_autofree char *own = g_strconcat(".", kernel->name, ".", NULL);
        LLVMOrcExecutorAddress address = 0;
        if (!succeeds(LLVMOrcLLJITLookup(executable->jit, &address, entry), log))
            return FALSE;
        kernel->entry = (SimEntry *)address;
        for (guint v = 0; v < variables->len; v++) {
            Variable *variable = &g_array_index(variables, Variable, v);
            SimAllocation allocation = variable->allocation;
            if (allocation.kind == SIM_LOCAL && !g_str_has_prefix(variable->symbol, own))
                continue;
            if (!succeeds(LLVMOrcLLJITLookup(executable->jit, &address, variable->symbol), log))
                return FALSE;
            allocation.address = (void *)address;
            allocation.storage = allocation.kind == SIM_LOCAL ? NULL : (void *)address;
            g_array_append_val(kernel->variables, allocation);
        }
    }
    return TRUE;
}

static gboolean translate(SimExecutable *executable, LLVMModuleRef module, GString *log)
{
    const char *triple = LLVMOrcLLJITGetTripleString(executable->jit);
    LLVMSetTarget(module, triple);
    LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(executable->jit));
    char *message = NULL;
    if (!has_no_complaint(LLVMVerifyModule(module, LLVMReturnStatusAction, &message), &message, log) ||
        !sim_find_kernels(module, executable, log) || !simplify(module, log))
        return FALSE;
    g_autoptr(GArray) variables = export_variables(module);
    LLVMTargetMachineRef target = new_target(triple);
    gboolean ok = sim_lower_accesses(module, log) && sim_number_sites(module, executable, log) &&
                  add_code(executable->jit, module, target, log) && find_addresses(executable, variables, log);
    LLVMDisposeTargetMachine(target);
    return ok;
}

SimExecutable *sim_load(GBytes *bitcode, GString *log)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start_llvm, NULL);
    LLVMContextRef context = sim_context_for(log);
    LLVMModuleRef module = sim_read_program(context, bitcode, log);
    SimExecutable *executable = g_new0(SimExecutable, 1);
    if (!module || !succeeds(LLVMOrcCreateLLJIT((LLVMOrcLLJITRef *)&executable->jit, NULL), log) ||
        !translate(executable, module, log))
        g_clear_pointer(&executable, sim_executable_free);
    LLVMContextDispose(context);
    return executable;
}

void sim_executable_free(SimExecutable *executable)
{
    for (SimKernel *kernel = executable->kernels; kernel < executable->kernels + executable->n_kernels; kernel++) {
        for (SimArgument *a = kernel->arguments; a < kernel->arguments + kernel->n_arguments; a++) {
            g_free(a->name);
            g_free(a->type_name);
            g_free(a->type_qualifiers);
        }
        g_free(kernel->arguments);
        g_free(kernel->name);
        g_array_unref(kernel->variables);
    }
    if (executable->jit)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(executable->jit));
    g_free(executable->kernels);
    g_free(executable);
}
