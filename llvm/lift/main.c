/* litmus-lift: reads compiled code with LLVM, and prints what each thread does as the code of a litmus test. */
#include "reply.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static LLVMModuleRef read_module(GVariant *request)
{
    g_autoptr(GVariant) bytes = g_variant_get_child_value(request, 0);
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(g_variant_get_data(bytes), g_variant_get_size(bytes), "the module");
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (!LLVMParseIRInContext(context, buffer, &module, &message) &&
        !LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        return module;
    fputs(message, stderr);
    return NULL;
}

int main(int count, char **words)
{
    gboolean is_launch = count == 2 && strcmp(words[1], "launch") == 0;
    char *input = NULL;
    gsize size = 0;
    if ((!is_launch && (count != 2 || strcmp(words[1], "tests") != 0)) ||
        !g_file_get_contents("/dev/stdin", &input, &size, NULL)) {
        fputs("litmus-lift is a part of litmus, which runs it; see 'litmus audit' and 'litmus check'\n", stderr);
        return 2;
    }
    g_autoptr(GVariant) request = g_variant_new_from_data(
        G_VARIANT_TYPE(is_launch ? LIFT_LAUNCH_REQUEST : LIFT_TESTS_REQUEST), input, size, FALSE, g_free, input);
    LLVMModuleRef module = read_module(request);
    if (!module)
        return EXIT_FAILURE;

    GVariantBuilder replies = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" LIFT_REPLY));
    if (is_launch)
        g_variant_builder_add_value(&replies, lift_reply(lift_launch, module, request));
    g_autoptr(GVariant) tests = is_launch ? NULL : g_variant_get_child_value(request, 1);
    for (gsize t = 0; tests && t < g_variant_n_children(tests); t++) {
        g_autoptr(GVariant) test = g_variant_get_child_value(tests, t);
        g_variant_builder_add_value(&replies, lift_reply(lift_test, module, test));
    }
    g_autoptr(GVariant) all = g_variant_builder_end(&replies);
    gsize length = g_variant_get_size(all);
    return fwrite(g_variant_get_data(all), 1, length, stdout) == length && !fflush(stdout) ? EXIT_SUCCESS
                                                                                           : EXIT_FAILURE;
}
