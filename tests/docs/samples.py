"""Runs a page's samples, and compares what they print. docs/testing.md has the rules."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CONTEXTS = Path(__file__).parent / "contexts"
COMPILERS = {"c": ["cc", "-std=c11"], "cpp": ["c++", "-std=c++11"]}
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]


def assert_shown(shown, printed, what):
    """In `shown`, three dots stand for any text, and a line of them for any lines."""
    pattern = re.escape(shown).replace("\\\n", "\n")
    pattern = re.sub(r"^\\\.\\\.\\\.\n", r"(?:.*\\n)*", pattern, flags=re.MULTILINE)
    is_match = re.fullmatch(pattern.replace(r"\.\.\.", ".*"), printed)
    assert is_match, f"{what} printed:\n{printed}\nbut the page shows:\n{shown}"


@dataclass
class Session:
    """One reader's way through a page."""

    page: Path
    folder: Path
    environment: dict[str, str]

    def execute(self, *command, stdin=""):
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
            check=False,
        )

    def succeed(self, what, *command, stdin=""):
        result = self.execute(*command, stdin=stdin)
        assert result.returncode == 0, f"{what} exited with {result.returncode}:\n{result.stdout}"
        return result.stdout

    def where(self, block):
        return f"{self.page.name}:{block.line}"

    def save(self, blocks):
        for block in (block for block in blocks if block.file_name):
            # CMake finds its file by itself, and a folder stands for its files.
            path = Path(block.file_name)
            use = "cmake " if path.name == "CMakeLists.txt" else path.parts[0]
            is_used = any(use in other.text for other in blocks if other is not block)
            assert is_used, f"nothing uses {self.where(block)}"
            (self.folder / path).parent.mkdir(exist_ok=True)
            (self.folder / path).write_text(block.text)

    def run_scripts(self, blocks):
        for block in blocks:
            self.succeed(self.where(block), "bash", "-ec", block.text)

    def run_consoles(self, blocks):
        """A command must succeed, unless the next is `echo $?`."""
        steps = []
        for block in blocks:
            assert block.text.startswith("$ "), f"{self.where(block)} has no command"
            found = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE)
            steps += [(f"{self.where(block)}: `{step[0]}`", *step) for step in found]
        exports, status = "", 0
        for what, command, shown in steps:
            assert status == 0 or command == "echo $?", f"{what} follows a failure"
            result = self.execute("bash", "-c", f"{exports}(exit {status})\n{command}")
            assert_shown(shown, result.stdout, what)
            status = result.returncode
            exports += f"{command}\n" if command.startswith("export ") else ""
        assert status == 0, f"the last command of {self.page.name} exited with {status}"

    def run_python(self, blocks):
        """As one program, whose lines are numbered as the page's."""
        program = ""
        for block in blocks:
            program += "\n" * (block.line - 1 - program.count("\n")) + block.text
        path = self.folder / f"{self.page.name}.py"
        path.write_text(program)
        shown = "".join(re.findall(r"^ *print\(.*?\)  # (.*\n)", program, re.MULTILINE))
        assert_shown(shown, self.succeed(path.name, sys.executable, path), path.name)

    def compile_kernels(self, blocks):
        for block in blocks:
            printed = self.succeed(self.where(block), "galvan", "compile", "-", stdin=block.text)
            assert not printed.startswith("0 compiled"), f"{self.where(block)} has no kernel"

    def run_fragments(self, blocks):
        """Inside the page's context, which includes each as SECTION.inc and checks its effect."""
        code = [block for block in blocks if block.language != "output"]
        assert code, f"nothing prints {self.where(blocks[0])}"
        context = CONTEXTS / f"{self.page.stem.lower()}.{code[0].language}"
        for block in code:
            name = f"{block.section}.inc"
            is_included = context.exists() and f'#include "{name}"' in context.read_text()
            assert is_included, f"{context} must include {name}, for {self.where(block)}"
            with (self.folder / name).open("a") as file:
                file.write(f'#line {block.line} "{self.page.name}"\n{block.text}')
        prefix = self.environment["PREFIX"]
        flags = ["-I.", f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        compiler = [*COMPILERS[code[0].language], *WARNINGS]
        self.succeed(context.name, *compiler, context, *flags, "-lgalvan", "-o", "context")
        shown = "".join(block.text for block in blocks if block.language == "output")
        assert_shown(shown, self.succeed(context.name, "./context"), context.name)


RUNNERS = {
    ("sh",): Session.run_scripts,
    ("console",): Session.run_consoles,
    ("python",): Session.run_python,
    ("metal",): Session.compile_kernels,
    (*COMPILERS, "output"): Session.run_fragments,
}


def run(session, blocks, needs):
    """Saves all of the page's files, and runs those of its other blocks that have these needs."""
    blocks = [block for block in blocks if not block.why_not_run]
    session.save(blocks)
    chosen = [block for block in blocks if block.needs == needs and not block.file_name]
    for block in chosen:
        is_known = any(block.language in languages for languages in RUNNERS)
        assert is_known, f"{session.where(block)} cannot be run; mark it <!-- not run: REASON -->"
    for languages, runner in RUNNERS.items():
        if alike := [block for block in chosen if block.language in languages]:
            runner(session, alike)
