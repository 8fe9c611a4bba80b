"""Worker processes on this machine."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

Result = TypeVar("Result")


class ClusterError(RuntimeError):
    """The workers failed, whatever their jobs would have done."""


@dataclass(frozen=True)
class Workers:
    """A single worker is this process."""

    count: int = 1
    is_local: ClassVar[bool] = True

    def run(self, jobs: Sequence[Callable[[], Result]]) -> Iterator[Result]:
        """Start the jobs in order, and yield each result as it comes."""
        if self.count == 1 or len(jobs) <= 1:
            return (job() for job in jobs)
        import joblib  # here, so that --help need not load it

        pool = joblib.Parallel(self.count, return_as="generator_unordered", batch_size=1)
        results: Iterator[Result] = pool(joblib.delayed(job)() for job in jobs)
        return results
