/* launch.h: the arguments and variables of a user's kernel. Their types come from its debug information. */
#pragma once

#include "reply.h"

/* Address spaces, as the SPIR target numbers them. */
enum { SPIR_PRIVATE, SPIR_LOCAL = 3 };

/* shape.c */
Shape lift_argument_shape(LLVMValueRef kernel, unsigned place, gboolean is_pointer);
Object *lift_variable_object(LLVMValueRef variable, Space space, gint64 size);

/* How the kernel itself would name this byte's scalar, such as "cells[2].count". */
const char *lift_cell_name(const Object *object, gint64 offset);

/* arguments.c: what the user gave for one argument. An image or a pipe has no object. */
typedef struct {
    Object *object;
    gboolean is_pointer;
} Argument;

/* Refuses a text that is malformed or names no argument, and lists those that are missing. */
Argument *lift_read_arguments(LLVMValueRef kernel, const char *const *texts);
