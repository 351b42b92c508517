/* Prints each fault as a line of JSON: name, the variable that plants it, kind, description, whether only hunting
 * catches it and, if a CPU cannot exhibit it, why. The layer's come first, and then those of the simulated GPU. */
#include "faults.h"
#include "machine/faults.h"

#include <jansson.h>

static void print(const Fault *fault, const char *variable)
{
    json_t *record = json_pack("{ss ss ss ss sb sb ss*}", "name", fault->name, "variable", variable, "kind",
                               fault->kind, "description", fault->description, "exhibitable", !fault->hidden, "hunted",
                               fault->is_hunted, "reason", fault->hidden);
    json_dumpf(record, stdout, 0);
    putchar('\n');
    json_decref(record);
}

int main(void)
{
    for (const Fault *fault = NULL; (fault = fault_next(fault));)
        print(fault, "FAULT");
    for (const SimFaultInfo *fault = sim_faults + SIM_SOUND + 1; fault < sim_faults + SIM_FAULTS; fault++)
        print(&(Fault){.name = fault->name,
                       .kind = "machine",
                       .description = fault->description,
                       .hidden = "it is a fault of the simulated GPU"},
              "SIMGPU_FAULT");
    return fflush(stdout) != 0;
}
