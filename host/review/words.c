#include "review/words.h"

const LitWords *lit_words(gboolean is_audit)
{
    static const LitWords of_run = {.verdicts = lit_verdict_names,
                                    .passed = "passed",
                                    .failed = "failed",
                                    .inconclusive = "inconclusive",
                                    .did_pass = "passed",
                                    .did_fail = "failed",
                                    .did_show = "passed",
                                    .subject = "device",
                                    .culprit = "driver",
                                    .heading = "Driver"};
    static const LitWords of_audit = {.verdicts = lit_audit_verdict_names,
                                      .passed = "kept",
                                      .failed = "broken",
                                      .inconclusive = "unread",
                                      .did_pass = "was kept",
                                      .did_fail = "was broken",
                                      .did_show = "was read",
                                      .subject = "compiler",
                                      .culprit = "compiler",
                                      .heading = "Compiler"};
    return is_audit ? &of_audit : &of_run;
}

const LitWords *lit_words_of(const LitRun *run)
{
    return lit_words(run->is_audit);
}
