"""Where --sarif says that a finding is."""

import json
from urllib.parse import unquote

import pytest

SOURCE = "kernel void k(device int* o) {{\n/*{}*/ o[9] = 1;\n}}\n"


@pytest.fixture
def locate(galvan, tmp_path):
    """Gives the run and the place of its one finding."""

    def run(file, stdin=None):
        words = [file, "k", "o=0", "--threads=1", "--sarif=o.sarif"]
        galvan("run", *words, cwd=tmp_path, stdin=stdin, status=1)
        (run,) = json.loads((tmp_path / "o.sarif").read_text())["runs"]
        (result,) = run["results"]
        return run, result["locations"][0]["physicalLocation"]

    return run


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("\xf6\u5927\t", "utf-8"), ("\U0001f600\U0001f600", "utf-8-sig"), ("\xb5\xe9", "latin-1")],
)
def test_columns_count_utf16_code_units(locate, tmp_path, comment, encoding):
    (tmp_path / "k.metal").write_text(SOURCE.format(comment), encoding, newline="\r\n")
    run, place = locate("k.metal")
    _, plain = locate("-", SOURCE.format("x" * (len(comment.encode("utf-16-le")) // 2)))
    assert run["columnKind"] == "utf16CodeUnits"
    assert place["region"]["startLine"] == 2
    assert place["region"]["startColumn"] == plain["region"]["startColumn"]


def test_only_a_file_has_a_uri(locate, tmp_path):
    name = "a b#\xf6:%.metal"
    (tmp_path / name).write_text(SOURCE.format(""))
    uri = locate(name)[1]["artifactLocation"]["uri"]
    assert (unquote(uri), set(uri) & set(" #:")) == (name, set())
    assert locate("-", SOURCE.format(""))[1]["artifactLocation"] == {
        "description": {"text": "<stdin>"}
    }
