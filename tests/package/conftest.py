"""One release, built from a copy of the checkout, for all the tests that install it."""

import fcntl
import os
import shutil
import sys

import pytest
from package.building import ROOT, run


class Release:
    """What `make install` and `make wheel` leave, once their source and build trees are gone."""

    def __init__(self, folder):
        self.folder = folder
        self.prefix = folder / "moved here"
        self.dist = folder / "dist"
        self.repository = folder / "galvan.git"
        # Every build is one folder below its source, so ccache sees the same commands in each.
        self.variables = {
            "TMPDIR": folder / "tmp",
            "SKBUILD_BUILD_DIR": "build-wheel",
            "CCACHE_BASEDIR": folder,
            "CCACHE_DIR": os.environ.get("CCACHE_DIR", folder / "ccache"),
            "CMAKE_C_COMPILER_LAUNCHER": shutil.which("ccache") or "",
            "CMAKE_CXX_COMPILER_LAUNCHER": shutil.which("ccache") or "",
        }

    def build(self):
        source = self.folder / "source"
        (self.folder / "tmp").mkdir(parents=True)
        shutil.copytree(ROOT, source, ignore=self.not_source)
        self.commit(source)
        make = ("make", f"PYTHON={sys.executable}", "CMAKE_FLAGS=-DCMAKE_BUILD_TYPE=Release")
        staging = "PREFIX=/opt/galvan", f"DESTDIR={self.folder / 'stage'}"
        run(*make, "wheel", cwd=source, **self.variables)
        run(*make, "install", *staging, cwd=source, **self.variables)
        (self.folder / "stage/opt/galvan").rename(self.prefix)
        (source / "dist").rename(self.dist)
        shutil.rmtree(source)

    @staticmethod
    def not_source(folder, names):
        outputs = (".git", ".venv", "build", "dist")
        is_top = os.path.samefile(folder, ROOT)
        return [
            name for name in names if is_top and name != ".gitignore" and name.startswith(outputs)
        ]

    def commit(self, source):
        run("git", "init", "--bare", self.repository)
        git = "git", "--git-dir", self.repository, "--work-tree", source
        author = "-c", "user.name=Test", "-c", "user.email=test@example.com"
        run(*git, "add", "--all", cwd=source)
        run(*git, *author, "commit", "--no-gpg-sign", "--message", "Release", cwd=source)


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base  # Which the workers share.
    release = Release(base / "release")
    with open(base / "release.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not release.folder.exists():
            release.build()
    assert release.dist.exists(), "the release did not build; an earlier test shows why"
    return release
