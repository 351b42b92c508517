#include "report/terminal/trace.h"

#include "report/terminal/terminal.h"

void lit_trace_print(const LitTrace *trace)
{
    lit_print_prose(0, trace->heading);
    for (guint s = 0; s < trace->steps->len; s++)
        lit_print_prose(printf("%3u. ", s + 1), g_array_index(trace->steps, LitTraceStep, s).text);
    for (guint r = 0; r < trace->remarks->len; r++) {
        putchar('\n');
        lit_print_prose(0, trace->remarks->pdata[r]);
    }
}

json_t *lit_trace_record(const LitTrace *trace, const LitTest *test)
{
    json_t *steps = json_array();
    for (guint s = 0; s < trace->steps->len; s++) {
        const LitTraceStep *step = &g_array_index(trace->steps, LitTraceStep, s);
        json_t *record = json_pack("{ss ss}", "kind", step->kind, "text", step->text);
        if (step->thread >= 0)
            json_object_update_new(
                record, json_pack("{si si}", "thread", step->thread, "line", lit_source_line(test->source, step->pos)));
        json_array_append_new(steps, record);
    }
    json_t *remarks = json_array();
    for (guint r = 0; r < trace->remarks->len; r++)
        json_array_append_new(remarks, json_string(trace->remarks->pdata[r]));
    return json_pack("{sb ss? ss so so}", "simulated", TRUE, "state", trace->state, "heading", trace->heading, "steps",
                     steps, "remarks", remarks);
}
