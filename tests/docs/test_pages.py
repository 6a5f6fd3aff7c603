"""The manual's links lead somewhere, and its reference leaves nothing out."""

import re

import pytest
from docs import pages
from docs.pages import ROOT

OTHERS = [
    "bench/README.md",
    "examples/README.md",
    "stdlib/README.md",
    "tests/metal_standin/README.md",
]


@pytest.mark.parametrize(
    "page",
    [*pages.PAGES, *(ROOT / name for name in OTHERS)],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_and_anchors(page):
    for link in pages.links(page.read_text()):
        if re.match(r"https?://", link):
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in pages.anchors(target.read_text()), link


@pytest.mark.parametrize("page", pages.PAGES, ids=lambda page: page.name)
def test_named_files_exist(page):
    folders = "abi|bench|cli|docs|examples|include|python|src|stdlib|tests|tools|\\.ci"
    for path in re.findall(rf"`((?:{folders})/[\w./-]*)`", pages.prose(page.read_text())):
        assert (ROOT / path).exists(), path


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in pages.links(pages.PAGES[0].read_text())}
    assert set(pages.PAGES[1:]) <= linked


def test_the_reference_lists_every_header_and_variable():
    reference = (ROOT / "docs/reference.md").read_text()
    headers = {path.name for path in (ROOT / "include/galvan").glob("*.h")}
    assert set(re.findall(r"include/galvan/(\w+\.h)", reference)) == headers
    sources = [*ROOT.glob("src/**/*.c"), *ROOT.glob("cli/**/*.c"), *ROOT.glob("python/**/*.py")]
    sources += ROOT.glob("sdk/**/*.c")
    text = "".join(path.read_text() for path in sources)
    listed = set(re.findall(r"^\| `(GALVAN_\w+)`", reference, re.MULTILINE))
    assert set(re.findall(r'env[\w.]*[(\[]"(GALVAN_\w+)"', text)) <= listed
    assert all(f'"{name}"' in text for name in listed)


def test_every_json_key_is_documented():
    text = "".join(path.read_text() for path in ROOT.glob("cli/**/*.c"))
    keys = set(re.findall(r'(?:cli_json_\w+|write_type)\(&?json, "(\w+)"', text))
    assert keys
    assert keys <= set(re.findall(r"`(\w+)`", pages.prose((ROOT / "docs/cli.md").read_text())))
