/* What the runtime needs to know of a program's kernels, and the entries through which the machine calls them. */
#include "compiler/ir.h"

#include <llvm-c/Target.h>
#include <string.h>

static LLVMContextRef context_of(LLVMValueRef value)
{
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

/* An operand of the function's metadata of that kind, or NULL. */
static LLVMValueRef metadata(LLVMValueRef function, const char *kind, guint index)
{
    LLVMContextRef context = context_of(function);
    guint wanted = LLVMGetMDKindIDInContext(context, kind, (guint)strlen(kind));
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    LLVMValueRef node = NULL;
    for (guint e = 0; e < count; e++)
        if (LLVMValueMetadataEntriesGetKind(entries, e) == wanted)
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, e));
    LLVMDisposeValueMetadataEntries(entries);
    return node && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
}

static char *metadata_text(LLVMValueRef function, const char *kind, guint index)
{
    LLVMValueRef operand = metadata(function, kind, index);
    guint length = 0;
    const char *text = operand ? LLVMGetMDString(operand, &length) : "";
    return g_strndup(text, length);
}

/* The struct that a parameter passes by value, or NULL. */
static LLVMTypeRef struct_of(LLVMValueRef function, guint index)
{
    LLVMAttributeRef by_value =
        LLVMGetEnumAttributeAtIndex(function, index + 1, LLVMGetEnumAttributeKindForName("byval", strlen("byval")));
    return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

static SimArgument describe_argument(LLVMValueRef function, guint index)
{
    static const SimArgumentKind kinds[] = {[SIM_GLOBAL_SPACE] = SIM_ARGUMENT_GLOBAL,
                                            [SIM_CONSTANT_SPACE] = SIM_ARGUMENT_CONSTANT,
                                            [SIM_LOCAL_SPACE] = SIM_ARGUMENT_LOCAL};
    LLVMTypeRef type = struct_of(function, index);
    type = type ? type : LLVMTypeOf(LLVMGetParam(function, index));
    guint space = LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : SIM_PRIVATE_SPACE;
    return (SimArgument){.kind = kinds[space % G_N_ELEMENTS(kinds)],
                         .size = LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), type),
                         .name = metadata_text(function, "kernel_arg_name", index),
                         .type_name = metadata_text(function, "kernel_arg_type", index),
                         .type_qualifiers = metadata_text(function, "kernel_arg_type_qual", index)};
}

static SimKernel describe_kernel(LLVMValueRef function)
{
    static const char uniform[] = "uniform-work-group-size";
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, uniform, sizeof uniform - 1);
    guint length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    SimKernel kernel = {.name = g_strdup(sim_name_of(function)),
                        .n_arguments = LLVMCountParams(function),
                        .arguments = g_new(SimArgument, LLVMCountParams(function)),
                        .needs_uniform_groups = value && (length == 0 || *value == 't'),
                        .variables = g_array_new(FALSE, FALSE, sizeof(SimAllocation))};
    for (guint a = 0; a < kernel.n_arguments; a++)
        kernel.arguments[a] = describe_argument(function, a);
    for (guint d = 0; d < 3; d++) {
        LLVMValueRef size = metadata(function, "reqd_work_group_size", d);
        kernel.required_size[d] = size ? LLVMConstIntGetZExtValue(size) : 0;
    }
    return kernel;
}

char *sim_entry_name(guint kernel)
{
    return g_strdup_printf("entry.%u", kernel);
}

static void add_entry(LLVMValueRef function, const SimKernel *kernel, guint number)
{
    LLVMContextRef context = context_of(function);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, SIM_PRIVATE_SPACE);
    g_autofree char *name = sim_entry_name(number);
    LLVMValueRef entry = LLVMAddFunction(LLVMGetGlobalParent(function), name,
                                         LLVMFunctionType(LLVMVoidTypeInContext(context), &pointer, 1, FALSE));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, entry, ""));
    g_autofree LLVMValueRef *values = g_new(LLVMValueRef, kernel->n_arguments);
    for (guint a = 0; a < kernel->n_arguments; a++) {
        LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(context), a, FALSE);
        LLVMValueRef address = LLVMBuildLoad2(
            builder, pointer, LLVMBuildGEP2(builder, pointer, LLVMGetParam(entry, 0), &index, 1, ""), "");
        if (struct_of(function, a)) {
            values[a] = LLVMBuildAlloca(builder, struct_of(function, a), "");
            LLVMSetAlignment(values[a], sizeof(guint64[16]));
            LLVMBuildMemCpy(builder, values[a], 1, address, 1,
                            LLVMConstInt(LLVMTypeOf(index), kernel->arguments[a].size, FALSE));
        } else {
            values[a] = LLVMBuildLoad2(builder, LLVMTypeOf(LLVMGetParam(function, a)), address, "");
            LLVMSetAlignment(values[a], 1);
        }
    }
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, values, kernel->n_arguments, "");
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}

static gboolean takes_only_data(LLVMValueRef function, GString *log)
{
    for (guint a = 0; a < LLVMCountParams(function); a++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(function, a))) == LLVMTargetExtTypeKind) {
            g_string_append_printf(log, "error: the simulated GPU has no images, samplers or pipes, as '%s' needs\n",
                                   sim_name_of(function));
            return FALSE;
        }
    return TRUE;
}

/* The host's back end knows none of SPIR's calling conventions. */
static void adopt(LLVMValueRef function)
{
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    SIM_EACH_BLOCK (block, function)
        SIM_EACH (instruction, Instruction, LLVMGetFirstInstruction(block))
            if (LLVMIsACallInst(instruction))
                LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
    if (LLVMIsDeclaration(function))
        return;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    /* The program may use any name, also that of a function of the machine or of the C library. */
    g_autofree char *name = g_strconcat("program.", sim_name_of(function), NULL);
    LLVMSetValueName2(function, name, strlen(name));
}

gboolean sim_find_kernels(LLVMModuleRef module, SimExecutable *executable, GString *log)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    SIM_EACH (function, Function, LLVMGetFirstFunction(module)) {
        if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv)
            continue;
        if (!takes_only_data(function, log))
            return FALSE;
        g_ptr_array_add(functions, function);
    }
    executable->n_kernels = functions->len;
    executable->kernels = g_new(SimKernel, functions->len);
    for (guint k = 0; k < functions->len; k++)
        executable->kernels[k] = describe_kernel(functions->pdata[k]);
    SIM_EACH (function, Function, LLVMGetFirstFunction(module))
        adopt(function);
    for (guint k = 0; k < functions->len; k++)
        add_entry(functions->pdata[k], &executable->kernels[k], k);
    return TRUE;
}
