#!/usr/bin/env bash
# usage: check_install.sh BUILD-FOLDER BINDIR LIBDIR
# Installs, moves the installed tree, and uses it as a stranger would. CMAKE, CC, CFLAGS and
# PKG_CONFIG name the tools.
set -euo pipefail

build=$1 bindir=$2 libdir=$3
here=$(cd "$(dirname "$0")" && pwd)
examples=$here/../../examples
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The discrete Euler-Lagrange equations of these three tops, solved at 40 digits.
cat >wanted <<'TEXT'
top 0: phi = 5.801064390, theta = 0.784242504
top 1: phi = 5.487471445, theta = 0.709893543
top 2: phi = 6.248611308, theta = 0.962663406
TEXT

unset DESTDIR
"$CMAKE" --install "$build" --prefix "$scratch/first"
prefix=$scratch/moved
mv first "$prefix"

echo "The command, with the library beside it"
ldd "$prefix/$bindir/teetotum" | grep -F "=> $prefix/"
"$prefix/$bindir/teetotum" run "$examples/top_table.yaml" | grep -F '6 ok'
"$prefix/$bindir/teetotum" run "$examples/top_lagrangian.yaml" --set theta_0.count=2 | grep -F '128 ok'

echo "Pictures, without the Python package"
status=0
PATH=$scratch "$prefix/$bindir/teetotum" plot result.nc 2>message || status=$?
((status == 1))
grep -F 'pip install' message

echo "The C example, by find_package"
"$CMAKE" -S "$examples" -B by_cmake -DCMAKE_PREFIX_PATH="$prefix"
grep -F "Teetotum_DIR:PATH=$prefix/" by_cmake/CMakeCache.txt
"$CMAKE" --build by_cmake
by_cmake/arrays | diff wanted -

echo "The C example, by pkg-config"
found=$(PKG_CONFIG_LIBDIR=$prefix/$libdir/pkgconfig PKG_CONFIG_PATH='' \
    "$PKG_CONFIG" --cflags --libs teetotum)
read -ra flags <<<"$CFLAGS $found"
"$CC" "$examples/arrays.c" "${flags[@]}" -Wl,-rpath,"$prefix/$libdir" -o by_pkg_config
./by_pkg_config | diff wanted -
