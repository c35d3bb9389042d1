#!/usr/bin/env bash
# Compiles each program for an NVIDIA and an AMD GPU, checks its arithmetic, and prints the registers
# and bytes of private memory that its kernel takes.

# shellcheck source=tests/gpu/programs.sh
source "$(dirname "${BASH_SOURCE[0]}")/programs.sh"

# The built-in functions are bitcode, which an older clang cannot read.
clang=${CLANG:-clang-15}
ptxas=$(PATH=$PATH:/usr/local/cuda/bin command -v ptxas || true)
nvidia=(-target nvptx64--nvidiacl -march=sm_80)
libclc=(-Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc)
amd=(-target amdgcn-amd-amdhsa -mcpu=gfx90a
    --rocm-device-lib-path="$(echo /usr/lib/*/amdgcn/bitcode)")

# The stand-in poses as a GPU, keeps the text and options that the host hands it, and ends the run.
capture() {
    STAND_IN_BAD_BUILD="__kernel void $kernel(" STAND_IN_KEEP=program run_row_on_oclgrind >log 2>&1 || true
    [[ -e program.options ]] || fail "the host built no program with the kernel $kernel" log
    read -ra options <program.options
}

compile() {
    "$clang" "${options[@]}" -S program.cl "$@" 2>log || fail "it does not compile" log
}

# forbid WHAT PATTERN FILE
forbid() {
    ! grep -E "$2" "$3" >found || fail "it has $1" found
}

# What the text allows any compiler to do, before one has optimized it.
check_meaning() {
    compile "${amd[@]}" -nogpulib -O1 -emit-llvm -Xclang -disable-llvm-passes -o program.ll
    forbid "arithmetic that may be contracted, reordered or inexact" \
        'fmuladd|= (f[a-z]+|call) (fast|contract|reassoc|arcp|afn|nnan|ninf|nsz) |!fpmath' program.ll
    grep -E '^declare .*\b(float|double)\b' program.ll |
        grep -vE '@_Z[0-9]+(fma|sqrt|fabs)[fd]+\(' >functions || true
    forbid "a built-in function that devices may round differently" . functions
    [[ $precision == double ]] || forbid "a double" '\bdouble\b' program.ll
    # Clang's AMD back end crashes on one, unless its optimizer happens to remove it.
    forbid "a global in private memory" '^@.* addrspace\(5\) (global|constant)' program.ll
}

# Clang lets a function take a built-in one's name, but some drivers do not.
check_names() {
    grep -oP '__ovld\b[^(]*\b\K\w+(?=\()' "$("$clang" -print-resource-dir)/include/opencl-c.h" >built_in
    grep -oP '^(INLINE|OUT_OF_LINE|SHARED|static|__kernel) [^(=]*\b\K(?!__attribute__)\w+(?=\()' program.cl >ours
    ! grep -Fxf built_in ours >found || fail "a function has the name of a built-in one" found
}

# The other kernels are still parsed, but get no machine code, which would take most of the time.
keep_only_the_kernel() {
    sed -i "/^__kernel void $kernel(/! s/^__kernel /static /" program.cl
}

check_ptx() {
    compile "${nvidia[@]}" "${libclc[@]}" -O3 -o program.ptx
    forbid "a function that is not linked" '^\.extern +\.func' program.ptx
    # ptxas is free to fuse a sum or product that names no rounding.
    forbid "an inexact instruction" '\.(approx|full|ftz)\.|\s(add|sub|mul|mad)\.f(32|64)' program.ptx
    [[ $precision == double ]] || forbid "a double" '\.f64' program.ptx
}

check_amdgcn() {
    compile "${amd[@]}" -O3 -o program.s
    [[ $precision == double ]] || forbid "a double" '^\s+v_\w+_f64' program.s
}

# Prints registers, stack frame and spill stores. The frame holds the spills, and any array that
# could not be kept in registers.
measure_nvidia() {
    "$ptxas" --verbose --gpu-name sm_80 program.ptx -o program.cubin 2>log ||
        fail "ptxas refuses it" log
    awk -v kernel="$kernel" '
        /Function properties for/ { ours = $NF == kernel }
        ours && /stack frame/ { frame = $1; spilled = $5 }
        ours && /Used [0-9]+ registers/ { print $5, frame, spilled }' log
}

# Prints vector registers and scratch memory.
measure_amd() {
    awk -v kernel="$kernel" '
        $1 == ".name:" { ours = $2 == kernel }
        ours && $1 == ".private_segment_fixed_size:" { scratch = $2 }
        ours && $1 == ".vgpr_count:" { print $2, scratch }' program.s
}

print_row() {
    printf '%-22s %-9s %9s %6s %7s %9s %7s\n' "$@"
}

# In a quick check, a kernel with no limit on its memory takes each target in only one precision.
is_due() {
    is_thorough || [[ $memory == none || $precision == "$1" ]]
}

check_program() {
    local options on_nvidia='- - -' on_amd='- -' figures
    capture
    check_meaning
    check_names
    is_thorough || [[ $how == resident ]] || keep_only_the_kernel
    if is_due double; then
        check_ptx
        [[ -z $ptxas ]] || on_nvidia=$(measure_nvidia)
    fi
    if is_due single; then
        check_amdgcn
        on_amd=$(measure_amd)
    fi
    read -ra figures <<<"$on_nvidia $on_amd"
    ((${#figures[@]} == 5)) || fail "the compilers gave no figures for $kernel"
    print_row "$name" "$precision" "${figures[@]}"
    [[ $memory != none || ${figures[1]}${figures[2]}${figures[4]} != *[1-9]* ]] ||
        fail "$kernel must keep everything in registers"
}

print_row '' '' sm_80 '' '' gfx90a ''
print_row program precision registers frame spilled registers scratch
for_each_program check_program
