/* ir.h: the steps from clang's bitcode to code for the host. Each that can fail says why in the log. */
#pragma once

#include "compiler/compiler.h"

#include <llvm-c/Core.h>

/* clang's address spaces for SPIR. The host's back end treats them all as one. */
enum { SIM_PRIVATE_SPACE, SIM_GLOBAL_SPACE, SIM_CONSTANT_SPACE, SIM_LOCAL_SPACE };

#define SIM_EACH(item, Kind, first) for (LLVMValueRef item = (first); item; (item) = LLVMGetNext##Kind(item))
#define SIM_EACH_BLOCK(block, function)                                                                                \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; (block) = LLVMGetNextBasicBlock(block))

static inline const char *sim_name_of(LLVMValueRef value)
{
    return LLVMGetValueName2(value, &(size_t){0});
}

/* A context whose errors go to the log. It owns its modules. */
LLVMContextRef sim_context_for(GString *log);

/* The bitcode, with the built-in functions that it calls. */
LLVMModuleRef sim_read_program(LLVMContextRef context, GBytes *bitcode, GString *log);

/* Describes each kernel, and gives it an entry, named by sim_entry_name. Nothing else stays visible. */
gboolean sim_find_kernels(LLVMModuleRef module, SimExecutable *executable, GString *log);
char *sim_entry_name(guint kernel);

/* Turns each access that may reach global or local memory into a call of the machine. */
gboolean sim_lower_accesses(LLVMModuleRef module, GString *log);

/* Calls a function of machine/calls.h, which is declared by these arguments. */
LLVMValueRef sim_call_machine(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                              unsigned n_arguments);

/* Gives each call of the machine its position, and each kernel a bound on its stack. */
gboolean sim_number_sites(LLVMModuleRef module, SimExecutable *executable, GString *log);

typedef struct {
    const char *name;
    void (*address)(void);
    gboolean takes_site;
} SimMachineCall;

/* Ends with a row of zeros. */
extern const SimMachineCall sim_machine_calls[];
