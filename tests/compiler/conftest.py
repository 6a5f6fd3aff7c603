import pytest


@pytest.fixture(autouse=True)
def needs_the_compiler(galvan):
    if not (galvan.build / "galvan-compiler").exists():
        pytest.skip("this build has no compiler")
