"""What each page and its Coq statements were, when they were last read side by side."""

from theory_check.checker.compared import Compared
from theory_check.papers.formal import PROOFS

_DIGESTS = {
    "Definitions.v": "adf8a236",
    "concentration": "cfadd2f8",
    "optimism": "455e61b5",
    "linphe-equivalence": "b73c9d5a",
    "regret-scaling": "8d021e10",
    "ensemble-regret": "4ceaa85c",
    "linphe-regret": "587c10e2",
    "linucb-regret": "8790c3a1",
    "closed-form": "4162bb3d",
    "self-normalised": "5a275e3e",
    "ridge-ellipsoid": "3cd34c36",
    "gaussian-norm": "9fb6949d",
    "sufficient-optimism": "1e7c04aa",
    "anti-concentration": "cab54943",
    "hoeffding": "24e75e45",
    "elliptical-potential": "62254b93",
    "markov-step": "d0a1da26",
    "other-perturbations": "a7cbd7eb",
    "second-moment": "4cc52d9a",
    "any-arms": "94668397",
    "rademacher": "a64604ce",
    "sharper-bound": "09eabf3f",
    "smaller-ensemble": "064c6d13",
}
COMPARED = Compared(PROOFS, _DIGESTS)
