#include "examples.h"

sheet run_example(const char *path, const char *model)
{
    tt_study *study = NULL;
    tt_options *options = options_from("output=r.csv force=true");
    assert_ok(tt_study_load(path, &study, &test_error));
    if (model)
        assert_ok(tt_study_set(study, "model", model, &test_error));
    assert_ok(tt_run(study, options, NULL, &test_error));
    tt_options_free(options);
    tt_study_free(study);
    return sheet_from_file("r.csv");
}
