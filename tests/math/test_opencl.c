/* kernels/math gives the same bits as OpenCL C and as C. Runs from the root of the source tree. */
#include "testing.h"

#include "arguments.h"
#include "functions.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

#define assert_cl(status) assert_int_equal(status, CL_SUCCESS)

enum {
    COUNT = 8192
};

/* The buffer holds every x and then every y. The results replace the x. */
static const char *source = "#include \"tests/math/functions.h\"\n"
                            "__kernel void apply(int function, GLOBAL scalar *numbers)\n"
                            "{\n"
                            "    GLOBAL scalar *x = numbers + get_global_id(0) * TT_WIDTH;\n"
                            "    GLOBAL scalar *y = x + get_global_size(0) * TT_WIDTH;\n"
                            "    store(x, evaluate(function, load(x), load(y)));\n"
                            "}\n";

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    int width;
} runner;

/* The first device, if it has subnormals and rounds correctly in this precision. */
static bool find_device(cl_device_id *device)
{
    cl_device_info query = BY_PRECISION(CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_SINGLE_FP_CONFIG);
    cl_device_fp_config has,
        needs = CL_FP_DENORM | BY_PRECISION(0, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    cl_platform_id platform;
    return clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, device, NULL) == CL_SUCCESS &&
           clGetDeviceInfo(*device, query, sizeof has, &has, NULL) == CL_SUCCESS &&
           (has & needs) == needs;
}

static cl_kernel build_kernel(const runner *r)
{
    char options[128];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -I . -DTT_WIDTH=%d %s", r->width,
             BY_PRECISION("", "-DTT_SINGLE=1 -cl-fp32-correctly-rounded-divide-sqrt"));
    cl_int status;
    cl_program program = clCreateProgramWithSource(r->context, 1, &source, NULL, &status);
    assert_cl(status);
    if (clBuildProgram(program, 1, &r->device, options, NULL, NULL) != CL_SUCCESS) {
        static char complaints[1 << 16];
        clGetProgramBuildInfo(program, r->device, CL_PROGRAM_BUILD_LOG, sizeof complaints,
                              complaints, NULL);
        FAIL("%s", complaints);
    }
    cl_kernel kernel = clCreateKernel(program, "apply", &status);
    assert_cl(status);
    assert_cl(clReleaseProgram(program));
    return kernel;
}

static void apply(const runner *r, cl_int function, real numbers[2 * COUNT])
{
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(r->context, CL_MEM_COPY_HOST_PTR, sizeof(real[2 * COUNT]), numbers, &status);
    assert_cl(status);
    size_t items = (size_t)(COUNT / r->width), group = 1;
    assert_cl(clSetKernelArg(r->kernel, 0, sizeof function, &function));
    assert_cl(clSetKernelArg(r->kernel, 1, sizeof(cl_mem), &buffer));
    assert_cl(clEnqueueNDRangeKernel(r->queue, r->kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    assert_cl(clEnqueueReadBuffer(r->queue, buffer, CL_TRUE, 0, sizeof(real[COUNT]), numbers, 0,
                                  NULL, NULL));
    assert_cl(clReleaseMemObject(buffer));
}

static void compare_function(const runner *r, int function)
{
    static real numbers[2 * COUNT], wanted[COUNT];
    for (size_t n = 0; n < COUNT; n++) {
        arguments a = nth_arguments(function, n);
        numbers[n] = a.x;
        numbers[COUNT + n] = a.y;
        wanted[n] = evaluate(function, a.x, a.y);
    }
    apply(r, function, numbers);
    for (size_t n = 0; n < COUNT; n++)
        if (isnan(wanted[n]) ? !isnan(numbers[n]) : to_bits(numbers[n]) != to_bits(wanted[n]))
            FAIL("function %d, arguments %zu: %a, but %a in C", function, n, (double)numbers[n],
                 (double)wanted[n]);
}

static void compare_at_width(int width)
{
    runner r = {.width = width};
    if (!find_device(&r.device))
        skip();
    cl_int status;
    r.context = clCreateContext(NULL, 1, &r.device, NULL, NULL, &status);
    assert_cl(status);
    r.queue = clCreateCommandQueue(r.context, r.device, 0, &status);
    assert_cl(status);
    r.kernel = build_kernel(&r);
    for (int function = 0; function < FUNCTION_COUNT; function++)
        compare_function(&r, function);
    assert_cl(clReleaseKernel(r.kernel));
    assert_cl(clReleaseCommandQueue(r.queue));
    assert_cl(clReleaseContext(r.context));
}

TEST(scalars_give_the_bits_of_c)
{
    compare_at_width(1);
}

TEST(vectors_give_the_bits_of_c)
{
    compare_at_width(BY_PRECISION(4, 8));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_give_the_bits_of_c),
        cmocka_unit_test(vectors_give_the_bits_of_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
