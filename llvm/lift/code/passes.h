/* passes.h: what makes lowered Code ready to print, in the order in which it is done. */
#pragma once

#include "code/object.h"

/* slice.c: drops the arithmetic that nothing needs, and refuses what is needed but unknown. A register that is marked
 * live is needed. So is all memory `for_audit`, where a plain load whose value is discarded goes too. Otherwise every
 * access stays, and stores 0 where no reader cares. Counts the uses of each register. */
void lift_slice(const GPtrArray *threads, gboolean for_audit);

/* speculation.c: keeps a plain load from racing where no harm comes of it. One whose value only one branch uses is made
 * on that condition alone, and the first guess of a loop of compare-exchanges becomes a relaxed atomic. */
void lift_tame_loads(Code *code);

/* barriers.c: gives a barrier that orders no memory the flags of the fences around it, as AMD's needs. */
void lift_join_barriers(Code *code);

/* barriers.c: two get one label if they have the same site, and are in the same rounds as far as those are known. */
void lift_label_barriers(const GPtrArray *threads);

enum { MAX_OPERANDS = 3 };

/* Those that are registers. Returns their number. */
int lift_operands(const Statement *statement, Value *operands[MAX_OPERANDS]);
