#include "report/html.h"

char *lit_html_report(const LitReview *review G_GNUC_UNUSED)
{
    g_assert_not_reached();
}
