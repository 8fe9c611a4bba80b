"""Putting questions to Coq. Loading the libraries is slow, so one process answers them all."""

import atexit
import json
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from uuid import uuid4

from theory_check.checker.provers.coq_build import Build, CoqFailure, digest, program

_SETTINGS = ("Set Printing Width 96.", "Set Printing Depth 100000.", "Set Default Timeout 600.")
_ERROR = re.compile(r"^Error:(.*)", re.MULTILINE | re.DOTALL)
_ACCIDENT = re.compile(r"Timeout!|User interrupt|Out of memory|Stack overflow|Anomaly")
_NOISE = re.compile(r"<(prompt|warning)>.*?</\1>|</?infomsg>", re.DOTALL)


class Rejected(CoqFailure):
    """Coq refused the last of the sentences that it was given, having accepted the others."""


@dataclass
class Session:
    build: Build
    prelude: tuple[str, ...]
    _process: subprocess.Popen[bytes] | None = None

    def ask(self, *sentences: str, keep: bool = False) -> str:
        """Coq's answer to the last sentence. None of them is remembered by the next question.

        With `keep`, the answer is stored with the build, and Coq is not asked again.
        """
        path = self.build.folder / f"{digest(_SETTINGS, self.prelude, sentences)}.json"
        answer = None
        if keep:
            with suppress(OSError, ValueError):
                answer = json.loads(path.read_bytes())
        if answer is None:
            answer = self._converse(sentences)
            if keep:
                draft = path.with_name(uuid4().hex)
                draft.write_text(json.dumps(answer))
                draft.replace(path)
        if error := _ERROR.search(answer):
            raise Rejected(" ".join(error[1].split()))
        return str(answer)

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process:
                self._process.kill()
            self._process = None

    def _converse(self, sentences: Sequence[str]) -> str:
        try:
            if self._process is None:
                self._start()
            self._require("Definition start_of_question := tt.", *sentences[:-1])
            answer = self._say(sentences[-1])
            self._require("Reset start_of_question.")
        except BaseException:  # Coq may be halfway through an answer
            self.close()
            raise
        return answer

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [program("coqtop"), "-q", "-emacs", "-w", "none", *self.build.development.load_path],
            cwd=self.build.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        )
        atexit.register(self.close)
        self._say("")
        self._require(*self.prelude, *_SETTINGS)

    def _require(self, *sentences: str) -> None:
        for sentence in sentences:
            if error := _ERROR.search(self._say(sentence)):
                raise CoqFailure(" ".join(error[1].split()))

    def _say(self, sentence: str) -> str:
        assert self._process
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(f"{sentence}\n".encode() if sentence else b"")
        printed = b""
        while not printed.rstrip().endswith(b"</prompt>"):
            if not (more := self._process.stdout.read(1 << 16)):
                raise CoqFailure("coqtop stopped")
            printed += more
        answer = _NOISE.sub("", printed.decode()).strip()
        if accident := _ACCIDENT.search(answer):
            raise CoqFailure(accident[0])
        return answer


@cache
def session(build: Build, *prelude: str) -> Session:
    return Session(build, prelude)
