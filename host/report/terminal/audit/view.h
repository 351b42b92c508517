/* view.h: an audit on the terminal, as text or records. The text comes at the end, with the tests grouped by cause. */
#pragma once

#include "report/terminal/run_view.h"

LitRunView lit_audit_view(LitFormat format);
void lit_audit_view_clear(LitRunView *view);
