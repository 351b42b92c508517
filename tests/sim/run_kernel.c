/* run_kernel SOURCE OPTIONS ITEMS GROUP_SIZE BYTES [SEED...]
 * Launches the kernel k on a buffer of BYTES, which starts with standard input and goes on with zeros, and writes the
 * buffer to standard output. With seeds, it does so once for each. With LOGGED set, it has the launches logged. */
#include "common.h"

#include "../../llvm/simgpu/extension.h"

enum { FIRST_SEED = 6 };

static char *read_file(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    EXPECT(1, file && getdelim(&text, &(size_t){0}, '\0', file) > 0);
    fclose(file);
    return text;
}

int main(int argc, char **argv)
{
    EXPECT(1, argc >= FIRST_SEED);
    size_t items = strtoul(argv[3], NULL, 10);
    size_t group_size = strtoul(argv[4], NULL, 10);
    size_t bytes = strtoul(argv[5], NULL, 10);
    char *source = read_file(argv[1]);
    char *input = calloc(2, bytes);
    char *output = input + bytes;
    EXPECT(1, fread(input, 1, bytes, stdin) == bytes || feof(stdin));
    open_device();
    cl_kernel kernel = build(source, argv[2]);
    static SimEvent events[1000];
    SimLog log = {.events = events, .capacity = getenv("LOGGED") ? sizeof events / sizeof *events : 0};
    if (log.capacity)
        OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_LOG_LITMUS, sizeof(SimLog *), &(SimLog *){&log}));
    for (int a = FIRST_SEED; a < argc || a == FIRST_SEED; a++) {
        if (a < argc)
            OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SEED_LITMUS, sizeof(cl_ulong),
                                   &(cl_ulong){strtoul(argv[a], NULL, 10)}));
        cl_mem buffer = new_buffer(bytes, input);
        OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
        OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group_size, 0, NULL, NULL));
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, output, 0, NULL, NULL));
        OK(clReleaseMemObject(buffer));
        EXPECT(bytes, fwrite(output, 1, bytes, stdout));
    }
    EXPECT(log.capacity, log.count);
    OK(clReleaseKernel(kernel));
    close_device();
    free(input);
    free(source);
    return 0;
}
