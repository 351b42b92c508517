#include "machine/events.h"

#include "machine/addresses.h"
#include "machine/calls.h"

SimLog *sim_log;

static guint32 offset_of(const guint64 *word)
{
    for (const SimRange *range = sim_ranges; range < sim_ranges_end; range++) {
        guintptr base = range->home == SIM_GROUP ? (guintptr)sim_running.item->local_memory : 0;
        guintptr offset = (guintptr)word - (base + range->storage);
        if (offset < range->size)
            return (guint32)offset;
    }
    return 0;
}

void sim_log_event(SimEvent event, const guint64 *word)
{
    const SimItem *item = sim_running.item;
    const size_t *size = sim_running.launch->local_size;
    event.item = (guint32)(item->group->id[0] * size[0] * size[1] * size[2] + item->index);
    event.offset = word ? offset_of(word) : event.offset;
    if (sim_log->count < sim_log->capacity)
        sim_log->events[sim_log->count++] = event;
}

void sim_note(unsigned tag, SimBits value)
{
    SIM_LOG(NULL, .kind = SIM_EVENT_NOTE, .offset = tag, .value = value);
}
