/* Literal hashes of the results of every kernel, and of each analysis. A change that alters one has
 * changed the arithmetic, and must raise TT_ARITHMETIC_VERSION. */
#include "running.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each model's members are wide enough apart that some stop, some fail, and some iterate longer
 * than their neighbours. */
typedef struct model {
    const char *study, *records_and_stop;
} model;

static const model top = {
    "model: top, duration: 2, values: {I1: {uniform: [-0.1, 2]}, theta_0: {uniform: [0, 3]},"
    " phi_dot_0: {normal: [1, 2]}, psi_dot_0: {uniform: [-8, 8]}}",
    "record: [max(theta), min(psi_dot), mean(phi_dot), std(theta)], stop: theta > 2.5"};
static const model oscillator = {
    "model: oscillator, duration: 2, values: {m: {uniform: [-0.1, 2]}, k: {uniform: [1, 40]},"
    " c: {uniform: [0, 0.3]}, x_dot_0: {normal: [0, 2]}}",
    "record: [max(x), min(x_dot), mean(x_dot), std(x)], stop: x < -1.05"};
static const model rigid_body = {
    "model: rigid_body, duration: 2, values: {m: {uniform: [-0.1, 2]}, cg_z: 0.2, Ixy: 0.1,"
    " theta_0: {uniform: [0, 3]}, omega_x_0: {normal: [0, 1]}, omega_y_0: {uniform: [1, 5]}}",
    "record: [max(omega_x), min(qw), mean(Lx), std(omega_z)], stop: omega_y < 1"};
static const model flight = {
    "model: flight, duration: 6, values: {pitch_0: {uniform: [0, 1.5]}, wind_x: {normal: [0, 2]},"
    " misalign_y: {normal: [0, 0.01 deg]}}",
    "record: [max(z), min(vz), mean(x), std(omega_y)], stop: z < 0"};
static const model double_pendulum = {
    "model: {coordinates: [a, b], parameters: {g: 9.81}, forces: {b: 0.1*sin(t) - 0.01*b_dot},"
    " lagrangian: a_dot^2 + b_dot^2/2 + a_dot*b_dot*cos(a - b) + 2*g*cos(a) + g*cos(b)},"
    " duration: 2, values: {a_0: {uniform: [-3, 3]}, b_0: {uniform: [-3, 3]}}",
    "record: [max(a), min(b_dot), mean(a), std(b)], stop: abs(a) > pi or abs(b) > pi"};
/* Its trapezoid rule is the explicit leapfrog. */
static const model pendulum = {
    "model: {coordinates: [a], lagrangian: a_dot^2/2 + 9.81*cos(a)}, duration: 2,"
    " values: {a_0: {uniform: [-3, 3]}, a_dot_0: {normal: [0, 3]}}",
    "record: [max(a), min(a_dot), mean(a), std(a)], stop: abs(a) > pi"};
static const model typed_body = {
    "model: {body: {motion: pivot, inertia: [2, 3, 4]}, loads: [{torque: 'body(0, 0.3*sin(t),"
    " if(t < 0.51, 1, 0))'}]}, duration: 2,"
    " values: {omega_x_0: {normal: [0, 1]}, omega_y_0: {uniform: [1, 5]}}",
    "record: [max(omega_x), min(qw), mean(qx), std(omega_z)], stop: omega_y < 1"};

/* FNV-1a, over the bits of each number, and over each status. Headers and layout do not count. */
static uint64_t hash_of(const char *text)
{
    static const char *const statuses[] = {"ok", "stopped", "invalid", "diverged", "unresolved"};
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *at = text; *at; at += *at != '\0') {
        const size_t length = strcspn(at, ", \n[]{}");
        char *end = NULL;
        double value = strtod(at, &end);
        bool counts = length > 0 && end == at + length;
        for (size_t k = 0; k < TT_COUNT(statuses); k++) {
            if (strlen(statuses[k]) == length && strncmp(at, statuses[k], length) == 0) {
                value = (double)k;
                counts = true;
            }
        }
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        for (int byte = 0; counts && byte < 8; byte++)
            hash = (hash ^ (bits >> 8 * byte & 0xff)) * 0x100000001b3;
        at += length;
    }
    return hash;
}

typedef enum command {
    RUN,
    SUMMARY,
    REPLAY,
    CONVERGE,
    LINEARIZE
} command;

static void print_results(command which, const tt_study *study, tt_options *options, FILE *csv)
{
    tt_summary *summary = NULL;
    tt_options_stream(options, which == SUMMARY ? NULL : csv);
    if (which == REPLAY)
        assert_ok(tt_replay(study, 3, 0.173, options, csv, NULL, &test_error));
    else if (which == CONVERGE)
        assert_ok(tt_converge(study, 3, "rk4", options, NULL, NULL, &test_error));
    else if (which == LINEARIZE)
        assert_ok(tt_linearize(study, 3, options, NULL, NULL, &test_error));
    else
        assert_ok(tt_run(study, options, which == SUMMARY ? &summary : NULL, &test_error));
    if (summary) /* what comes earlier has the time that the run took */
        fputs(strstr(tt_summary_json(summary), "\"failures\""), csv);
    tt_summary_free(summary);
}

static bool has_hash(uint64_t wanted, command which, const char *options, const model *m,
                     const char *keys, bool monitored)
{
    char yaml[1024];
    snprintf(yaml, sizeof yaml, "{%s, samples: 80, seed: 1, %s, %s}", m->study, keys,
             monitored ? m->records_and_stop : "");
    tt_study *study = NULL;
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    tt_options *chosen = options_from(options);
    char *text = NULL;
    size_t size = 0;
    FILE *csv = open_memstream(&text, &size);
    print_results(which, study, chosen, csv);
    assert_int_equal(fclose(csv), 0);
    const uint64_t hash = hash_of(text);
    if (hash != wanted)
        printf("0x%016" PRIx64 " is now 0x%016" PRIx64 ": %s %s\n", wanted, hash, options, yaml);
    free(text);
    tt_options_free(chosen);
    tt_study_free(study);
    return hash == wanted;
}

typedef struct pinned_kernel {
    const model *model;
    const char *method;
    uint64_t plain, monitored;
} pinned_kernel;

/* A sanitized build instruments one kernel of each stepper, and runs little else. */
static bool is_worth_running(const pinned_kernel *pin)
{
#ifdef __SANITIZE_ADDRESS__
    return strchr(pin->method, '2') || (pin->model == &oscillator && !strpbrk(pin->method, "68"));
#else
    return pin != NULL;
#endif
}

static void check_kernels(const char *options, const pinned_kernel *pins, size_t count)
{
    bool same = true;
    for (const pinned_kernel *pin = pins; pin < pins + count; pin++) {
        if (!is_worth_running(pin))
            continue;
        char keys[64];
        snprintf(keys, sizeof keys, "step: 0.02, method: %s", pin->method);
        same &= has_hash(pin->plain, RUN, options, pin->model, keys, false);
        same &= has_hash(pin->monitored, RUN, options, pin->model, keys, true);
    }
    assert_true(same);
}

TEST(every_kernel)
{
    static const pinned_kernel pins[] = {
        {&top, "midpoint", 0xcf4f928afc61e394, 0xc0234ebbfdec4f47},
        {&top, "trapezoid", 0x2615713c566a20d4, 0x08172943fef285e0},
        {&top, "gauss4", 0xb6e3954755d85bc1, 0x843a0aee9a1cd1d3},
        {&top, "gauss6", 0x01b9de02c2c631fc, 0xe9c46890886b7448},
        {&top, "gauss8", 0xc0cef516ed7ef6e4, 0xb1c2980aa90b2c51},
        {&top, "split2", 0x01a365affbf24931, 0xae10bcd4901d43b5},
        {&top, "split4", 0x894c7ceaef962ec2, 0xbef50c73f2b14fc5},
        {&top, "split6", 0x398baadd7762144c, 0x72efe84931e2bfd9},
        {&top, "split8", 0x9c03c673726df01e, 0x2b26dce3ed36bb90},
        {&top, "rk8", 0x2f257af3a994cd57, 0xdcccb659103a4cfe},
        {&oscillator, "midpoint", 0x6c2d72050f8edba1, 0x2114ed578cfc890f},
        {&oscillator, "trapezoid", 0x752fb41d09f78ea2, 0x50e9fba882f4d81a},
        {&oscillator, "gauss4", 0xa26b4b99efbd7b5e, 0xa7c2e94084aa7441},
        {&oscillator, "gauss6", 0xcc2578af4c2a3a78, 0xca7a81347752f9ff},
        {&oscillator, "gauss8", 0xeed5aad9c0b8cae0, 0xfb90952893234d34},
        {&oscillator, "rk8", 0x396acf7148d7d04d, 0x03d26c0f448fb5c5},
        {&rigid_body, "lie2", 0x35f22bd02a615683, 0x8f12ef4b5733bd01},
        {&rigid_body, "lie4", 0x39650317b0ba4035, 0x3920e983520b8478},
        {&rigid_body, "lie6", 0x5e5b8a96a780bc2d, 0x88e8b1dd4fb8856c},
        {&rigid_body, "lie8", 0x01b35a3af8b82d40, 0xfd3a94235dcdfadf},
        {&rigid_body, "split2", 0xa137b7989e300ac3, 0xe1010bfe6cf2117f},
        {&rigid_body, "split4", 0x87fe22b4f05130c6, 0x2b9ddd6df083970f},
        {&rigid_body, "split6", 0x1d169deb858d84fd, 0x6c77d8206788bd09},
        {&rigid_body, "split8", 0x7b701eb75e04502a, 0xf817fd3716036028},
        {&rigid_body, "rk8", 0xfc3bec33b11ef46f, 0x9eee3bf52e7b96a3},
        {&flight, "lie2", 0x6d4cecbd1bff768e, 0xe0558c8038a6c058},
        {&flight, "lie4", 0x625889f8a3e6d157, 0x67487220805f9eeb},
        {&flight, "lie6", 0x1104a18c80980f51, 0xdbece62f55992dc2},
        {&flight, "lie8", 0xda7636fef320713e, 0x4e1358e3f2ecf154},
        {&flight, "rk8", 0x69dfa1f600f1933d, 0xb1b67c5a93e0510c},
        {&double_pendulum, "midpoint", 0x37c0ccb18dbdb292, 0x6fa61403e1b4e4a0},
        {&double_pendulum, "trapezoid", 0x8c1cab6c1c1355c7, 0x3d8d8212dff07119},
        {&double_pendulum, "gauss4", 0xf5ad07ff4f67ce07, 0xcf257802729b8e6e},
        {&double_pendulum, "gauss6", 0x0898cee90ddbf1d9, 0xf977aceff0d9b7bf},
        {&double_pendulum, "gauss8", 0xe245deaf97d9e3d6, 0x1268ea274825214f},
        {&pendulum, "trapezoid", 0xf715f53024a499dc, 0xccbfd73ca413825a},
        {&pendulum, "rk8", 0x8bddfac7409850e7, 0xc3e04d3f2dac1564},
        {&typed_body, "lie4", 0xb41b2deed48944c8, 0x40211ef26f039449},
        {&typed_body, "split4", 0x3dfa4ac7a231fbe7, 0x10fce0ddca4046d6},
    };
    check_kernels("", pins, TT_COUNT(pins));
}

TEST(single_precision)
{
    static const pinned_kernel pins[] = {
        {&top, "midpoint", 0xe9e2aa1c245672cb, 0x12c75baa11604b48},
        {&top, "split4", 0x07985fc13fa3565b, 0x57e44dc6c2602b92},
        {&oscillator, "midpoint", 0x6ceeaf1a3be23a03, 0xb86ea9ac663af302},
        {&oscillator, "gauss4", 0xf1f9636c1cc03b55, 0x4620f5761de97d40},
        {&rigid_body, "lie2", 0xbb6a6406c4b8813e, 0xb4db69876f15c78c},
    };
    check_kernels("precision=single", pins, TT_COUNT(pins));
}

/* Only `converge` runs rk4. The summaries hold the pilot's plan and the estimated error. */
TEST(every_analysis)
{
    static const struct {
        command command;
        const model *model;
        const char *keys;
        uint64_t plain, monitored;
    } pins[] = {
        {SUMMARY, &top, "step: 0.02", 0x6325c3b12cfb054e, 0xf9b82cd07c416ada},
        {SUMMARY, &top, "tolerance: 1e-6", 0xacdc5706aae76961, 0x290c9b416328d408},
        {SUMMARY, &oscillator, "tolerance: 1e-4", 0x7c20ea1050a60e4d, 0xd714260389aa9df4},
        {SUMMARY, &rigid_body, "tolerance: 1e-8", 0x6594a5529e0717b4, 0x5a39e9adff6a112c},
        {SUMMARY, &flight, "tolerance: 1e-3", 0x668cd02650e0d642, 0x87b8780c6affe0f4},
        {SUMMARY, &double_pendulum, "tolerance: 1e-6", 0x7bff4f1586ddd948, 0x39e2d3d859333b34},
        {REPLAY, &top, "step: 0.02", 0xc60e232147d7e782, 0xe2c85b1bc4cb5346},
        {REPLAY, &flight, "step: 0.02", 0x4e64899c3f2d954d, 0x2a59dfcf7cae0490},
        {CONVERGE, &top, "step: 0.02", 0xfc523a99697f9705, 0x3c4b2aa064ec5844},
        {CONVERGE, &oscillator, "step: 0.02", 0x4c889df39ab33887, 0x51a47841ffa34b8a},
        {CONVERGE, &double_pendulum, "step: 0.02", 0x3d646f58ed3a5327, 0xc53bebae25663443},
        {LINEARIZE, &top, "step: 0.02", 0x660b634f342d203f, 0x08a22c394dd1c6c0},
        {LINEARIZE, &rigid_body, "tolerance: 1e-6", 0x53bdf677d711162e, 0x69fcf4ee2d33aa8c},
    };
    bool same = true;
    for (size_t i = 0; i < TT_COUNT(pins); i++) {
#ifdef __SANITIZE_ADDRESS__
        if (pins[i].model != &top)
            continue;
#endif
        same &= has_hash(pins[i].plain, pins[i].command, "", pins[i].model, pins[i].keys, false);
        same &= has_hash(pins[i].monitored, pins[i].command, "", pins[i].model, pins[i].keys, true);
    }
    assert_true(same);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel),
        cmocka_unit_test(single_precision),
        cmocka_unit_test(every_analysis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
