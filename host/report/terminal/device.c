#include "report/terminal/device.h"

#include "record/run.h"
#include "report/terminal/terminal.h"

static void print_capabilities(const LitDeviceInfo *device, gboolean of_fences)
{
    const struct {
        const char *label;
        const LitModeInfo *modes;
        int first, end;
    } kinds[] = {{"orders", lit_orders, LIT_RELAXED, LIT_ORDERS}, {"; scopes", lit_scopes, LIT_SUB_GROUP, LIT_SCOPES}};
    printf("  %-10s", of_fences ? "fences" : "atomics");
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        printf("%s", kinds[k].label);
        for (const LitModeInfo *mode = kinds[k].modes + kinds[k].first; mode < kinds[k].modes + kinds[k].end; mode++)
            if (!((of_fences ? mode->fence_needs : mode->atomic_needs) & ~device->features))
                printf(" %s", mode->word);
    }
    putchar('\n');
}

static void print_features(const char *label, LitFeatures features, const char *remark)
{
    g_autofree char *text = lit_features_text(features);
    if (features)
        printf("  %-10s%s%s\n", label, text, remark);
}

void lit_device_print(const LitDeviceInfo *device)
{
    lit_paint(LIT_BOLD, "%s%d: %s", device->index ? "\n" : "", device->index, device->name);
    printf("\n  %-10s%s, driver %s\n", "platform", device->platform, device->driver);
    printf("  %-10sOpenCL %d.%d, %s, %d compute unit%s\n", "device", device->major, device->minor,
           lit_device_kind(device), device->compute_units, lit_plural((guint64)device->compute_units));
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
    print_features("lacks", lit_device_lacks(device), "; tests that need these are skipped");
    print_features("mismatch", device->without_compiler, ": the device claims this, but its compiler does not");
    print_features("mismatch", device->without_device, ": the compiler claims this, but the device does not");
}
