#include "host/kernel.h"
#include "studies.h"

#include <stdlib.h>

#define TIMES "step: 0.01\nduration: 1\n"
#define MODEL TIMES "model:\n" /* so that a model's first line is the fourth */
#define PIVOT MODEL "  body: {motion: pivot, inertia: [2, 3, 4]}\n"
#define FREE MODEL "  body: {motion: free, mass: 1, inertia: [2, 3, 4]}\n"
#define RIGID TIMES "model: rigid_body\nvalues: "

TEST(a_wrong_shape_is_refused_where_it_is)
{
    static const refusal refusals[] = {
        {MODEL "  body: free\n", "4:9: body must be pairs of 'key: value'"},
        {MODEL "  body: {inertia: [2, 3, 4]}\n", "body needs 'motion'"},
        {MODEL "  body: {motion: fixed}\n", "4:18: motion must be 'free' or 'pivot'"},
        {MODEL "  body: {motion: free, inertia: [2, 3, 4]}\n", "a free body needs 'mass'"},
        {MODEL "  body: {motion: pivot, inertai: 1}\n", "did you mean 'inertia'?"},
        {MODEL "  body: {motion: pivot, inertia: 1}\n", "4:34: inertia must be three moments"},
        {MODEL "  body: {motion: pivot, inertia: [1,5, 2, 3]}\n", "inertia must be three moments"},
        {MODEL "  body: {motion: pivot, inertia: [[1, 0, 0], [0, 1], [0, 0, 1]]}\n",
         "4:46: inertia must be"},
        {MODEL "  body: {motion: pivot, inertia: [2, max(2, 3)]}\n", "a comma needs quotes"},
        {PIVOT "  frame: [0, 0, 1]\n", "5:10: frame must be pairs"},
        {PIVOT "  frame: {rotation: 1}\n", "5:21: rotation must be the world's rates"},
        {PIVOT "  loads: {torque: -omega}\n", "5:10: loads must be a list"},
        {PIVOT "  loads: [-omega]\n", "5:11: a load must be pairs"},
        {PIVOT "  loads: [{}]\n", "a load needs 'force' or 'torque'"},
        {PIVOT "  loads: [{torque: body(0, 0, 1)}]\n", "a comma needs quotes"},
        {PIVOT "  loads: [{torqe: -omega}]\n", "did you mean 'torque'?"},
        {FREE "  loads:\n  - force: -velocity\n  - at: body(0, 0, 1)\n", "7:5: 'at' says where"},
        {PIVOT "  potental: 1\n", "did you mean 'potential'?"},
        {PIVOT "  forces: {x: 1}\n", "5:3: 'forces' is a key of a model in coordinates"},
        {MODEL "  coordinates: [x]\n  potential: x^2\n",
         "5:3: 'potential' is a key of a rigid body"},
        {PIVOT "  meanings: {enrgy: heat}\n", "'enrgy' is no parameter or output"},
        {PIVOT "  meanings: {energy: \"a\\eb\"}\n", "a meaning must be one line of printable text"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

TEST(scalars_and_vectors_do_not_mix)
{
    static const refusal refusals[] = {
        {FREE "  loads:\n  - force: velocity + 1\n", "6:21: a vector and a scalar cannot be added"},
        {FREE "  loads:\n  - force: -9.81\n", "6:12: this must be a vector"},
        {FREE "  loads:\n  - force: velocity*omega\n", "only by dot() or cross()"},
        {FREE "  loads:\n  - force: world(1, 2)\n", "world takes three scalars"},
        {FREE "  potential: position\n", "5:14: this must be a scalar"},
        {FREE "  potential: vz\n", "a potential cannot depend on velocity"},
        {FREE "  observe: {v: velocity}\n", "this must be a scalar"},
        {FREE "stop: position < 0\n", "this needs a scalar, not a vector"},
        {PIVOT "  potential: z\n", "unknown name 'z'"},
        {PIVOT "  loads:\n  - force: world(0, 0, 1)\n", "a force at the pivot does nothing"},
        {MODEL "  body: {motion: pivot, inertia: [2, 3, 4 + qx]}\n", "not the body's own motion"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

TEST(an_impossible_body_is_refused_by_name)
{
    static const refusal refusals[] = {
        {RIGID "{Ixx: -1}\n", "inertia tensor"},
        {RIGID "{g: 1, Izz: 5.1}\n",
         "4:21: no body has this inertia tensor, with the moments 2, 3, 5.1 and"},
        {RIGID "{Ixy: 2.2}\n", "the products 2.2, 0, 0;"},
        {RIGID "{Izz: 5.1, omega_x_0: [1, 2]}\n", "inertia tensor"},
        {RIGID "{qx_0: 0.1}\n", "4:16: the quaternion qw_0"},
        {RIGID "{qw_0: 0}\n", "the quaternion qw_0"},
        {RIGID "{qw_0: 3, qz_0: 4}\n", "but has length 5"},
        {RIGID "{m: -1}\n", "4:13: the model requires m >= 0"},
        {TIMES "model: flight\nvalues: {m: 0}\n", "4:13: the mass, m, must be positive"},
        {MODEL "  body: {motion: pivot, inertia: [[2, 0.1, 0], [0, 3, 0], [0, 0, 4]]}\n",
         "it must be symmetric"},
        {TIMES "model: rigidbody\n", "did you mean 'rigid_body'?"},
        {TIMES "model: flight\nmethod: split2\n", "flight has no method 'split2'"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
    tt_design_free(design_of(RIGID "{Izz: 5, qw_0: 0.7071, qx_0: 0.7071}\n")); /* a flat plate */
}

#define SPLIT "method: split4\n"
#define NO_SPLIT "split4 cannot be used, since a load of "

TEST(a_splitting_is_refused_where_a_load_feels_velocity)
{
    static const refusal refusals[] = {
        {SPLIT RIGID "{damping: 0.01}\n", NO_SPLIT},
        {SPLIT RIGID "{damping: [0, 0.01]}\n", NO_SPLIT},
        {SPLIT RIGID "{damping: {uniform: [0, 1]}}\n", NO_SPLIT},
        {SPLIT RIGID "{g: 1}\ntable: t.csv\n", NO_SPLIT},
        {SPLIT FREE "  loads:\n  - force: -norm(velocity)*velocity\n", NO_SPLIT},
    };
    write_file("t.csv", "damping\n0\n0.01\n");
    check_refusals(refusals, TT_COUNT(refusals));
    tt_design_free(design_of(SPLIT RIGID "{damping: 0, g: [1, 2]}\n"));

    static const tt_stored_design stored[] = {
        {"r.nc", RIGID "{damping: 0}\n", "", "", 0, .tolerance = 0},
        {"r.nc", RIGID "{damping: 0.01}\n", "", "", 0, .tolerance = 0},
        {"r.nc", RIGID "{g: 1}\ntable: t.csv\n", "", "damping", 2, .tolerance = 0},
    };
    for (size_t i = 0; i < TT_COUNT(stored); i++) {
        tt_design *design = NULL;
        assert_ok(tt_design_restore(&stored[i], &design, &test_error));
        assert_int_equal(design->depends_on_velocity, i > 0);
        tt_design_free(design);
    }
}

TEST(a_model_may_have_512_switches)
{
    tt_text yaml = {0};
    tt_text_add(&yaml, FREE "  loads:\n");
    for (int i = 1; i <= 512; i++)
        tt_text_add(&yaml, "  - force: world(t < %d, t >= %d, 0)\n", i, i);
    tt_design_free(design_of(yaml.data));
    tt_text_add(&yaml, "  potential: abs(t - 650)*z\n");
    check_refusals(&(refusal){yaml.data, "beyond the limit of 512 switches"}, 1);
    tt_text_free(&yaml);
}

TEST(the_start_attitude_is_given_in_one_way)
{
    static const refusal refusals[] = {
        {RIGID "{theta_0: 1, yaw_0: [0, 1]}\n", "4:22: theta_0 and yaw_0 give the start attitude"},
        {RIGID "{qw_0: 1, roll_0: 0}\n", "qw_0 and roll_0"},
        {PIVOT "  start: {theta: 1, pitch_0: 1}\n", "5:21: theta and pitch_0"},
    };
    check_refusals(refusals, TT_COUNT(refusals));

    tt_design *same = design_of(PIVOT "  start: {phi: 2, theta: 1}\nvalues: {theta_0: 3}\n");
    assert_same_bits(input_of(same, "phi_0", 0), 2);
    tt_design_free(same);

    tt_design *other = design_of(PIVOT "  start: {qw: 0, qx: 1}\nvalues: {yaw_0: 3}\n");
    assert_same_bits(input_of(other, "qw_0", 0), 1);
    assert_same_bits(input_of(other, "qx_0", 0), 0);
    tt_design_free(other);
}

TEST(a_written_body_reads_back)
{
    static const char *const studies[] = {
        PIVOT,
        MODEL "  body: {motion: free, mass: 2*k, inertia: [[2, k, 0], [k, 3, 0], [0, 0, 4]]}\n"
              "  parameters: {k: 0.1}\n  frame: {rotation: [k, 0, 'max(k, 1)']}\n"
              "  potential: z\n  start: {theta: 1}\n  meanings: {k: 'a: b'}\n  loads:\n"
              "  - {force: -velocity, at: 'body(0, 0, k)', torque: -k*omega}\n"
              "  - torque: world(t, 0, 0)\nvalues: {pitch_0: 2}\n",
    };
    for (size_t i = 0; i < TT_COUNT(studies); i++) {
        tt_design *design = design_of(studies[i]);
        char *yaml = written(design);
        tt_design *again = design_of(yaml);
        assert_string_equal(again->method->kernel->model, design->method->kernel->model);
        for (size_t k = 0; k < design->model->input_count; k++) {
            assert_same_bits(again->values[k].constant, design->values[k].constant);
            assert_string_equal(again->model->inputs[k].label.meaning,
                                design->model->inputs[k].label.meaning);
        }
        tt_design_free(again);
        tt_design_free(design);
        free(yaml);
    }
}

static void check_built_in(const char *name, size_t methods)
{
    char line[64];
    char study[1024];
    snprintf(line, sizeof line, "model: %s\n", name);
    snprintf(study, sizeof study, TIMES "model: '" MODELS "%s.yaml'\n", name);
    tt_design *typed = design_of(study);
    const char *source = typed->method->kernel->model;
    snprintf(study, sizeof study, TIMES "%s", line);
    tt_design *design = design_of(study);
    const tt_model *model = design->model;
    assert_int_equal(model->method_count, methods);
    assert_string_equal(design->method->name, "lie2");
    for (size_t i = 0; i < methods; i++) {
        const tt_kernel *kernel = model->methods[i].kernel;
        bool built = false;
        for (int isa = 0; isa < TT_ISAS; isa++)
            built |= kernel->code[isa][TT_DOUBLE] != NULL;
        assert_true(built);
        assert_string_equal(kernel->model, source);
    }
    for (size_t i = 0; i < model->input_count; i++) {
        assert_string_not_equal(model->inputs[i].label.unit, "");
        assert_string_not_equal(model->inputs[i].label.meaning, "parameter");
    }
    char *yaml = written(design);
    assert_contains(yaml, line);
    free(yaml);
    tt_design_free(typed);
    tt_design_free(design);
}

TEST(the_built_ins_are_their_files_already_compiled)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* that build leaves most kernels until they are run */
#endif
    check_built_in("rigid_body", 9);
    check_built_in("flight", 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_shape_is_refused_where_it_is),
        cmocka_unit_test(scalars_and_vectors_do_not_mix),
        cmocka_unit_test(an_impossible_body_is_refused_by_name),
        scratch_test(a_splitting_is_refused_where_a_load_feels_velocity),
        cmocka_unit_test(a_model_may_have_512_switches),
        cmocka_unit_test(the_start_attitude_is_given_in_one_way),
        cmocka_unit_test(a_written_body_reads_back),
        cmocka_unit_test(the_built_ins_are_their_files_already_compiled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
