#!/usr/bin/env bash
# usage: check_wheel.sh WHEEL VENV
# Installs the wheel in a fresh environment outside the checkout, and uses it as a stranger would.
# It borrows NumPy and the rest from VENV, which would take longer to install than all this does.
set -euo pipefail

wheel=$(realpath "$1") lender=$(realpath "$2")
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset TEETOTUM_LIBRARY PYTHONPATH LD_LIBRARY_PATH PIP_CONSTRAINT

packages_of() {
    "$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'
}

"$lender/bin/python" -m venv --without-pip fresh
"$lender/bin/pip" --python fresh/bin/python install --quiet --disable-pip-version-check \
    --no-deps "$wheel"
package=$(packages_of fresh)/teetotum
packages_of "$lender" >"$package/../borrowed.pth"

echo "The command, with the library beside it"
test -f "$package/py.typed"
ldd "$package/bin/teetotum" | grep -F "=> $package/"
fresh/bin/teetotum run "$examples/top_sweep.yaml" -o sweep.nc | grep -E '65,?536 ok'
fresh/bin/teetotum run "$examples/top_lagrangian.yaml" -o typed.nc | grep -E '4,?096 ok'
fresh/bin/teetotum plot sweep.nc -o sweep.png
test -s sweep.png

echo "The import"
fresh/bin/python - "$examples" <<'PYTHON'
import sys

import teetotum

assert teetotum.__file__.startswith(sys.prefix)
for study, result in ("top_sweep", "sweep.nc"), ("top_lagrangian", "typed.nc"):
    assert teetotum.run(f"{sys.argv[1]}/{study}.yaml").equals(teetotum.open(result))
PYTHON
