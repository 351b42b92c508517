/* The table by which the loader finds each call, and the refusals of the calls that are not offered. */
#include "icd/object.h"

/* One refusal serves calls of many types. That is sound under the calling conventions of 64-bit Linux, since it reads
 * no argument but the place for the error, and every argument before that fills one word. */
#define REFUSED(call, refusal) .call = (__typeof__(sim_dispatch.call))(SimFunction)(refusal)
#define OFFERED(call) .call = (call)

#define DEFINE_REFUSAL(name, status)                                                                                   \
    static cl_int name(void)                                                                                           \
    {                                                                                                                  \
        return status;                                                                                                 \
    }

DEFINE_REFUSAL(no_operation, CL_INVALID_OPERATION)
DEFINE_REFUSAL(no_memory_object, CL_INVALID_MEM_OBJECT)
DEFINE_REFUSAL(no_sampler, CL_INVALID_SAMPLER)
DEFINE_REFUSAL(no_partition, CL_INVALID_VALUE)

/* For calls that return an object, named for how many arguments come before the place for the error. */
#define DEFINE_NULL(name, ...)                                                                                         \
    static void *name(__VA_ARGS__, cl_int *errcode_ret)                                                                \
    {                                                                                                                  \
        return sim_fail(CL_INVALID_OPERATION, errcode_ret);                                                            \
    }
#define WORD G_GNUC_UNUSED guintptr G_PASTE(unused_, __COUNTER__)

DEFINE_NULL(null_after_2, WORD, WORD)
DEFINE_NULL(null_after_3, WORD, WORD, WORD)
DEFINE_NULL(null_after_4, WORD, WORD, WORD, WORD)
DEFINE_NULL(null_after_5, WORD, WORD, WORD, WORD, WORD)
DEFINE_NULL(null_after_6, WORD, WORD, WORD, WORD, WORD, WORD)
DEFINE_NULL(null_after_7, WORD, WORD, WORD, WORD, WORD, WORD, WORD)
DEFINE_NULL(null_after_9, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD)
DEFINE_NULL(null_after_11, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD)

static cl_int no_image_formats(WORD, WORD, WORD, WORD, WORD, cl_uint *n_formats)
{
    if (n_formats)
        *n_formats = 0;
    return CL_SUCCESS;
}

const cl_icd_dispatch sim_dispatch = {
    OFFERED(clGetPlatformInfo),
    OFFERED(clGetDeviceIDs),
    OFFERED(clGetDeviceInfo),
    OFFERED(clCreateContext),
    OFFERED(clCreateContextFromType),
    OFFERED(clRetainContext),
    OFFERED(clReleaseContext),
    OFFERED(clGetContextInfo),
    OFFERED(clCreateCommandQueue),
    OFFERED(clRetainCommandQueue),
    OFFERED(clReleaseCommandQueue),
    OFFERED(clGetCommandQueueInfo),
    OFFERED(clCreateBuffer),
    OFFERED(clRetainMemObject),
    OFFERED(clReleaseMemObject),
    OFFERED(clGetMemObjectInfo),
    OFFERED(clCreateProgramWithSource),
    OFFERED(clCreateProgramWithBinary),
    OFFERED(clRetainProgram),
    OFFERED(clReleaseProgram),
    OFFERED(clBuildProgram),
    OFFERED(clUnloadCompiler),
    OFFERED(clGetProgramInfo),
    OFFERED(clGetProgramBuildInfo),
    OFFERED(clCreateKernel),
    OFFERED(clCreateKernelsInProgram),
    OFFERED(clRetainKernel),
    OFFERED(clReleaseKernel),
    OFFERED(clSetKernelArg),
    OFFERED(clGetKernelInfo),
    OFFERED(clGetKernelWorkGroupInfo),
    OFFERED(clWaitForEvents),
    OFFERED(clGetEventInfo),
    OFFERED(clRetainEvent),
    OFFERED(clReleaseEvent),
    OFFERED(clGetEventProfilingInfo),
    OFFERED(clFlush),
    OFFERED(clFinish),
    OFFERED(clEnqueueReadBuffer),
    OFFERED(clEnqueueWriteBuffer),
    OFFERED(clEnqueueCopyBuffer),
    OFFERED(clEnqueueMapBuffer),
    OFFERED(clEnqueueUnmapMemObject),
    OFFERED(clEnqueueNDRangeKernel),
    OFFERED(clEnqueueTask),
    OFFERED(clEnqueueMarker),
    OFFERED(clEnqueueWaitForEvents),
    OFFERED(clEnqueueBarrier),
    OFFERED(clGetExtensionFunctionAddress),
    OFFERED(clSetEventCallback),
    OFFERED(clCreateSubBuffer),
    OFFERED(clSetMemObjectDestructorCallback),
    OFFERED(clCreateUserEvent),
    OFFERED(clSetUserEventStatus),
    OFFERED(clEnqueueReadBufferRect),
    OFFERED(clEnqueueWriteBufferRect),
    OFFERED(clEnqueueCopyBufferRect),
    OFFERED(clRetainDevice),
    OFFERED(clCompileProgram),
    OFFERED(clLinkProgram),
    OFFERED(clUnloadPlatformCompiler),
    OFFERED(clGetKernelArgInfo),
    OFFERED(clEnqueueFillBuffer),
    OFFERED(clEnqueueMigrateMemObjects),
    OFFERED(clEnqueueMarkerWithWaitList),
    OFFERED(clEnqueueBarrierWithWaitList),
    OFFERED(clGetExtensionFunctionAddressForPlatform),
    OFFERED(clCreateCommandQueueWithProperties),
    OFFERED(clSVMAlloc),
    OFFERED(clSVMFree),
    OFFERED(clEnqueueSVMFree),
    OFFERED(clEnqueueSVMMemcpy),
    OFFERED(clEnqueueSVMMemFill),
    OFFERED(clEnqueueSVMMap),
    OFFERED(clEnqueueSVMUnmap),
    OFFERED(clSetKernelArgSVMPointer),
    OFFERED(clSetKernelExecInfo),
    OFFERED(clCloneKernel),
    OFFERED(clEnqueueSVMMigrateMem),
    OFFERED(clGetKernelSubGroupInfo),
    OFFERED(clCreateBufferWithProperties),
    OFFERED(clSetContextDestructorCallback),
    .clGetPlatformIDs = clIcdGetPlatformIDsKHR,
    .clReleaseDevice = clRetainDevice,
    .clRetainDeviceEXT = clRetainDevice,
    .clReleaseDeviceEXT = clRetainDevice,
    .clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,

    REFUSED(clSetCommandQueueProperty, no_operation),
    REFUSED(clCreateImage2D, null_after_7),
    REFUSED(clCreateImage3D, null_after_9),
    REFUSED(clGetSupportedImageFormats, no_image_formats),
    REFUSED(clGetImageInfo, no_memory_object),
    REFUSED(clCreateSampler, null_after_4),
    REFUSED(clRetainSampler, no_sampler),
    REFUSED(clReleaseSampler, no_sampler),
    REFUSED(clGetSamplerInfo, no_sampler),
    REFUSED(clEnqueueReadImage, no_operation),
    REFUSED(clEnqueueWriteImage, no_operation),
    REFUSED(clEnqueueCopyImage, no_operation),
    REFUSED(clEnqueueCopyImageToBuffer, no_operation),
    REFUSED(clEnqueueCopyBufferToImage, no_operation),
    REFUSED(clEnqueueMapImage, null_after_11),
    REFUSED(clEnqueueNativeKernel, no_operation),
    REFUSED(clCreateFromGLBuffer, null_after_3),
    REFUSED(clCreateFromGLTexture2D, null_after_5),
    REFUSED(clCreateFromGLTexture3D, null_after_5),
    REFUSED(clCreateFromGLRenderbuffer, null_after_3),
    REFUSED(clGetGLObjectInfo, no_operation),
    REFUSED(clGetGLTextureInfo, no_operation),
    REFUSED(clEnqueueAcquireGLObjects, no_operation),
    REFUSED(clEnqueueReleaseGLObjects, no_operation),
    REFUSED(clGetGLContextInfoKHR, no_operation),
    REFUSED(clGetDeviceIDsFromD3D10KHR, no_operation),
    REFUSED(clCreateFromD3D10BufferKHR, null_after_3),
    REFUSED(clCreateFromD3D10Texture2DKHR, null_after_4),
    REFUSED(clCreateFromD3D10Texture3DKHR, null_after_4),
    REFUSED(clEnqueueAcquireD3D10ObjectsKHR, no_operation),
    REFUSED(clEnqueueReleaseD3D10ObjectsKHR, no_operation),
    REFUSED(clCreateSubDevicesEXT, no_operation),
    REFUSED(clCreateEventFromGLsyncKHR, null_after_2),
    REFUSED(clCreateSubDevices, no_partition),
    REFUSED(clCreateImage, null_after_5),
    REFUSED(clCreateProgramWithBuiltInKernels, null_after_4),
    REFUSED(clEnqueueFillImage, no_operation),
    REFUSED(clCreateFromGLTexture, null_after_5),
    REFUSED(clGetDeviceIDsFromD3D11KHR, no_operation),
    REFUSED(clCreateFromD3D11BufferKHR, null_after_3),
    REFUSED(clCreateFromD3D11Texture2DKHR, null_after_4),
    REFUSED(clCreateFromD3D11Texture3DKHR, null_after_4),
    REFUSED(clCreateFromDX9MediaSurfaceKHR, null_after_5),
    REFUSED(clEnqueueAcquireD3D11ObjectsKHR, no_operation),
    REFUSED(clEnqueueReleaseD3D11ObjectsKHR, no_operation),
    REFUSED(clGetDeviceIDsFromDX9MediaAdapterKHR, no_operation),
    REFUSED(clEnqueueAcquireDX9MediaSurfacesKHR, no_operation),
    REFUSED(clEnqueueReleaseDX9MediaSurfacesKHR, no_operation),
    REFUSED(clCreateFromEGLImageKHR, null_after_5),
    REFUSED(clEnqueueAcquireEGLObjectsKHR, no_operation),
    REFUSED(clEnqueueReleaseEGLObjectsKHR, no_operation),
    REFUSED(clCreateEventFromEGLSyncKHR, null_after_3),
    REFUSED(clCreatePipe, null_after_5),
    REFUSED(clGetPipeInfo, no_memory_object),
    REFUSED(clCreateSamplerWithProperties, null_after_2),
    REFUSED(clCreateProgramWithIL, null_after_3),
    REFUSED(clGetDeviceAndHostTimer, no_operation),
    REFUSED(clGetHostTimer, no_operation),
    REFUSED(clSetDefaultDeviceCommandQueue, no_operation),
    REFUSED(clSetProgramReleaseCallback, no_operation),
    REFUSED(clSetProgramSpecializationConstant, no_operation),
    REFUSED(clCreateImageWithProperties, null_after_6),
};
