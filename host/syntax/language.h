/* language.h: the built-in functions, orders, scopes and device features of the language, as tables. */
#pragma once

#include "syntax/value.h"

/* What a device may offer beyond the minimum of OpenCL 3.0. */
typedef enum {
    LIT_FEATURE_ATOMIC_ACQ_REL,
    LIT_FEATURE_ATOMIC_SEQ_CST,
    LIT_FEATURE_ATOMIC_DEVICE,
    LIT_FEATURE_ATOMIC_ALL_DEVICES,
    LIT_FEATURE_FENCE_SEQ_CST,
    LIT_FEATURE_FENCE_DEVICE,
    LIT_FEATURE_FENCE_ALL_DEVICES,
    LIT_FEATURE_ATOMIC_64,
    LIT_FEATURE_SUB_GROUPS,
    LIT_FEATURE_SVM_ATOMICS,
    LIT_FEATURE_SEVERAL_DEVICES,
    LIT_FEATURE_SVM_COARSE,
    LIT_FEATURE_GENERIC,
    LIT_FEATURE_ADDRESS_64,
    LIT_FEATURE_DOUBLE,
    LIT_FEATURE_HALF,
    LIT_FEATURE_REAL_ATOMICS, /* the first of those of cl_ext_float_atomics; see lit_real_atomics_feature */
    LIT_FEATURES = LIT_FEATURE_REAL_ATOMICS + 14,
} LitFeature;

typedef guint32 LitFeatures;
#define LIT_FEATURE(name) ((LitFeatures)1 << LIT_FEATURE_##name)

typedef struct {
    const char *key;  /* in records */
    const char *text; /* in sentences */
} LitFeatureInfo;

extern const LitFeatureInfo lit_features[LIT_FEATURES];

/* The features' texts, joined by commas. */
char *lit_features_text(LitFeatures features);

/* The features' keys, in a NULL-terminated array. */
GStrv lit_features_keys(LitFeatures features);

typedef enum { LIT_RELAXED, LIT_ACQUIRE, LIT_RELEASE, LIT_ACQ_REL, LIT_SEQ_CST, LIT_ORDERS } LitOrder;

/* From narrow to wide. No operation may have work-item scope; it says how close a thread is to itself. */
typedef enum { LIT_WORK_ITEM, LIT_SUB_GROUP, LIT_WORK_GROUP, LIT_DEVICE, LIT_ALL_DEVICES, LIT_SCOPES } LitScope;

typedef struct {
    const char *name;
    const char *word; /* in sentences */
    LitFeatures atomic_needs, fence_needs;
} LitModeInfo;

extern const LitModeInfo lit_orders[LIT_ORDERS];
extern const LitModeInfo lit_scopes[LIT_SCOPES];

gboolean lit_order_acquires(LitOrder order);
gboolean lit_order_releases(LitOrder order);

/* An address space, and the region of memory that a fence flag names. */
typedef enum { LIT_GLOBAL, LIT_LOCAL, LIT_SPACES } LitSpace;

typedef struct {
    const char *name;
    const char *fence_flag;
} LitSpaceInfo;

extern const LitSpaceInfo lit_spaces[LIT_SPACES];

/* The argument of a fence or a barrier. `flags` has a bit for each LitSpace. */
const char *lit_fence_flags_text(unsigned flags);

/* The groups in which cl_ext_float_atomics offers its functions, in the order of its capability bits. */
typedef enum { LIT_REAL_LOAD_STORE, LIT_REAL_ADD, LIT_REAL_MIN_MAX, LIT_REAL_ATOMICS } LitRealAtomics;

/* 0 for what every device has. */
LitFeatures lit_real_atomics_feature(LitType type, LitSpace space, LitRealAtomics kind);

/* What holds a test's global locations. */
typedef enum { LIT_BUFFER, LIT_COARSE_SVM, LIT_FINE_SVM, LIT_MEMORY_KINDS } LitMemoryKind;

extern const char *const lit_memory_names[LIT_MEMORY_KINDS];

/* What puts a command after the one before it: one in-order queue, an event between two queues, or clFinish,
 * alone or after clFlush. */
typedef enum { LIT_BY_QUEUE, LIT_BY_EVENT, LIT_BY_FINISH, LIT_BY_FLUSH_FINISH, LIT_LINKS } LitLink;

extern const char *const lit_link_names[LIT_LINKS];

typedef enum {
    LIT_LOAD,
    LIT_STORE,
    LIT_MODIFY,           /* reads, applies `op` and writes; gives the old value */
    LIT_COMPARE_EXCHANGE, /* gives whether it wrote, and updates `expected` if not */
    LIT_COMPARE_SWAP,     /* of OpenCL 1.x: gives the old value */
    LIT_FENCE,
    LIT_BARRIER,
} LitAction;

typedef enum {
    LIT_IS_PLAIN = 1 << 0,  /* not atomic */
    LIT_IS_LEGACY = 1 << 1, /* of OpenCL 1.x: takes a pointer to a plain integer */
    LIT_IS_WEAK = 1 << 2,   /* may fail on equal values */
    LIT_ON_FLAG = 1 << 3,
    LIT_HAS_EXPLICIT = 1 << 4, /* NAME_explicit also takes orders, and perhaps a scope */
    LIT_MAY_TAKE_SCOPE = 1 << 5,
    LIT_IS_FOREIGN = 1 << 6, /* not OpenCL C: a kernel says atomic_work_item_fence */
} LitTrait;

/* One letter stands for each argument of a call. */
typedef enum {
    LIT_ARG_ADDRESS = 'a',
    LIT_ARG_VALUE = 'v',
    LIT_ARG_EXPECTED = 'e',
    LIT_ARG_COMPARAND = 'c',
    LIT_ARG_FLAGS = 'f',
    LIT_ARG_ORDER = 'o',
    LIT_ARG_FAILURE_ORDER = 'O',
    LIT_ARG_SCOPE = 's',
} LitArgument;

/* Whether it is an order, a scope or flags. */
gboolean lit_argument_is_mode(LitArgument argument);

typedef struct {
    const char *name;
    const char *arguments; /* LitArgument letters */
    LitAction action;
    unsigned traits;
    LitOrder order; /* where the call names none */
    LitScope scope;
    LitOp op;
    int implied_value; /* where the call takes no value */
} LitBuiltin;

/* The accesses written `*p` and `*p = v`. */
extern const LitBuiltin lit_plain_load, lit_plain_store;

/* Ends with a NULL name. */
extern const LitBuiltin lit_builtins[];

/* Whether the built-in exists for a location of this type. */
gboolean lit_builtin_takes(const LitBuiltin *builtin, LitType type);

gboolean lit_builtin_compares(const LitBuiltin *builtin);

/* Looks a name up without its "_explicit". Returns NULL if there is no such built-in. */
const LitBuiltin *lit_builtin_find(const char *name);
