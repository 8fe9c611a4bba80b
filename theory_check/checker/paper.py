"""A paper: all that a report knows about its subject."""

import sys
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from theory_check.checker import well_formed
from theory_check.checker.errors import InputError
from theory_check.checker.model import PROFILES, Check, Claim, Erratum, Outcome, Trial, Verdict
from theory_check.checker.provers.coq_build import Development
from theory_check.checker.stating import inequalities, tails
from theory_check.checker.stating.lemma import Lemma
from theory_check.checker.validation import require_choice, settle
from theory_check.checker.words import counted

if TYPE_CHECKING:
    from theory_check.checker.programme import PaperResult

Decorator = Callable[[Callable[..., object]], Claim]


@dataclass(frozen=True)
class Settings:
    """The problems that a paper's checks run at, where a user may give one of their own."""

    default: Hashable
    """Supplies the parts of a problem that the user leaves out."""
    describe: Callable[[Any, bool], str]
    """A sentence on a run's problems, given the user's own or None, and whether a file gave it."""
    write: Callable[[Any], Mapping[str, object]]
    """The entries that results.json needs for the user's problem, besides `settings`."""
    read: Callable[[Mapping[str, Any]], Hashable]
    """The user's problem, from the whole of results.json."""


def _defining_file() -> str:
    caller = sys._getframe(2)  # past the dataclass's __init__
    is_ours = caller.f_globals.get("__name__", "").startswith("theory_check.")
    return "" if is_ours else caller.f_code.co_filename


@dataclass(frozen=True, repr=False)
class Paper:
    """`claims` are in reading order. Other fields name a claim by its id."""

    id: str
    title: str
    claims: Sequence[Claim] = ()
    _: KW_ONLY
    authors: str = ""
    source: str = ""
    """Where it was published."""
    version: str = ""
    """A note on which version was read."""
    main: str = ""
    """The main result."""
    highlights: Sequence[str] = ()
    """The claims that a summary points out."""
    beyond: Sequence[str] = ()
    """The claims that are derived here, and are not the paper's own."""
    notation: str = ""
    settings: Settings | None = None
    studies: Mapping[str, Sequence[Claim]] = field(default_factory=dict)
    """Experiments beyond the claims, under the name of the least profile that runs them."""
    featured: str = ""
    """The check, as `claim.check`, that shows how loose the main result is."""
    unchecked: Sequence[str] = ()
    """Sentences for the summary, on what no check covers."""
    proofs: Development | None = None
    """Its Coq development, with the folder that holds it."""
    trusted_files: Sequence[str] = ()
    """The files of `proofs` that a reader must compare with the paper. A report copies them."""
    replaced: Mapping[str, str] = field(default_factory=dict)
    """Checks that stored reports name and that are gone, with what replays in their place.

    A key such as `claim.check/control ID` names a part of a check that is gone.
    """
    added: Sequence[Claim] = ()
    """A reader's own claims, which `--claims` puts beside the paper's."""
    file: str = field(default_factory=_defining_file)
    """The user's file that defines it, or nothing for a paper of this package."""

    def __post_init__(self) -> None:
        well_formed.require_id("paper", self.id)
        well_formed.require_texts(self, "title", "authors", "source", "version", "notation")
        if not isinstance(self.studies, Mapping):
            raise InputError('studies must name their profiles, as in {"default": [study]}')
        for profile in self.studies:
            require_choice("profile in studies", profile, PROFILES)
        for group in (self.claims, self.added, *self.studies.values()):
            well_formed.require_parts("claim", group, Claim)
        settle(self, claims=list(self.claims))
        well_formed.require_claims(self.everything, has_coq=self.proofs is not None)

    def __repr__(self) -> str:
        return f"<Paper {self.id}: {self.title}, {counted(len(self.claims), 'claim')}>"

    def __getitem__(self, name: str) -> Claim:
        return well_formed.find(name, {claim.id: claim for claim in self.everything})

    @property
    def everything(self) -> list[Claim]:
        return [*self.added, *self.claims, *self.studies_in(PROFILES[-1])]

    @property
    def errata(self) -> list[Erratum]:
        """Each is kept with the claim that it corrects."""
        return [erratum for claim in self.claims for erratum in claim.errata]

    def studies_in(self, profile: str) -> list[Claim]:
        reached = PROFILES[: PROFILES.index(profile) + 1]
        return [study for each in reached for study in self.studies.get(each, ())]

    def require_complete(self) -> None:
        """Refuse names that lead nowhere. This waits for a run, since claims may yet be added."""
        if not self.everything:
            raise InputError(f"the paper {self.id} has no claim")
        well_formed.require_order(self.everything)
        names = [claim.id for claim in self.everything]
        for name in filter(None, (self.main, *self.highlights, *self.beyond)):
            require_choice("claim in main, highlights or beyond", name, names)

    def add(self, claim: Claim) -> Claim:
        """Put a claim after those so far."""
        well_formed.require_claims([*self.everything, claim], has_coq=self.proofs is not None)
        settle(self, claims=[*self.claims, claim])
        return claim

    def inequality(self, source: str, /, **options: Any) -> Decorator:
        """Add `tc.lemmas.inequality(…)` as a claim. It also takes `id`, `title` and `rests_on`."""
        return self._stating(inequalities.inequality, source, options)

    def tail(self, source: str, /, **options: Any) -> Decorator:
        """Add `tc.lemmas.tail(…)` as a claim. It also takes `id`, `title` and `rests_on`."""
        return self._stating(tails.tail, source, options)

    def cite(self, source: str, statement: str = "", *, id: str = "", title: str = "") -> Claim:
        """Add a result that is taken on trust."""
        return self.add(cite(source, statement, id=id, title=title))

    def _stating(
        self, builder: Callable[..., Callable[..., Lemma]], source: str, options: dict[str, Any]
    ) -> Decorator:
        if not isinstance(source, str):
            raise InputError(f'begin with its name, as in @paper.{builder.__name__}("Lemma 1", …)')
        named = {key: options.pop(key) for key in ("id", "title", "rests_on") if key in options}
        state = builder(**options)
        return lambda function: self.add(state(function).claim(source, **named))

    def check(
        self, profile: str = "default", seed: int = 0, *, only: Collection[str] = (), jobs: int = 1
    ) -> "PaperResult":
        """Run the checks, as `theory-check report` does, but with no cache."""
        from theory_check.checker.programme import check_paper  # which imports this module

        return check_paper(self, profile, seed, only, jobs)


def cite(
    source: str, statement: str = "", *, id: str = "", title: str = "", topic: str = ""
) -> Claim:
    """A result that is taken on trust. Its verdict is `cited`, which is no evidence."""
    if not isinstance(source, str):
        raise InputError(f'cite needs the name of a result, such as "Lemma 1", not {source!r}')
    check = Check("citation", "cited", "It is taken on trust", _on_trust)
    name = id or well_formed.id_from(source)
    return Claim(name, title or "A known result", statement, [check], source, topic=topic)


def _on_trust(trial: Trial) -> Outcome:
    return Outcome(Verdict.CITED, "It is taken on trust, and nothing here checks it.")
