#include "report/markdown.h"

char *lit_markdown_report(const LitReview *review G_GNUC_UNUSED)
{
    g_assert_not_reached();
}
