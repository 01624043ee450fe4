from pathlib import Path

import pytest

from tests.controls.guards import GUARDS

ROOT = Path(__file__).parents[2]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("name", GUARDS)
def test_each_control_still_fits_the_source_and_names_a_test(name):
    guard = GUARDS[name]
    source = (ROOT / guard.file).read_text(encoding="utf-8")
    assert source.count(guard.text) == 1
    compile(source.replace(guard.text, guard.without), guard.file, "exec")
    file, _, test = guard.test.partition("::")
    function, _, case = test.removesuffix("]").partition("[")
    tests = (ROOT / file).read_text(encoding="utf-8")
    assert f"\ndef {function}(" in tests
    assert not case or f'"{case}"' in tests
