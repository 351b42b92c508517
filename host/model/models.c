#include "model/models.h"

#include <string.h>

const char *const lit_cl_version_names[LIT_CL_VERSIONS] = {"2.0", "3.0", "3.1"};

/* clang-format off */
static const LitReading strict =    {"strict",  LIT_SEQUENCE_C11,  LIT_ORDER_TOTAL,  .has_regions = TRUE, .seq_cst_crosses = TRUE,
                                     .races_unseen = TRUE};
static const LitReading lenient =   {"lenient", LIT_SEQUENCE_RMW,  LIT_ORDER_AGREED, .has_regions = TRUE, .scopes_barriers = TRUE,
                                     .races_unseen = TRUE};
static const LitReading scoped_sc = {NULL,      LIT_SEQUENCE_C11,  LIT_ORDER_SCOPED, .has_regions = TRUE, .seq_cst_crosses = TRUE};
static const LitReading c11 =       {NULL,      LIT_SEQUENCE_C11,  LIT_ORDER_TOTAL,  .has_regions = FALSE};
static const LitReading rc11 =      {NULL,      LIT_SEQUENCE_RC11, LIT_ORDER_PARTIAL, .forbids_thin_air = TRUE};
static const LitReading sc =        {.interleaves = TRUE};
/* clang-format on */

const LitModel lit_models[] = {
    {"opencl", {&strict, &lenient}, .has_races = TRUE, .has_scopes = TRUE, .follows_version = TRUE},
    {"opencl-scoped-sc", {&scoped_sc}, .has_races = TRUE, .has_scopes = TRUE},
    {"c11", {&c11}, .has_races = TRUE},
    {"rc11", {&rc11}, .has_races = TRUE},
    {"sc", {&sc}, .has_races = FALSE},
    {0},
};

const LitModel lit_opencl_readings[LIT_MAX_READINGS] = {
    {"opencl", {&strict}, .has_races = TRUE, .has_scopes = TRUE, .follows_version = TRUE},
    {"opencl", {&lenient}, .has_races = TRUE, .has_scopes = TRUE, .follows_version = TRUE},
};

const LitModel *lit_model_find(const char *name)
{
    for (const LitModel *model = lit_models; model->name; model++)
        if (strcmp(model->name, name) == 0)
            return model;
    return NULL;
}
