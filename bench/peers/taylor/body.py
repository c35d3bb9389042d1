"""The asymmetric body of bench/body.yaml. The result is its quaternion."""

from .batch import run_peer
from .pivoted import any_body

if __name__ == "__main__":
    run_peer(dict.fromkeys(["reference", "quaternion"], any_body((0.6, 0.8, 1))))
