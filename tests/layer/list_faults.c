/* Prints the layer's faults as JSON Lines: name, kind, description, whether only hunting catches one and, if a CPU
 * cannot exhibit it, why. */
#include "faults.h"

#include <jansson.h>

int main(void)
{
    for (const Fault *fault = faults; fault->name; fault++) {
        json_t *record = json_pack("{ss ss ss sb sb ss*}", "name", fault->name, "kind", fault->kind, "description",
                                   fault->description, "exhibitable", !fault->hidden, "hunted", fault->is_hunted,
                                   "reason", fault->hidden);
        json_dumpf(record, stdout, 0);
        putchar('\n');
        json_decref(record);
    }
    return fflush(stdout) != 0;
}
