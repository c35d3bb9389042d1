/* One build of the interpreter. The build compiles this file for each instruction set and
 * precision, with TT_CODE naming the result. */
#include "kernels/monitor/interpret.h"

tt_interpreter TT_CODE;

void TT_CODE(const tt_program *program, int first, int end, void *registers, tt_u64 stride,
             int members)
{
    interpret(program, first, end, (rows){registers, stride}, members / TT_WIDTH);
}
