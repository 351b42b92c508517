/* A work-item's ids and sizes, as OpenCL C, SPIR-V, AMD, NVIDIA and pocl ask for them. */
#include "calls/calls.h"

#include <string.h>

typedef enum {
    LOCAL_ID,
    LOCAL_SIZE,
    GROUP_ID,
    GROUPS,
    GLOBAL_ID,
    GLOBAL_SIZE,
    GLOBAL_OFFSET,
    WORK_DIMENSIONS, /* from here on, there is no dimension to name */
    LOCAL_LINEAR_ID,
    GLOBAL_LINEAR_ID,
    SUB_GROUP_SIZE, /* from here on, they need the size of a sub-group */
    MAX_SUB_GROUP_SIZE,
    SUB_GROUPS,
    SUB_GROUP_ID,
    SUB_GROUP_LOCAL_ID,
} Question;

/* A name that ends in '.' or '_' is followed by x, y or z. */
static const struct {
    Question question;
    const char *names[5];
} questions[] = {
    {LOCAL_ID,
     {"get_local_id", "__spirv_BuiltInLocalInvocationId", "llvm.amdgcn.workitem.id.", "llvm.nvvm.read.ptx.sreg.tid.",
      "_local_id_"}},
    {LOCAL_SIZE, {"get_local_size", "__spirv_BuiltInWorkgroupSize", "llvm.nvvm.read.ptx.sreg.ntid.", "_local_size_"}},
    {LOCAL_SIZE, {"get_enqueued_local_size", "__spirv_BuiltInEnqueuedWorkgroupSize"}},
    {GROUP_ID,
     {"get_group_id", "__spirv_BuiltInWorkgroupId", "llvm.amdgcn.workgroup.id.", "llvm.nvvm.read.ptx.sreg.ctaid.",
      "_group_id_"}},
    {GROUPS, {"get_num_groups", "__spirv_BuiltInNumWorkgroups", "llvm.nvvm.read.ptx.sreg.nctaid.", "_num_groups_"}},
    {GLOBAL_ID, {"get_global_id", "__spirv_BuiltInGlobalInvocationId", "_global_id_"}},
    {GLOBAL_SIZE, {"get_global_size", "__spirv_BuiltInGlobalSize"}},
    {GLOBAL_OFFSET, {"get_global_offset", "__spirv_BuiltInGlobalOffset", "_global_offset_"}},
    {WORK_DIMENSIONS, {"get_work_dim", "__spirv_BuiltInWorkDim", "_work_dim"}},
    {LOCAL_LINEAR_ID, {"get_local_linear_id", "__spirv_BuiltInLocalInvocationIndex"}},
    {GLOBAL_LINEAR_ID, {"get_global_linear_id", "__spirv_BuiltInGlobalLinearId"}},
    {SUB_GROUP_SIZE, {"get_sub_group_size", "__spirv_BuiltInSubgroupSize"}},
    {MAX_SUB_GROUP_SIZE, {"get_max_sub_group_size", "__spirv_BuiltInSubgroupMaxSize"}},
    {SUB_GROUPS, {"get_num_sub_groups", "get_enqueued_num_sub_groups", "__spirv_BuiltInNumSubgroups"}},
    {SUB_GROUP_ID, {"get_sub_group_id", "__spirv_BuiltInSubgroupId"}},
    {SUB_GROUP_LOCAL_ID, {"get_sub_group_local_id", "__spirv_BuiltInSubgroupLocalInvocationId"}},
};

/* Sets the dimension, if the name has it. */
static gboolean find_question(const char *name, Question *question, int *dimension)
{
    for (size_t q = 0; q < G_N_ELEMENTS(questions); q++)
        for (size_t n = 0; n < G_N_ELEMENTS(questions[q].names) && questions[q].names[n]; n++) {
            const char *known = questions[q].names[n];
            const char *rest = g_str_has_prefix(name, known) ? name + strlen(known) : NULL;
            if (!rest || (strchr("._", rest[-1]) ? *rest < 'x' || *rest > 'z' || rest[1] : *rest))
                continue;
            *question = questions[q].question;
            *dimension = *rest ? *rest - 'x' : -1;
            return TRUE;
        }
    return FALSE;
}

static guint64 answer(const Walk *w, Question question, guint64 d);

static guint64 linear(const Walk *w, Question id, Question size)
{
    return answer(w, id, 0) + answer(w, size, 0) * (answer(w, id, 1) + answer(w, size, 1) * answer(w, id, 2));
}

static guint64 answer_of_sub_group(const Walk *w, Question question)
{
    guint64 size = w->item.sub_group_size;
    if (!size)
        REFUSE(w, "the code asks about its sub-group, whose size is not given%s",
               w->program->assertions ? "; add --sub-group-size N" : "");
    guint64 place = answer(w, LOCAL_LINEAR_ID, 0);
    guint64 all = answer(w, LOCAL_SIZE, 0) * answer(w, LOCAL_SIZE, 1) * answer(w, LOCAL_SIZE, 2);
    const guint64 answers[] = {[SUB_GROUP_SIZE] = MIN(size, all - place / size * size),
                               [MAX_SUB_GROUP_SIZE] = size,
                               [SUB_GROUPS] = (all + size - 1) / size,
                               [SUB_GROUP_ID] = place / size,
                               [SUB_GROUP_LOCAL_ID] = place % size};
    return answers[question];
}

static guint64 answer(const Walk *w, Question question, guint64 d)
{
    const WorkItem *item = &w->item;
    if (question >= SUB_GROUP_SIZE)
        return answer_of_sub_group(w, question);
    if (question == LOCAL_LINEAR_ID)
        return linear(w, LOCAL_ID, LOCAL_SIZE);
    if (question == GLOBAL_LINEAR_ID)
        return linear(w, GLOBAL_ID, GLOBAL_SIZE);
    if (d >= DIMENSIONS)
        return question == LOCAL_SIZE || question == GROUPS || question == GLOBAL_SIZE;
    const guint answers[] = {[LOCAL_ID] = item->local_id[d],
                             [LOCAL_SIZE] = item->local_size[d],
                             [GROUP_ID] = item->group_id[d],
                             [GROUPS] = item->groups[d],
                             [GLOBAL_ID] = item->group_id[d] * item->local_size[d] + item->local_id[d],
                             [GLOBAL_SIZE] = item->groups[d] * item->local_size[d],
                             [WORK_DIMENSIONS] = item->dimensions};
    return answers[question];
}

/* Of each dimension, one after another. */
static void put(const Walk *w, Object *table, gint64 offset, int bits, Question question)
{
    for (int d = 0; d < DIMENSIONS; d++)
        lift_set_initial(table, offset + d * bits / 8, lift_constant(INTEGER(bits), answer(w, question, (guint64)d)));
}

Object *lift_built_in_variable(const Walk *w, LLVMValueRef variable)
{
    Question question = LOCAL_ID;
    int dimension = 0;
    if (!LLVMIsDeclaration(variable) || !find_question(lift_name_of(variable), &question, &dimension))
        return NULL;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    Scalar scalar = lift_scalar_of(w, type);
    Object *table = lift_object(lift_name_of(variable), SPACE_TABLE, lift_size_of(w, type), scalar);
    if (lift_count_items(type) >= 0)
        put(w, table, 0, scalar.bits, question);
    else
        lift_set_initial(table, 0, lift_constant(scalar, answer(w, question, (guint64)MAX(dimension, 0))));
    return table;
}

/* The start of HSA's dispatch packet, or of the implicit arguments. Up to code object 4, those start with the offsets.
 */
static Value *amd_table(const Walk *w, gboolean is_packet)
{
    enum { PACKET_BYTES = 24, OLD_ARGUMENT_BYTES = 24, ARGUMENT_BYTES = 66, FIRST_NEW_VERSION = 500 };
    static const char key[] = "amdhsa_code_object_version";
    LLVMMetadataRef flag = LLVMGetModuleFlag(w->program->module, key, sizeof key - 1);
    LLVMValueRef version = flag ? LLVMMetadataAsValue(LLVMGetModuleContext(w->program->module), flag) : NULL;
    gboolean is_new = version && LLVMConstIntGetZExtValue(LLVMGetOperand(version, 0)) >= FIRST_NEW_VERSION;
    Object *table = lift_object("the launch's description", SPACE_TABLE,
                                is_packet ? PACKET_BYTES
                                : is_new  ? ARGUMENT_BYTES
                                          : OLD_ARGUMENT_BYTES,
                                INTEGER(8));
    if (is_packet || is_new) {
        lift_set_initial(table, is_packet ? 2 : 64, lift_constant(INTEGER(16), w->item.dimensions));
        put(w, table, is_packet ? 4 : 12, 16, LOCAL_SIZE);
        put(w, table, is_packet ? 12 : 0, 32, is_packet ? GLOBAL_SIZE : GROUPS);
    }
    return lift_pointer(table, 0);
}

gboolean lift_call_id(Walk *w, Call *call)
{
    gboolean is_packet = strcmp(call->name, "llvm.amdgcn.dispatch.ptr") == 0;
    if (is_packet || strcmp(call->name, "llvm.amdgcn.implicitarg.ptr") == 0) {
        call->result = amd_table(w, is_packet);
        return TRUE;
    }
    Question question = LOCAL_ID;
    int named = 0;
    if (!find_question(call->name, &question, &named))
        return FALSE;
    guint64 dimension = named < 0 && question < WORK_DIMENSIONS ? lift_constant_argument(w, call, 0, "the dimension")
                                                                : (guint64)MAX(named, 0);
    call->result = lift_constant(lift_scalar_of(w, call->type), answer(w, question, dimension));
    return TRUE;
}
