/* aspects.h: what a test asks of a device, as numbers that are equal where two tests ask the same. An aspect is one or
 * two properties of a call, such as its built-in and its type, together with a way in which the test could catch that
 * call out on the device. It comes from the syntax and the allowed outcomes, and owes nothing to a name. */
#pragma once

#include "campaign/subject.h"

typedef struct {
    guint64 key;
    float weight; /* higher if more faults would have the aspect, or if the test is likelier to show them */
} LitAspect;

/* Each LitAspect of the test once. It needs no control. */
GArray *lit_aspects(const LitSubject *subject, const LitTarget *target);
