/* calls.h: the instructions and built-in functions that order memory, ask for ids, or compute. */
#pragma once

#include "walk/walk.h"

#include <string.h>

/* A call of a function that the module only declares. */
typedef struct {
    LLVMValueRef instruction;
    const char *name;     /* without its mangling */
    gboolean is_unsigned; /* its first argument, or what that points to */
    Value **arguments;
    unsigned count;
    LLVMTypeRef type;
    Value *result;
} Call;

Value *lift_call(Walk *w, LLVMValueRef instruction);

/* Each of these returns whether it knows the function. */
gboolean lift_call_opencl(Walk *w, Call *call);
gboolean lift_call_spirv(Walk *w, Call *call);
gboolean lift_call_target(Walk *w, Call *call);
gboolean lift_call_id(Walk *w, Call *call);
gboolean lift_call_library(Walk *w, Call *call);
gboolean lift_call_on_elements(Walk *w, Call *call);

LLVMTypeRef lift_argument_type(const Call *call, unsigned place);
guint64 lift_constant_argument(Walk *w, const Call *call, unsigned place, const char *what);

/* atomics.c: LLVM's own loads, stores, atomics and fences. */
Value *lift_memory_instruction(Walk *w, LLVMValueRef instruction, LLVMOpcode opcode);

/* These refuse a mode that a litmus test cannot have. */
Value *lift_atomic(Walk *w, Value *pointer, Statement access);
void lift_fence(Walk *w, Mode mode);

/* One that is RELAXED only holds the threads up, and leaves memory to the fences around it. */
void lift_barrier(Walk *w, Mode mode);

/* ids.c: NULL unless a driver keeps an id in this variable. */
Object *lift_built_in_variable(const Walk *w, LLVMValueRef variable);

static inline const char *lift_without_prefix(const char *name, const char *prefix)
{
    return g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
}
