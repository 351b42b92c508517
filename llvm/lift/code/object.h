/* object.h: the memory that pointers lead to, and the locations of a litmus test that stand for it. */
#pragma once

#include "code/code.h"

typedef enum {
    SPACE_PRIVATE,
    SPACE_GLOBAL,
    SPACE_LOCAL,
    SPACE_TABLE,   /* the compiler's own constants */
    SPACE_FOREIGN, /* no part of the test, so it must not be accessed */
} Space;

/* A scalar within an element. */
typedef struct {
    const char *name; /* such as ".box[2]", or "" */
    gint64 offset;
    Scalar type;
    gboolean is_half; /* which a location holds as its bits */
} Field;

/* The type of an object's elements. A union counts as its largest member. */
typedef struct {
    gint64 size;
    GPtrArray *fields; /* in order */
} Shape;

struct Object {
    const char *name;
    Space space;
    gint64 size;
    Shape shape;
    gboolean is_array;
    guint8 *initial;
    guint group;       /* that a local one belongs to */
    guint slot;        /* of the state, that has a private one's bytes */
    gboolean is_fixed; /* it is taken to keep its initial bytes, until some thread writes it */

    /* Each `period` bytes have one element of each location. */
    GPtrArray *locations;
    gint64 period;
    gint64 *kept; /* the numbers of the periods that have elements, in order; NULL if all have */
};

struct Location {
    const char *name, *type_name;
    Object *object;
    Scalar type;
    gint64 offset; /* within a period */
    gint64 length;
    gboolean is_array;
    gboolean *is_needed; /* for each element: its value reaches an address, a branch or a result */
};

/* An object of scalars, with the shape of one. */
Object *lift_object(const char *name, Space space, gint64 size, Scalar type);
Shape lift_scalar_shape(Scalar type);
gboolean lift_is_shared(const Object *object);

/* The field that has this byte of the object, or NULL for padding. */
const Field *lift_field_at(const Object *object, gint64 offset);

Value *lift_initial_value(const Object *object, gint64 offset, Scalar type);
void lift_set_initial(Object *object, gint64 offset, const Value *constant);

/* The types of OpenCL C. An unknown name gives 0 bits. */
Scalar lift_named_type(const char *name);
const char *lift_type_name(Scalar type);

/* layout.c: divides the objects that these Code access into as few locations as tell the accesses apart. */
GPtrArray *lift_lay_out(const GPtrArray *threads);

/* lower.c: replaces each access of an object by those of its locations. */
void lift_lower(Code *code);
