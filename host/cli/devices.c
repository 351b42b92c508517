#include "cli/cli.h"
#include "report/terminal/device.h"
#include "worker/worker.h"

static ExitStatus devices_main(char **arguments)
{
    g_autofree char *format_name = NULL;
    g_autofree char *timeout_text = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("format", &format_name, "text or json", "F"),
        TEXT_OPTION("timeout", &timeout_text, "How long the drivers may take to answer (default 60s)", "T"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_devices, arguments, options);
    LitFormat format = LIT_FORMAT_TEXT;
    gint64 timeout = DEFAULT_TIMEOUT;
    if (!operands || !parse_format(format_name, LIT_FORMAT_JSON, &format) ||
        !parse_time("timeout", timeout_text, &timeout))
        return EXIT_USAGE;
    if (*operands) {
        lit_complain("devices takes no operand, but got '%s'", *operands);
        return EXIT_USAGE;
    }

    static const sig_atomic_t never_interrupted = 0;
    g_autoptr(LitWorker) worker = lit_worker_new(timeout, &never_interrupted);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) devices = lit_worker_devices(worker, &error);
    if (!devices)
        return refuse(error);
    for (guint d = 0; d < devices->len; d++) {
        if (format == LIT_FORMAT_JSON)
            print_record(lit_device_json(&g_array_index(devices, LitDeviceInfo, d)));
        else
            lit_device_print(&g_array_index(devices, LitDeviceInfo, d));
    }
    return EXIT_CLEAN;
}

const Command command_devices = {
    .name = "devices",
    .summary = "List the devices, and what can be tested on each",
    .examples = "Examples:\n  litmus devices\n  litmus devices --format json\n",
    .main = devices_main,
};
