#include "kernel/direct/instance.h"

#include <string.h>

int lit_local_id(const LitTest *test, int thread)
{
    int id = 0;
    for (int t = 0; t < thread; t++)
        id += test->threads[t]->work_group == test->threads[thread]->work_group;
    return id;
}

int lit_largest_group(const LitTest *test)
{
    int size = 0;
    for (int t = 0; t < test->n_threads; t++)
        size = MAX(size, lit_local_id(test, t) + 1);
    return size;
}

/* The first observed register that has the same name and type. */
static int first_namesake(const LitTest *test, int observed)
{
    const LitObserved *own = &test->observed[observed];
    const LitObserved *other = test->observed;
    while (other->thread < 0 || other->type != own->type ||
           strcmp(strchr(other->name, ':'), strchr(own->name, ':')) != 0)
        other++;
    return (int)(other - test->observed);
}

int lit_row_place(const LitTest *test, int observed)
{
    int place = LIT_ROW_REGISTERS;
    for (int o = first_namesake(test, observed); o-- > 0;)
        place += test->observed[o].thread >= 0 && first_namesake(test, o) == o;
    return place;
}

static int round_up(int bytes, int multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

static int cell_at(const LitInstance *instance, const LitTest *test, int cell)
{
    const LitLocation *location = lit_cell_location(test, cell);
    return instance->location_at[test->cells[cell].location] +
           (cell - location->first_cell) * lit_types[location->type].bytes;
}

LitInstance lit_instance_of(const LitTest *test)
{
    LitInstance instance = {
        .groups = test->n_work_groups, .group_size = lit_largest_group(test), .row_length = LIT_ROW_REGISTERS};
    for (int l = 0; l < test->n_locations; l++) {
        const LitLocation *location = &test->locations[l];
        instance.location_at[l] = instance.rows_at;
        instance.rows_at += round_up(location->length * lit_types[location->type].bytes, sizeof(LitValue));
    }
    for (int cell = 0; cell < test->n_cells; cell++) {
        LitValue value = test->cells[cell].initial;
        const void *by_size[] = {[1] = &(guint8){(guint8)value},
                                 [2] = &(guint16){(guint16)value},
                                 [4] = &(guint32){(guint32)value},
                                 [8] = &value};
        size_t size = (size_t)lit_types[lit_cell_location(test, cell)->type].bytes;
        memcpy(instance.initial + cell_at(&instance, test, cell), by_size[size], size);
    }
    for (int o = 0; o < test->n_observed; o++)
        if (test->observed[o].thread >= 0)
            instance.row_length = MAX(instance.row_length, lit_row_place(test, o) + 1);
    for (int o = 0; o < test->n_observed; o++) {
        int thread = test->observed[o].thread;
        if (thread < 0) {
            instance.observed_at[o] = cell_at(&instance, test, test->observed[o].index);
            continue;
        }
        int row = test->threads[thread]->work_group * instance.group_size + lit_local_id(test, thread);
        instance.observed_at[o] =
            instance.rows_at + (row * instance.row_length + lit_row_place(test, o)) * (int)sizeof(LitValue);
    }
    instance.bytes =
        instance.rows_at + instance.groups * instance.group_size * instance.row_length * (int)sizeof(LitValue);
    return instance;
}
