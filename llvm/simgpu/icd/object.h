/* object.h: what all OpenCL objects share: a dispatch table, a reference count, and a way to answer queries.
 * The calls of the API are defined under their own names, which stay hidden in this library. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include "icd/profile.h"

#include <CL/cl_icd.h>
#include <string.h>

typedef enum {
    SIM_PLATFORM_OBJECT = 0x51A0,
    SIM_DEVICE_OBJECT,
    SIM_CONTEXT_OBJECT,
    SIM_QUEUE_OBJECT,
    SIM_EVENT_OBJECT,
    SIM_BUFFER_OBJECT,
    SIM_PROGRAM_OBJECT,
    SIM_KERNEL_OBJECT,
    SIM_MEMORY_OBJECT,
} SimKind;

typedef struct {
    const cl_icd_dispatch *dispatch;
    SimKind kind;
    gint references;
    cl_context context; /* retained; or NULL */
    GDestroyNotify clear;
    GSList *destructors;
} SimObject;

struct _cl_platform_id {
    SimObject object;
};

struct _cl_device_id {
    SimObject object;
};

typedef void (*SimFunction)(void); /* of any type */
typedef void(CL_CALLBACK *SimNotify)(const char *message, const void *details, size_t size, void *data);

struct _cl_context {
    SimObject object;
    GBytes *properties;
    SimNotify notify;
    void *notify_data;
    GPtrArray *svm; /* SimMemory */
};

extern const cl_icd_dispatch sim_dispatch;
extern struct _cl_platform_id sim_platform;
extern struct _cl_device_id sim_device;

/* Guards whatever changes in any object, but for a kernel's arguments. No callback is made while it is held, so no
 * object is released then either. */
extern GMutex sim_lock;
#define SIM_LOCKED G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sim_lock)

/* Gives zeroed memory that starts with a SimObject. `clear` releases what the object holds. */
void *sim_object_new(SimKind kind, size_t size, cl_context context, GDestroyNotify clear);
gboolean sim_is(const void *object, SimKind kind);
/* Both let NULL pass. */
void *sim_retain(void *object);
void sim_release(void *object);
cl_uint sim_references(const void *object);
void sim_add_destructor(void *object, SimFunction destructor, void *data);

/* These define the API's calls for a kind. */
#define SIM_DEFINE_RETAIN(call, type, parameter, kind, invalid)                                                        \
    cl_int call(type parameter)                                                                                        \
    {                                                                                                                  \
        return sim_is(parameter, kind) && sim_retain(parameter) ? CL_SUCCESS : (invalid);                              \
    }
#define SIM_DEFINE_RELEASE(call, type, parameter, kind, invalid)                                                       \
    cl_int call(type parameter)                                                                                        \
    {                                                                                                                  \
        if (!sim_is(parameter, kind))                                                                                  \
            return invalid;                                                                                            \
        sim_release(parameter);                                                                                        \
        return CL_SUCCESS;                                                                                             \
    }

/* For calls that return an object. */
void *sim_fail(cl_int status, cl_int *errcode_ret);
void *sim_succeed(void *result, cl_int *errcode_ret);

/* An empty list is valid, and means the one device. */
cl_int sim_check_devices(cl_uint n_devices, const cl_device_id *devices);

/* A list of keys and values, with its final zero; or no bytes for NULL. */
GBytes *sim_copy_properties(const cl_properties *properties);

/* Tells the context's callback, or else standard error. */
void sim_report(cl_context context, const char *message);

typedef struct {
    cl_uint name;
    const void *value;
    size_t size;
} SimAnswer;

#define SIM_VALUE(name, type, ...)                                                                                     \
    {                                                                                                                  \
        name, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})                                                     \
    }
#define SIM_TEXT(name, text)                                                                                           \
    {                                                                                                                  \
        name, text, strlen(text) + 1                                                                                   \
    }
#define SIM_BYTES(name, bytes)                                                                                         \
    {                                                                                                                  \
        name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)                                                   \
    }
#define SIM_EMPTY(name)                                                                                                \
    {                                                                                                                  \
        name, NULL, 0                                                                                                  \
    }

/* Fails with CL_INVALID_VALUE if no row has the name, or if the profile's OpenCL is older than the query. */
cl_int sim_answer(const SimAnswer *rows, size_t n_rows, cl_uint name, size_t size, void *value, size_t *size_ret);

/* For a function whose last parameters are these. */
#define SIM_QUERY size_t param_value_size, void *param_value, size_t *param_value_size_ret
#define SIM_ANSWER(rows)                                                                                               \
    sim_answer(rows, G_N_ELEMENTS(rows), param_name, param_value_size, param_value, param_value_size_ret)
