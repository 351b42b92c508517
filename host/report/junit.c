#include "report/junit.h"

char *lit_junit_report(const LitReview *review G_GNUC_UNUSED)
{
    g_assert_not_reached();
}
