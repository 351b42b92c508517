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

static GVariant *valid_text(const char *text, gssize length)
{
    return g_variant_new_take_string(g_utf8_make_valid(text ? text : "", length));
}

/* A library that is linked in adds its own name after the compiler's. */
static GVariant *maker_of(LLVMModuleRef module)
{
    g_autofree LLVMValueRef *names = g_new0(LLVMValueRef, LLVMGetNamedMetadataNumOperands(module, "llvm.ident") + 1);
    LLVMGetNamedMetadataOperands(module, "llvm.ident", names);
    LLVMValueRef name = NULL;
    if (*names) /* the verifier has seen that it holds one string */
        LLVMGetMDNodeOperands(*names, &name);
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(name, &length) : NULL;
    return g_variant_new("(@s@s)", valid_text(text, length), valid_text(LLVMGetTarget(module), -1));
}

static void answer_maker(GVariantBuilder *replies, LLVMModuleRef module, GVariant *request G_GNUC_UNUSED)
{
    g_variant_builder_add_value(replies, maker_of(module));
}

static void answer_launch(GVariantBuilder *replies, LLVMModuleRef module, GVariant *request)
{
    g_variant_builder_add_value(replies, lift_reply(lift_launch, module, request));
}

static void answer_tests(GVariantBuilder *replies, LLVMModuleRef module, GVariant *request)
{
    g_autoptr(GVariant) tests = g_variant_get_child_value(request, 1);
    for (gsize t = 0; t < g_variant_n_children(tests); t++) {
        g_autoptr(GVariant) test = g_variant_get_child_value(tests, t);
        g_variant_builder_add_value(replies, lift_reply(lift_test, module, test));
    }
}

static const struct {
    const char *word, *request, *replies;
    void (*answer)(GVariantBuilder *replies, LLVMModuleRef module, GVariant *request);
} commands[] = {
    {"tests", LIFT_TESTS_REQUEST, "a" LIFT_REPLY, answer_tests},
    {"launch", LIFT_LAUNCH_REQUEST, "a" LIFT_REPLY, answer_launch},
    {"maker", LIFT_MAKER_REQUEST, "a" LIFT_MAKER, answer_maker},
};

int main(int count, char **words)
{
    size_t c = 0;
    while (c < G_N_ELEMENTS(commands) && (count != 2 || strcmp(words[1], commands[c].word) != 0))
        c++;
    char *input = NULL;
    gsize size = 0;
    if (c == G_N_ELEMENTS(commands) || !g_file_get_contents("/dev/stdin", &input, &size, NULL)) {
        fputs("litmus-lift is a part of litmus, which runs it; see 'litmus audit' and 'litmus check'\n", stderr);
        return 2;
    }
    g_autoptr(GVariant) request =
        g_variant_new_from_data(G_VARIANT_TYPE(commands[c].request), input, size, FALSE, g_free, input);
    LLVMModuleRef module = read_module(request);
    if (!module)
        return LIFT_EXIT_UNREADABLE;

    GVariantBuilder replies = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(commands[c].replies));
    commands[c].answer(&replies, module, request);
    g_autoptr(GVariant) all = g_variant_builder_end(&replies);
    gsize length = g_variant_get_size(all);
    return fwrite(g_variant_get_data(all), 1, length, stdout) == length && !fflush(stdout) ? EXIT_SUCCESS
                                                                                           : EXIT_FAILURE;
}
