/* walk.h: follows a function for one work-item. What is constant is computed, and the rest becomes Code. */
#pragma once

#include "walk/graph.h"
#include "walk/state.h"

#include <llvm-c/Target.h>

enum { DIMENSIONS = 3 };

typedef struct {
    guint dimensions;
    guint local_id[DIMENSIONS], local_size[DIMENSIONS], group_id[DIMENSIONS], groups[DIMENSIONS];
    guint sub_group_size; /* 0 if it is not known */
    gboolean shares_sub_group;
} WorkItem;

static inline guint lift_group_number(const WorkItem *item)
{
    return item->group_id[0] + item->groups[0] * (item->group_id[1] + item->groups[1] * item->group_id[2]);
}

/* What all threads of a test share. */
typedef struct {
    LLVMModuleRef module;
    GHashTable *graphs;
    Object *stray;         /* stands for any private array, and for the null pointer, in an access that misses them */
    Object *overrun;       /* likewise for an index that leaves a part of an object; NULL if that is allowed */
    GPtrArray *assertions; /* Site */
    gboolean has_written_fixed; /* so the threads must be walked again */

    /* The object of a variable of the module, other than a built-in one. */
    Object *(*find_variable)(gpointer data, LLVMValueRef variable, guint group);
    gpointer data;
} Program;

typedef struct {
    const Graph *graph;
    guint base;
    const Site *caller;
    int depth;
} Frame;

/* Of a loop that is being walked. */
typedef struct Round {
    int number; /* negative if the loop stays a loop */
    const struct Round *outer;
} Round;

typedef struct {
    Program *program;
    WorkItem item;
    LLVMTargetDataRef layout;
    Frame frame;
    const Round *round;
    State *state; /* NULL once the path never goes on */
    Cursor at;
    GHashTable *constants;
} Walk;

#define REFUSE(w, ...) lift_refuse(LIFT_UNREAD, (w)->at.site, __VA_ARGS__)

Walk lift_start_walk(Program *program, WorkItem item);

/* flow.c: gives the function's result, if any. */
Value *lift_walk_function(Walk *w, LLVMValueRef function, Value *const *arguments);

/* Calls `use` for each pointer that this one may be, in a branch of its own if there are several. */
Value *lift_for_each_pointer(Walk *w, Value *pointer, Value *(*use)(Walk *w, Value *pointer, gconstpointer data),
                             gconstpointer data);

/* values.c */
Value *lift_evaluate(Walk *w, LLVMValueRef value);
Value *lift_operand(Walk *w, LLVMValueRef instruction, unsigned place);
Scalar lift_scalar_of(const Walk *w, LLVMTypeRef type); /* of a vector: its element's */
gint64 lift_size_of(const Walk *w, LLVMTypeRef type);
int lift_count_items(LLVMTypeRef type); /* -1 for a scalar */
LLVMTypeRef lift_item_type(LLVMTypeRef type, int item);
gint64 lift_item_offset(const Walk *w, LLVMTypeRef type, int item);
Value *lift_item(Value *value, int item); /* a scalar stands for a vector that is all the same */
Value *lift_unknown_of(Walk *w, LLVMTypeRef type, const char *why);

/* instruction.c: any instruction but a phi or a terminator, or a constant expression. */
Value *lift_execute(Walk *w, LLVMValueRef instruction, LLVMOpcode opcode);
Value *lift_select(Walk *w, Value *condition, Value *if_true, Value *if_false);

/* pointers.c */
Value *lift_move_pointer(Walk *w, Value *pointer, Value *steps, gint64 size);
Value *lift_element_pointer(Walk *w, LLVMValueRef instruction);
Value *lift_cast_pointer(Value *pointer, LLVMTypeRef type); /* one into the wrong memory must not be used */
Value *lift_operate_on_pointers(Walk *w, Op op, Value *left, Value *right);

/* memory.c */
Value *lift_new_private(Walk *w, guint slot, gint64 size);
Value *lift_load(Walk *w, Value *pointer, LLVMTypeRef type, Mode mode);
void lift_store(Walk *w, Value *pointer, LLVMTypeRef type, Value *value, Mode mode);
void lift_copy_memory(Walk *w, Value *to, Value *from, gint64 size);
void lift_fill_memory(Walk *w, Value *to, Value *byte, gint64 size);
void lift_check_index(Walk *w, Value *index, gint64 length); /* into a row, a member or a vector */

/* One access of a scalar. A compare-exchange gives the value that it found, and whether it wrote. */
Value *lift_access(Walk *w, Value *pointer, Statement access);
