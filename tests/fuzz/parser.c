/* Any bytes are refused or give a test, and that test survives printing. */
#include "fuzz.h"
#include "syntax/hash.h"
#include "syntax/print.h"
#include "syntax/uses.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(LitTest) test = fuzz_parse(data, size);
    if (!test)
        return 0;
    g_strfreev(lit_test_uses(test));

    g_autofree char *printed = lit_print_test(test);
    g_autoptr(GError) error = NULL;
    g_autoptr(LitTest) again = lit_parse_text("printed.litmus", printed, &error);
    g_assert_no_error(error);
    g_autofree char *encoding = lit_test_encode(test);
    g_autofree char *encoding_again = lit_test_encode(again);
    g_assert_cmpstr(encoding, ==, encoding_again);
    return 0;
}
