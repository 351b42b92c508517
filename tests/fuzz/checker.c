/* A test that the parser accepts can be checked under every model, explained, weakened, and made a kernel. */
#include "explain/caveats.h"
#include "explain/race_text.h"
#include "fuzz.h"
#include "kernel/program.h"
#include "report/picture/picture.h"
#include "report/terminal/story.h"
#include "rewrite/control.h"

static void emit_kernels(const LitTest *test)
{
    for (LitLayout layout = 0; layout < LIT_LAYOUTS && !lit_harness_obstacle(test); layout++) {
        LitTarget target = {
            .layout = layout, .has_device_scope = TRUE, .max_group_size = G_MAXINT, .local_bytes = G_MAXINT};
        g_autoptr(LitProgram) program = lit_program_new(lit_geometry_of(test, &target), &target);
        lit_program_add(program, test);
        g_free(lit_program_source(program));
    }
}

static void explain(const LitAnalysis *analysis)
{
    g_free(lit_race_text(analysis));
    g_strfreev(lit_explain_warnings(analysis));
    g_strfreev(lit_explain_waits(analysis));
    g_autoptr(LitStory) story = lit_story_new(analysis, NULL, NULL);
    if (!story)
        return;
    json_decref(lit_story_record(story, "fuzz.litmus"));
    g_autofree char *picture = lit_picture_svg(story);
    fuzz_assert_xml(picture);
    g_autofree char *slide = lit_slide_svg(story, 0);
    fuzz_assert_xml(slide);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(LitTest) test = fuzz_parse(data, size);
    if (!test)
        return 0;
    emit_kernels(test);
    for (const LitModel *model = lit_models; model->name; model++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(LitAnalysis) analysis =
            lit_analyse(test, (LitRules){.model = model, .version = size % LIT_CL_VERSIONS}, &error);
        if (!analysis) {
            g_assert_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG);
            return 0;
        }
        /* Explaining is slow, so the length picks one more model for it. */
        if (model == lit_models || size % 8 == (size_t)(model - lit_models))
            explain(analysis);
        if (model == lit_models)
            lit_control_free(lit_control_find(analysis, ~(LitFeatures)0));
    }
    return 0;
}
