/* The help that `teetotum models` prints. */
#include "model/model.h"
#include "support/text.h"

#include <string.h>

enum {
    PAGE_WIDTH = 100
};

static void add_wrapped(tt_text *text, const char *words)
{
    while (strlen(words) > PAGE_WIDTH) {
        const char *space = memrchr(words, ' ', PAGE_WIDTH + 1);
        if (!space)
            break;
        tt_text_add(text, "%.*s\n", (int)(space - words), words);
        words = space + 1;
    }
    tt_text_add(text, "%s\n", words);
}

static void add_inputs(tt_text *text, const tt_model *model)
{
    static const char *const ranges[] = {
        [TT_ANY_VALUE] = "", [TT_POSITIVE] = "; positive", [TT_NOT_NEGATIVE] = "; not negative"};
    tt_text_add(text, "\n%-14s %-10s %-10s\n", "values", "unit", "default");
    for (size_t i = 0; i < model->input_count; i++) {
        const tt_input *input = &model->inputs[i];
        tt_text_add(text, "  %-12s %-10s %-10g %s%s\n", input->label.name, input->label.unit,
                    input->fallback, input->label.meaning, ranges[input->range]);
    }
}

static void describe(tt_text *text, const tt_model *model)
{
    tt_text_add(text, "%s: %s\n", model->name, model->meaning);
    add_wrapped(text, model->conventions);
    add_inputs(text, model);
    tt_text_add(text, "\n%-14s %s\n", "outputs", "unit");
    for (size_t i = 0; i < model->quantity_count; i++) {
        const tt_label *label = &model->quantities[i];
        tt_text_add(text, "  %-12s %-10s %s\n", label->name, label->unit, label->meaning);
    }
    tt_text_add(text, "  and status, t and energy_error, as for every model\n\nmethods\n");
    for (size_t i = 0; i < model->method_count; i++)
        tt_text_add(text, "  %-12s %s\n", model->methods[i].name, model->methods[i].meaning);
}

tt_status tt_describe_models(const char *name, char **text, tt_error *error)
{
    tt_text page = {0};
    if (name) {
        const tt_model *model = NULL;
        TT_TRY(tt_model_find(name, (tt_place){0}, &model, error));
        describe(&page, model);
    } else {
        for (size_t i = 0; tt_models[i]; i++)
            tt_text_add(&page, "%-12s %s\n", tt_models[i]->name, tt_models[i]->meaning);
    }
    return tt_text_take(&page, text, error);
}
