"""Compiling a folder of Coq files in the user's cache, and checking the result with coqchk.

A build is named by its sources and by the installed Coq and libraries. A file counts as compiled
only once its stamp is written, so an interrupted build carries on. A file is copied from an earlier
build if nothing that it depends on has changed.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import filelock

from theory_check.checker.machine.folder import cache_folder

_UNUSED_SECONDS = 7 * 24 * 3600
_ACCIDENT = re.compile(r"Timeout!|User interrupt|Out of memory|Stack overflow")
_KERNEL_CHECKS = ("relying on type-in-type", "unsafe (co)fixpoints", "positivity is assumed")
_SUMMARY = "coqchk.txt"


class CoqMissing(Exception):
    """The proofs cannot be checked here, which says nothing about them."""


class CoqFailure(Exception):
    """Coq ran, and did not accept the proofs."""


class Refusal(CoqFailure):
    """A failure that would be the same next time."""


@dataclass(frozen=True)
class Development:
    """The files under `folder`, as the library `name`. `libraries` are modules that they load."""

    folder: Path
    name: str
    version: str | tuple[str, ...]
    """The versions of Coq that are known to compile them, such as "8.20". Others are tried."""
    libraries: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()
    """All that a proof may assume, by full name."""
    cited: list[Any] = field(default_factory=list, init=False, compare=False, repr=False)
    """The theorems that checks have named, so that Coq can be asked about them all at once."""

    @property
    def load_path(self) -> list[str]:
        return ["-Q", ".", self.name]

    def text(self, module: str) -> str:
        """A file's source, without its comments."""
        return _without_comments((self.folder / f"{module}.v").read_text(encoding="utf-8"))

    def definition(self, module: str, name: str, edit: Sequence[str] = ()) -> str:
        """The sentence that defines `name`. An `edit` is a piece of it, and its replacement."""
        if not (sentence := _definitions(self.text(module)).get(name)):
            raise CoqFailure(f"{module}.v does not define {name}")
        if edit and sentence.count(edit[0]) != 1:
            raise CoqFailure(f"{name} does not have {edit[0]} exactly once")
        return sentence.replace(edit[0], edit[1]) if edit else sentence


@cache
def _without_comments(source: str) -> str:
    return re.sub(r"\(\*.*?\*\)", "", source, flags=re.DOTALL)


@cache
def _definitions(text: str) -> dict[str, str]:
    """The first sentence that defines each name. A report asks for these thousands of times."""
    found = re.findall(r"^((?:Definition|Fixpoint) (\S+) .*?\.)(?=\s)", text, re.DOTALL | re.M)
    return {name: " ".join(sentence.split()) for sentence, name in reversed(found)}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def program(name: str) -> str:
    if found := shutil.which(name, path=os.environ.get("COQBIN") or None):
        return str(Path(found).absolute())
    raise CoqMissing("Coq is not installed")


def run(command: Sequence[str], folder: Path | None = None) -> str:
    """What a program of Coq's printed."""
    ended = subprocess.run(
        [program(command[0]), *command[1:]],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    complaint = ended.stderr.strip() or f"{command[0]} ended with {ended.returncode}"
    if ended.returncode > 0 and not _ACCIDENT.search(complaint):
        raise Refusal(complaint)
    if ended.returncode:
        raise CoqFailure(complaint)
    return ended.stdout + ended.stderr


def keep(path: Path, text: str) -> None:
    """Write the file whole or not at all. The caller holds a lock."""
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def installation(development: Development) -> tuple[str, str]:
    """Coq's version, and a digest of Coq and the libraries."""
    coqc, *_ = map(program, ("coqc", "coqdep", "coqchk"))
    return _installation(coqc, development.libraries)


@cache
def _installation(coqc: str, libraries: Sequence[str]) -> tuple[str, str]:
    try:
        version = run([coqc, "--print-version"]).strip()
        home = Path(run([coqc, "-where"]).strip()) / "user-contrib"
    except (CoqFailure, OSError) as error:
        raise CoqMissing("Coq does not start") from error
    contents = []
    for library in libraries:
        path = home / f"{library.replace('.', '/')}.vo"
        if not path.is_file():
            raise CoqMissing(f"Coq lacks the library {library}")
        # A compiled file holds the digest of each one that it loads.
        contents.append(hashlib.sha256(path.read_bytes()).digest())
    return version.partition(" ")[0], digest(version, contents)


@dataclass(frozen=True)
class Build:
    development: Development
    folder: Path
    assumed: tuple[str, ...]
    """All that its files admit or assume, whether or not a theorem uses it."""


_BUILDS: dict[tuple[Development, Path], Build | CoqFailure | CoqMissing] = {}


def _sources(development: Development) -> dict[str, bytes]:
    return {
        path.relative_to(development.folder).as_posix().removesuffix(".v"): path.read_bytes()
        for path in sorted(development.folder.rglob("*.v"))
    }


def _build_folder(development: Development) -> Path:
    files = {name: hashlib.sha256(text).digest() for name, text in _sources(development).items()}
    key = digest(installation(development), development.name, files)
    return cache_folder() / "coq" / key


def needs_building(development: Development) -> bool:
    """Whether Coq is here, and has yet to compile and check the files."""
    try:
        return not (_build_folder(development) / _SUMMARY).exists()
    except CoqMissing:
        return False


def build(development: Development, jobs: int = 1) -> Build:
    """The files, compiled and accepted by coqchk. A failure is remembered only by this process."""
    folder = _build_folder(development)
    if (development, folder) not in _BUILDS:
        try:
            _BUILDS[development, folder] = _build(development, folder, jobs)
        except (CoqFailure, CoqMissing) as failure:
            _BUILDS[development, folder] = failure
    if isinstance(built := _BUILDS[development, folder], Exception):
        raise built
    return built


def _build(development: Development, folder: Path, jobs: int) -> Build:
    folder.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder / "lock"):
        (folder / "used").touch()
        if not (folder / _SUMMARY).exists():
            print("Checking the Coq proofs, once. This can take a few minutes.", file=sys.stderr)
            sources = _sources(development)
            try:
                _compile_all(development, folder, sources, jobs)
            except Refusal:
                _require_known_version(development)
                raise
            keep(folder / _SUMMARY, _check_compiled(development, folder, sources))
    for used in folder.parent.glob("*/used"):
        if used.stat().st_mtime < time.time() - _UNUSED_SECONDS:
            shutil.rmtree(used.parent, ignore_errors=True)
    summary = (folder / _SUMMARY).read_text(encoding="utf-8")
    for heading in _KERNEL_CHECKS:
        if f"{heading}: <none>" not in summary:
            first = " ".join(summary.partition(f"{heading}:")[2].split()[:1])
            raise CoqFailure(f"a check of the kernel was switched off for {first}")
    own = re.findall(rf"^\s+({re.escape(development.name)}\.\S+)", summary, re.MULTILINE)
    return Build(development, folder, tuple(own))


def _require_known_version(development: Development) -> None:
    found, known = installation(development)[0], development.version
    known = (known,) if isinstance(known, str) else known
    if not any(f"{found}.".startswith(f"{each}.") for each in known):
        raise CoqMissing(
            f"The proofs do not compile with Coq {found}. "
            f"They are known to work with {' and '.join(known)}"
        )


def _check_compiled(development: Development, folder: Path, names: Iterable[str]) -> str:
    """The summary of coqchk, which checks every file again and takes the libraries on trust."""
    command = ["coqchk", "-silent", "-o", *development.load_path]
    for name in names:
        command += ["-norec", f"{development.name}.{name.replace('/', '.')}"]
    try:
        return run(command, folder)
    except Refusal as refusal:
        raise CoqFailure(f"coqchk rejects the compiled files: {refusal}") from None


def _compile_all(
    development: Development, folder: Path, sources: Mapping[str, bytes], jobs: int
) -> None:
    tools = installation(development)
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.v").write_bytes(source)
    rules = run(["coqdep", *development.load_path, *(f"{name}.v" for name in sources)], folder)
    needs = {
        name: [each for each in re.findall(r"(\S+)\.vo\b", rest) if each in sources]
        for name, rest in re.findall(r"^(\S+)\.vo .*?: (.*)$", rules, re.MULTILINE)
    }
    stamps: dict[str, str] = {}
    for name in TopologicalSorter(needs).static_order():
        key = digest(tools, development.name, sources[name], [stamps[n] for n in needs[name]])
        stamps[name] = f"{name}.{key}"

    def is_ready(place: Path, name: str) -> bool:
        return (place / stamps[name]).exists() and (place / f"{name}.vo").exists()

    def compile_one(name: str) -> str:
        if not is_ready(folder, name):
            earlier = [each for each in folder.parent.iterdir() if is_ready(each, name)]
            if earlier:
                shutil.copyfile(earlier[0] / f"{name}.vo", folder / f"{name}.vo")
            else:
                flags = ["-q", "-noglob", "-w", "none", *development.load_path]
                run(["coqc", *flags, f"{name}.v"], folder)
            (folder / stamps[name]).touch()
        return name

    order = TopologicalSorter(needs)
    order.prepare()
    pool = ThreadPoolExecutor(jobs)
    running: set[Future[str]] = set()
    try:
        while order.is_active():
            running |= {pool.submit(compile_one, name) for name in order.get_ready()}
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            order.done(*(each.result() for each in finished))
    finally:
        pool.shutdown(cancel_futures=True)
