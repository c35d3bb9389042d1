#include "output/accuracy.h"

#include <inttypes.h>
#include <math.h>

static void describe_loss(const tt_accuracy *accuracy, uint64_t members, tt_text *text)
{
    tt_text_add(text, "too large to estimate: a shorter step changes %s by over a tenth",
                accuracy->quantity);
    if (members == 1)
        return;
    tt_text_add(text, " in %" PRIu64 " of %" PRIu64 " members tried, such as member %" PRIu64,
                accuracy->lost, accuracy->tried, accuracy->member);
}

void tt_accuracy_describe(const tt_accuracy *accuracy, uint64_t members, tt_text *text)
{
    if (accuracy->tried == 0) {
        tt_text_add(text, "not estimated");
        return;
    }
    if (accuracy->lost > 0) {
        describe_loss(accuracy, members, text);
    } else {
        tt_text_add(text, "about %.2g", accuracy->largest);
        if (accuracy->largest > 0)
            tt_text_add(text, " in %s", accuracy->quantity);
        if (members > 1)
            tt_text_add(text, " for member %" PRIu64 ", the worst of %" PRIu64 " tried",
                        accuracy->member, accuracy->tried);
    }
    if (accuracy->tried > 1 && isfinite(accuracy->median))
        tt_text_add(text, "; median %.2g", accuracy->median);
    if (accuracy->until > 0)
        tt_text_add(text,
                    ". That is at t = %.3g s, and it grows with time; `teetotum converge` follows "
                    "a member to the end",
                    accuracy->until);
}

static const char *obstacle(const tt_accuracy *accuracy)
{
    if (accuracy->single)
        return "single precision rounds too coarsely; use double precision";
    if (accuracy->cut_short)
        return "it would take more steps than the pilot may try; shorten the duration, smooth any "
               "jump in the model or a record, or give a step";
    return "no shorter step does better, because of rounding or what chaos makes of it; "
           "shorten the duration, or loosen the tolerance";
}

void tt_accuracy_judge(const tt_accuracy *accuracy, double tolerance, tt_text *text)
{
    if (tt_accuracy_meets(accuracy, tolerance))
        tt_text_add(text, "%g is met by the %" PRIu64 " tried", tolerance, accuracy->tried);
    else if (accuracy->tried > 0)
        tt_text_add(text, "%g is NOT met: %s", tolerance, obstacle(accuracy));
    else
        tt_text_add(text, "%g could not be checked, since the error was not estimated", tolerance);
}
