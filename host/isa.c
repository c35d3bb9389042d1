#include "host/isa.h"

#include <stdlib.h>
#include <string.h>

const char *tt_isa_name(tt_isa isa)
{
    static const char *const names[TT_ISAS] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

bool tt_isa_available(tt_isa isa)
{
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == TT_AVX2)
        return avx2;
    if (isa == TT_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#endif
    return isa == TT_BASELINE;
}

tt_status tt_isa_choose(tt_isa *isa, tt_error *error)
{
    const char *asked = getenv("TEETOTUM_ISA");
    for (int candidate = TT_ISAS - 1; candidate >= 0; candidate--) {
        *isa = (tt_isa)candidate;
        if (tt_isa_available(*isa) && (!asked || !*asked || strcmp(asked, tt_isa_name(*isa)) == 0))
            return TT_OK;
    }
    return tt_fail(error, TT_INPUT_ERROR,
                   "TEETOTUM_ISA is '%s', which is not an instruction set of this processor",
                   asked);
}
