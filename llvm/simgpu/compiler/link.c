/* Reads bitcode, and links it to other bitcode and to the built-in library. */
#include "compiler/ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>

extern const char sim_builtins[], sim_builtins_end[];
__asm__(".pushsection .rodata\n .p2align 3\n sim_builtins: .incbin \"" SIM_BUILTINS "\"\n sim_builtins_end:\n"
        ".popsection\n");

static void note(LLVMDiagnosticInfoRef diagnostic, void *log)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    g_string_append_printf(log, "error: %s\n", description);
    LLVMDisposeMessage(description);
}

LLVMContextRef sim_context_for(GString *log)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, note, log);
    LLVMContextSetDiscardValueNames(context, TRUE);
    return context;
}

static LLVMModuleRef read_module(LLVMContextRef context, GBytes *bitcode)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode), "", FALSE);
    LLVMModuleRef module = NULL;
    LLVMParseBitcodeInContext2(context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

GBytes *sim_link(GBytes *const *objects, guint n_objects, GString *log)
{
    LLVMContextRef context = sim_context_for(log);
    LLVMModuleRef linked = read_module(context, objects[0]);
    for (guint o = 1; o < n_objects && linked; o++) {
        LLVMModuleRef module = read_module(context, objects[o]);
        linked = module && !LLVMLinkModules2(linked, module) ? linked : NULL;
    }
    GBytes *bitcode = NULL;
    if (linked) {
        LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(linked);
        bitcode = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
        LLVMDisposeMemoryBuffer(buffer);
    }
    LLVMContextDispose(context);
    return bitcode;
}

/* An overloaded function's name starts with _Z and the length of the name that the source gives it. */
static void report_missing(const char *name, GString *log)
{
    char *plain = NULL;
    int length = g_str_has_prefix(name, "_Z") ? (int)g_ascii_strtoll(name + 2, &plain, 10) : 0;
    if (length)
        g_string_append_printf(log, "error: the simulated GPU does not offer '%.*s' with these arguments (%s)\n",
                               length, plain, name);
    else
        g_string_append_printf(log, "error: neither the program nor the simulated GPU defines '%s'\n", name);
}

static gboolean is_complete(LLVMModuleRef program, LLVMModuleRef library, GString *log)
{
    gsize length = log->len;
    SIM_EACH (function, Function, LLVMGetFirstFunction(program)) {
        LLVMValueRef builtin = LLVMGetNamedFunction(library, sim_name_of(function));
        gboolean is_offered =
            builtin && !LLVMIsDeclaration(builtin) && LLVMGetLinkage(builtin) == LLVMLinkOnceODRLinkage;
        if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && !is_offered)
            report_missing(sim_name_of(function), log);
    }
    SIM_EACH (variable, Global, LLVMGetFirstGlobal(program))
        if (LLVMIsDeclaration(variable))
            report_missing(sim_name_of(variable), log);
    return log->len == length;
}

LLVMModuleRef sim_read_program(LLVMContextRef context, GBytes *bitcode, GString *log)
{
    /* Read lazily, and with this linkage, the library costs only the functions that are used. */
    LLVMModuleRef library = NULL;
    LLVMGetBitcodeModuleInContext2(
        context,
        LLVMCreateMemoryBufferWithMemoryRange(sim_builtins, (size_t)(sim_builtins_end - sim_builtins), "", FALSE),
        &library);
    LLVMModuleRef program = library ? read_module(context, bitcode) : NULL;
    if (!program)
        return NULL;
    SIM_EACH (function, Function, LLVMGetFirstFunction(library))
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    /* A name of the program's own must not take the place of one that the library or the back end calls. */
    SIM_EACH (function, Function, LLVMGetFirstFunction(program))
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    SIM_EACH (variable, Global, LLVMGetFirstGlobal(program))
        if (!LLVMIsDeclaration(variable))
            LLVMSetLinkage(variable, LLVMInternalLinkage);
    return is_complete(program, library, log) && !LLVMLinkModules2(program, library) ? program : NULL;
}
