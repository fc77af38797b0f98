"""The vector operations and the kernels once more, compiled for a processor with no AVX2."""

import os
import subprocess
import sys

import pytest
from places import ROOT


def passes_without_avx2(file, tests):
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    line = [sys.executable, "-m", "pytest", "-n0", "-q", ROOT / "tests" / "solver" / file]
    ran = subprocess.run(
        [*line, "-m", "not slow", "-k", tests], env=plain, capture_output=True, text=True
    )
    assert ran.returncode == 0 and " passed" in ran.stdout, ran.stdout


@pytest.mark.thorough
def test_the_vector_operations_agree_without_avx2():
    tests = "(test_filling and False) or (test_a_sound_filter and condition2 and int32)"
    passes_without_avx2("runtime/test_proving.py", tests)


@pytest.mark.thorough
def test_the_kernels_agree_without_avx2():
    tests = "test_the_specialised_kernels_match or (test_lines_at_the_edges and 64)"
    passes_without_avx2("counting/test_engines.py", tests)
