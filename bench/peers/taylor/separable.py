"""The systems of bench/henon_heiles.yaml and bench/kepler.yaml. A form's name is SYSTEM/FORM."""

from .batch import Form, run_peer
from .mixed import kepler
from .section import EQUATIONS

if __name__ == "__main__":
    run_peer({"henon_heiles/velocities": Form(EQUATIONS), "kepler/velocities": kepler()})
