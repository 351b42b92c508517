/* compiler.h: what an audit asks of a compiler: OpenCL C in, and a module that the lifter can read out. */
#pragma once

#include "spirv/spirv.h"

/* Each kind of compiler has this as its first member. */
typedef struct LitCompiler LitCompiler;
struct LitCompiler {
    const char *name;   /* the command, or the device's name */
    gboolean is_serial; /* only one thread at a time may compile; it need not be the same one each time */
    LitFeatures lacks;  /* as its device says. The audit finds the others by trying them */

    /* Fails with LIT_RUN_ERROR, whose log is the compiler's output:
     * - BUILD, CRASH or TIMEOUT if the compiler rejects the source or writes nothing, crashes, or outlasts the limits;
     * - LACK if it gives a module with no IR in it, which makes every test `unread`;
     * - LINK_LOST or NO_LINK if it is on another machine, and serial;
     * - INTERRUPTED once the limits say that it must end. */
    GBytes *(*compile)(LitCompiler *compiler, const char *source, const LitToolLimits *limits, GError **error);
    void (*free)(LitCompiler *compiler);
};

static inline void lit_compiler_free(LitCompiler *compiler)
{
    compiler->free(compiler);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitCompiler, lit_compiler_free)

/* command.c: a line for /bin/sh that turns the file {in} into the file {out}. Fails if it lacks either. */
LitCompiler *lit_command_compiler_new(const char *command, GError **error);
