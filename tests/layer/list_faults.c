/* Prints the layer's faults as JSON Lines: name, kind, description and, if a CPU cannot exhibit one, why. */
#include "faults.h"

#include <jansson.h>

int main(void)
{
    for (const Fault *fault = faults; fault->name; fault++) {
        json_t *record = json_pack("{ss ss ss sb ss*}", "name", fault->name, "kind", fault->kind, "description",
                                   fault->description, "exhibitable", !fault->hidden, "reason", fault->hidden);
        json_dumpf(record, stdout, 0);
        putchar('\n');
        json_decref(record);
    }
    return fflush(stdout) != 0;
}
