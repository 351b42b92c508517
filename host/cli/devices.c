#include "campaign/device_choice.h"
#include "cli/cli.h"
#include "device/simulator.h"

#define SKIPPED "; tests that need these are skipped"

static void print_capabilities(const LitDeviceInfo *device, gboolean of_fences)
{
    const struct {
        const char *label;
        const LitModeInfo *modes;
        int first, end;
    } kinds[] = {{"orders", lit_orders, LIT_RELAXED, LIT_ORDERS}, {"; scopes", lit_scopes, LIT_SUB_GROUP, LIT_SCOPES}};
    GString *text = g_string_new(NULL);
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        g_string_append(text, kinds[k].label);
        for (const LitModeInfo *mode = kinds[k].modes + kinds[k].first; mode < kinds[k].modes + kinds[k].end; mode++)
            if (!((of_fences ? mode->fence_needs : mode->atomic_needs) & ~device->features))
                g_string_append_printf(text, " %s", mode->word);
    }
    lit_print_field(of_fences ? "fences" : "atomics", g_string_free(text, FALSE));
}

static void print_features(const char *label, LitFeatures features, const char *remark)
{
    g_autofree char *text = lit_features_text(features);
    if (features)
        lit_print_field(label, g_strconcat(text, remark, NULL));
}

static void print_lacks(LitFeatures lacks)
{
    LitFeatures of_floats = (((LitFeatures)1 << LIT_FEATURES) - 1) & ~(LIT_FEATURE(REAL_ATOMICS) - 1);
    gboolean lacks_extension = (lacks & of_floats) == of_floats && lacks != of_floats;
    print_features("lacks", lacks_extension ? lacks & ~of_floats : lacks,
                   lacks_extension ? ", all of cl_ext_float_atomics" SKIPPED : SKIPPED);
}

static void print_device(const LitDeviceInfo *device)
{
    lit_paint(LIT_BOLD, "%s: %s", device->word, device->name);
    printf("\n  %-10s%s, driver %s\n", "platform", device->platform, device->driver);
    printf("  %-10sOpenCL %d.%d, %s, %d compute unit%s\n", "device", device->major, device->minor,
           lit_device_kind(device), device->compute_units, lit_plural((guint64)device->compute_units));
    if (*device->far.via)
        printf("  %-10s%s, %s, %d core%s\n", "host", device->far.host, device->far.architecture, device->host_cores,
               lit_plural((guint64)device->host_cores));
    if (device->is_simulated)
        printf("  %-10sits results say nothing about hardware\n", "simulated");
    if (*device->obstacle) {
        printf("  %-10sit %s, so nothing can be tested on it\n", "unusable", device->obstacle);
        return;
    }
    if (!device->language) {
        printf("  %-10sC11 atomics (OpenCL C 2.0 or later), so nothing can be tested on it\n", "lacks");
        return;
    }
    print_capabilities(device, FALSE);
    print_capabilities(device, TRUE);
    print_lacks(lit_device_lacks(device));
    print_features("mismatch", device->without_compiler, ": the device claims this, but its compiler does not");
    print_features("mismatch", device->without_device, ": the compiler claims this, but the device does not");
}

static void print_simulator(LitWorker *worker)
{
    g_autoptr(GError) error = NULL;
    gboolean is_there = lit_worker_is_remote(worker)
                            ? lit_find_device(worker, LIT_SIMULATOR, &(LitDeviceInfo){0}, &error)
                            : lit_simulator_is_installed(&error);
    lit_paint(LIT_BOLD, LIT_SIMULATOR ": the simulated GPU");
    putchar('\n');
    if (!is_there) {
        printf("  %-10s%s\n", "missing", error->message);
        return;
    }
    g_autofree char *profiles = g_strjoinv(" ", (char **)lit_simulator_profiles);
    printf("  %-10s--device sim, or sim:PROFILE for the features of a vendor's GPU\n", "chosen by");
    printf("  %-10s%s\n", "profiles", profiles);
}

static ExitStatus show_one(LitWorker *worker, const char *wanted, LitFormat format)
{
    g_autoptr(GError) error = NULL;
    LitDeviceInfo device;
    if (!lit_find_device(worker, wanted, &device, &error))
        return refuse(error);
    if (format == LIT_FORMAT_JSON)
        print_record(lit_device_json(&device));
    else
        print_device(&device);
    return EXIT_CLEAN;
}

/* A script may take each record for a device with an index, so only the text tells of the simulated GPU. */
static ExitStatus show_all(LitWorker *worker, LitFormat format)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) devices = lit_worker_devices(worker, NULL, &error);
    for (guint d = 0; devices && d < devices->len; d++) {
        if (format == LIT_FORMAT_JSON) {
            print_record(lit_device_json(&g_array_index(devices, LitDeviceInfo, d)));
        } else {
            print_device(&g_array_index(devices, LitDeviceInfo, d));
            putchar('\n');
        }
    }
    if (format == LIT_FORMAT_TEXT && (devices || !lit_is_link_error(error->code)))
        print_simulator(worker);
    return devices ? EXIT_CLEAN : refuse(error);
}

static ExitStatus devices_main(char **arguments)
{
    g_autofree char *format_name = NULL;
    g_autofree char *timeout_text = NULL;
    g_autofree char *wanted = NULL;
    g_autofree char *via = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("device", &wanted, "Only this one: " DEVICE_WORDS, "D"),
        VIA_OPTION(&via),
        TEXT_OPTION("format", &format_name, "text or json", "F"),
        TEXT_OPTION("timeout", &timeout_text, "How long the drivers may take to answer (default 60s)", "T"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_devices, arguments, options);
    LitFormat format = LIT_FORMAT_TEXT;
    gint64 timeout = DEFAULT_TIMEOUT;
    if (!operands || !parse_via(via) || !parse_format(format_name, LIT_FORMAT_JSON, &format) ||
        !parse_time("timeout", timeout_text, &timeout))
        return EXIT_USAGE;
    if (*operands)
        return bad_usage("devices takes no operand, but got '%s'", *operands);

    static const sig_atomic_t never_interrupted = 0;
    g_autoptr(LitWorker) worker = lit_worker_new(via, timeout, &never_interrupted);
    return wanted ? show_one(worker, wanted, format) : show_all(worker, format);
}

const Command command_devices = {
    .name = "devices",
    .summary = "List the devices, and what can be tested on each",
    .examples = "Examples:\n  litmus devices\n  litmus devices --format json\n  litmus devices --device sim:mali\n",
    .main = devices_main,
};
