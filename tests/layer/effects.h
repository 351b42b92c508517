/* effects.h: the OpenCL C from which faults.c builds its rows. faults.h explains the names that start with $. */
#pragma once

/* Built-ins. */
#define FETCHES "atomic_fetch_.*"
#define COMPARE_EXCHANGES "atomic_compare_exchange_.*"
#define BARRIERS "(work_group_)?barrier"
#define FENCES "atomic_work_item_fence"
#define LOADS "atomic_load"
#define STORES "atomic_store"

/* Conditions. Side by side, all must hold. */
#define ALWAYS ""
#define IS(variable, order) " && $" #variable " == memory_order_" #order
#define SEQ_CST IS(order, seq_cst)
#define IMPLICIT " && $form == 0"
#define WITHOUT_SCOPE " && $form == 1"
#define WITH_SCOPE " && $form == 2"
#define NARROW " && sizeof($t) == 4"
#define WIDE " && sizeof($t) == 8"
#define FLOATING " && ($t)0.5f != 0"
#define INTEGER " && ($t)0.5f == 0"
#define UNSIGNED " && ($t)-1 > 0"
#define SIGNED INTEGER " && ($t)-1 < 0"
#define IN_LOCAL " && $is_local($p)"
#define IN_GLOBAL " && !$is_local($p)"
/* clang has these names for scopes even where a device lacks the scope. */
#define AT(scope) " && $scope == __OPENCL_MEMORY_SCOPE_" #scope
#define GLOBAL_FLAG " && $flags == CLK_GLOBAL_MEM_FENCE"
#define LOCAL_FLAG " && $flags == CLK_LOCAL_MEM_FENCE"
#define BOTH_FLAGS " && $flags == (CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)"
#define APART " && !$same"
#define SAME " && $same"
#define IS_NOT(variable, order) " && $" #variable " != memory_order_" #order
#define UNUSED " && $unused"
#define KNOWN(variable) " && __builtin_constant_p($" #variable ")"
#define AT_RUN_TIME(variable) " && !__builtin_constant_p($" #variable ")"
#define OPERAND(value) " && $v == ($t)(" value ")"
#define CONSTANT(value) KNOWN(v) OPERAND(value)
#define LOADED(value) AT_RUN_TIME(v) OPERAND(value)
/* pocl 3.1 makes a load of a relaxed read-modify-write that changes nothing, with no help from the layer. */
#define ORDERED IS_NOT(order, relaxed)
#define BESIDE_WEAKER SEQ_CST IS_NOT(other_order, seq_cst)
#define BOTH_SEQ_CST SEQ_CST IS(other_order, seq_cst)
#define AT_RARE_ADDRESSES " && $is_rare((size_t)$p)"
#define IN_RARE_LINES " && (size_t)$p / 64 % 4096 == 1234"
/* For a call that has no address, or that would be retried at the same one for ever. */
#define AT_RARE_TIMES " && $is_rare(__builtin_readcyclecounter())"

/* Effects. */
#define DROP ""
#define DEMOTE(order) "const memory_order $order = memory_order_" #order "; $call;"
#define TAKE_OTHER_ORDER "const memory_order $order = $other_order; $call;"
#define RELAX "const memory_order $failure = memory_order_relaxed; " DEMOTE(relaxed)
#define RELAX_FAILURE "const memory_order $failure = memory_order_relaxed; $call;"
#define ACQUIRE_FAILURE "const memory_order $failure = memory_order_acquire; $call;"
#define NARROW_TO(scope) "const memory_scope $scope = __OPENCL_MEMORY_SCOPE_" #scope "; $call;"
#define ONLY_FLAG(space) "const cl_mem_fence_flags $flags = CLK_" #space "_MEM_FENCE; $call;"
#define NO_FLAG "const cl_mem_fence_flags $flags = 0; $call;"
#define SPLIT "$enter; $r = $get($p); $put($p, $next); $leave;"
#define ONLY_LOAD "$r = $get($p); $enter;"
#define ONLY_STORE "$enter; $put($p, $v);"
#define SPLIT_CMPXCHG "$r = $get($p); if ($r == $compared) $put($p, $v);"
#define SPLIT_TEST_AND_SET "$enter; $r = *$words($p); *$words($p) = 1; $leave;"
#define SPLIT_COMPARE_EXCHANGE                                                                                         \
    "$enter; $t $seen = $get($p); $r = $bits($seen) == $bits(*$expected);"                                             \
    "if ($r) $put($p, $v); else *$expected = $seen; $leave;"
/* Back to back, the halves reach an x86 cache together in all but one store in a million. */
#define TEAR_STORE(parts, shift)                                                                                       \
    "$enter; $" #parts "($p)[0] = $bits($v);"                                                                          \
    "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, $scope);"                                      \
    "$" #parts "($p)[1] = $bits($v) >> " #shift "; $leave;"
#define TEAR_LOAD "ulong $low = $words($p)[0]; $r = $value($low | (ulong)$words($p)[1] << 32); $enter;"
#define KEEP_EXPECTED "$t $kept = *$expected; $call; *$expected = $kept;"
#define RETURN_NEW_VALUE "$call; $r = $next;"

/* These stay atomic, so that only a test of values can catch them. */
#define WRITE(value) "do $r = $get($p); while (!$swap($p, $r, " value "));"
#define COMPARE_BY(equal)                                                                                              \
    "$t $seen; do { $seen = $get($p); $r = " equal "; } while ($r && !$swap($p, $seen, $v));"                          \
    "if (!$r) *$expected = $seen;"
/* With the top bits flipped, signed numbers compare as unsigned ones, and the reverse. */
#define OTHER_SIGN(operator) WRITE("$flip($v) " #operator" $flip($r) ? $v : $r")
