"""The Coq development, and what several of its statements have in common."""

from functools import partial
from pathlib import Path

from theory_check.checker.provers.coq_build import Development
from theory_check.checker.provers.kernel import kernel_check

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the proofs inside the package, and a checkout beside it.
FOLDER = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"

PROOFS = Development(
    FOLDER,
    name="TheoryCheck",
    version="8.16.1",
    libraries=(
        "Coquelicot.Coquelicot",
        "Interval.Tactic",
        "mathcomp.algebra.all_algebra",
        "mathcomp.analysis.lebesgue_integral",
    ),
    axioms=(
        "Coq.Logic.Classical_Prop.classic",
        "Coq.Logic.ClassicalEpsilon.constructive_indefinite_description",
        "Coq.Logic.Description.constructive_definite_description",
        "Coq.Logic.Epsilon.epsilon_statement",
        "Coq.Logic.FunctionalExtensionality.functional_extensionality_dep",
        "Coq.Reals.ClassicalDedekindReals.sig_forall_dec",
        "Coq.Reals.ClassicalDedekindReals.sig_not_dec",
        "mathcomp.classical.boolp.constructive_indefinite_description",
        "mathcomp.classical.boolp.functional_extensionality_dep",
        "mathcomp.classical.boolp.propositional_extensionality",
    ),
)
TRUSTED_FILES = ("Definitions.v", "Statements.v")

kernel = partial(kernel_check, PROOFS)

MEASURABLE = (
    "“With probability at most c” bounds every measurable part of the event. That the event "
    "itself is measurable is not proved."
)
SEEDS = (
    "The past is that of a sequence of independent seeds, and not any filtration. A hypothesis "
    "must hold on every history, and not only almost surely."
)
FIXED_TIES = "The algorithm breaks ties between arms by a rule that depends on θ_t alone."
INFIMUM = "Another route: the proof takes an infimum where Appendix B uses the minimiser θ⁻."
VILLE = (
    "Another route: Claim 1 is proved by Ville's inequality at each count vector, and not by "
    "Appendix F's table of draws. So the kernel confirms the claim, and not that argument."
)
