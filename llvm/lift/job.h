/* job.h: the lifting of one test. All its memory lasts until it ends, and a refusal ends it at once. */
#pragma once

#include "protocol.h"

#include <glib.h>
#include <llvm-c/Core.h>

/* An instruction, and the calls that led to it. Equal calls are one pointer. */
typedef struct Site Site;
struct Site {
    LLVMValueRef instruction;
    const Site *caller;
};

typedef struct {
    LiftStatus status;
    const char *reason;
    Site site;
} Refusal;

/* Returns the refusal that ended `work`, or one of LIFT_READ. Attempts may nest. */
Refusal lift_attempt(void (*work)(gpointer data), gpointer data);

G_NORETURN void lift_raise(Refusal refusal);
#define lift_refuse(status, site, ...) lift_raise((Refusal){(status), lift_text(__VA_ARGS__), (site)})

/* Counts towards the limit on a job's time and memory. A step is about one instruction. */
void lift_spend(gsize steps);

/* Frees all that the following have given, and starts the count again. */
void lift_end_job(void);

gpointer lift_allocate(gsize bytes); /* zeroed */
#define lift_new(Type, count) ((Type *)lift_allocate(sizeof(Type) * (gsize)(count)))
GPtrArray *lift_list(void);
GHashTable *lift_table(GHashFunc hash, GEqualFunc equal);
char *lift_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
char *lift_own(char *text); /* of g_malloc */
GVariant *lift_keep(GVariant *variant);

const Site *lift_intern_site(Site site);

/* As LLVM prints it, without its metadata. */
const char *lift_instruction_text(LLVMValueRef instruction);

static inline const char *lift_name_of(LLVMValueRef value)
{
    return LLVMGetValueName2(value, &(size_t){0});
}

static inline gint64 lift_gcd(gint64 a, gint64 b)
{
    return b ? lift_gcd(b, a % b) : ABS(a);
}

/* The list may grow meanwhile, and holds no NULL. */
#define LIFT_EACH(item, list)                                                                                          \
    for (guint item##_at = 0; item##_at < (list)->len && ((item) = (list)->pdata[item##_at]); item##_at++)
