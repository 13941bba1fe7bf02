"""Asking questions of a model."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ...grammar.descriptions import ModelQuestion
from ...kb.errors import AdviseeError, NotUnderstood, extra
from ...kb.files import StrPath
from ..models import load_model
from ..models.wrappers import with_names
from .bounded_model import BoundedModel
from .description import Description
from .domain import Domain, load_domain
from .lines import Writer, given_part
from .outline import ProvedLines
from .parameters import EPSILON, MIN_EPSILON, Settings
from .partition import NO, UNDECIDED, YES, Budget, Partition
from .samples import Samples, from_boxes, from_table
from .terms import Terms

SECONDS = 5.0
SAMPLES = 2048
SAMPLED_LINES = 3
"""That stand beside proved lines which say little."""
FIRST_SEARCH = 4096
"""The number of boxes at which lines are first sought. They are sought again whenever it has doubled."""
REFINING = 0.92
"""The share of the time budget that goes to cutting boxes. The rest is for putting them into words."""


class Describer:
    def __init__(
        self,
        model: Any,
        domain: Domain | StrPath | None = None,
        *,
        table: Any = None,
        seconds: float = SECONDS,
        seed: int = 0,
        allow_pickle: bool = False,
        class_names: Sequence[str] = (),
    ) -> None:
        """`model` is a model or anything that `load_model` takes; `table` is a file or a data frame.

        The table gives the ranges if there is no domain. It also says what is low and high, and what is usual.
        `class_names` stand for a model's classes 0, 1 and so on.
        """
        if not seconds >= 0:
            raise AdviseeError(f"The time budget is {seconds} seconds.", "Give a number that is 0 or more.")
        if isinstance(domain, str | os.PathLike):
            domain = load_domain(domain)
        if isinstance(model, str | os.PathLike):
            model = load_model(model, allow_pickle=allow_pickle)
        with one_thread():
            self.vocabulary = Terms(BoundedModel.of(with_names(model, class_names)), domain, table)
        self.seconds, self.seed = seconds, seed
        self.boxes: float = np.inf
        """A budget of boxes, for results that do not depend on the machine."""
        self.samples = SAMPLES
        self.progress: Callable[[float, float | None], None] = lambda done, total: None

    def ask(self, question: str | ModelQuestion, settings: Settings | None = None) -> Description:
        """The first description: the paper's start operator."""
        meaning = self.vocabulary.reader.sentence(question) if isinstance(question, str) else question
        if not isinstance(meaning, ModelQuestion):
            example = f"When is the {self.vocabulary.variables[-1]} high?"
            raise NotUnderstood("That is not a question about the model.", f'Ask something like "{example}"')
        if meaning.about in self.vocabulary.names[: self.vocabulary.inputs]:
            outputs = ", ".join(self.vocabulary.variables[self.vocabulary.inputs :])
            raise NotUnderstood(f"The {meaning.about} is an input.", f"Ask what an output is: {outputs}.")
        return self._answer(meaning, settings or Settings(), None, True)

    def again(self, before: Description, settings: Settings, *, resume: bool = True) -> Description:
        """The same question with other settings. With `resume`, a refinement that ran out of time goes on."""
        return self._answer(before.question, settings, before, resume)

    def _answer(
        self, question: ModelQuestion, settings: Settings, before: Description | None, resume: bool
    ) -> Description:
        if not MIN_EPSILON <= settings.epsilon <= 1:
            raise AdviseeError(f"ε is {settings.epsilon}.", f"Give a number from {MIN_EPSILON:.0e} to 1.")
        started = time.monotonic()
        budget = Budget(
            started + REFINING * self.seconds,
            self.boxes,
            lambda: self.progress(time.monotonic() - started, self.seconds),
        )
        random = np.random.default_rng([abs(self.seed), settings.draw])
        with one_thread():
            if question.usually:
                partition, samples = self._sample(question, before, budget, random)
                return Writer(self.vocabulary, question, settings, partition, samples, {}).description()
            found = self._prove(question, settings, before, budget, resume, random)
        found.sample = lambda: self.ask(replace(question, usually=True), replace(settings, lines=SAMPLED_LINES))
        return found

    def _prove(
        self,
        question: ModelQuestion,
        settings: Settings,
        before: Description | None,
        budget: Budget,
        resume: bool,
        random: np.random.Generator,
    ) -> Description:
        """Lines are sought at fixed numbers of boxes and when the boxes are finished, and each search must beat the one
        before. So a longer run makes every search of a shorter one, and cannot end with worse lines."""
        earlier: ProvedLines = {}
        if before and resume and replace(before.settings, epsilon=settings.epsilon, reuse=True) == settings:
            earlier = before.proved

        def written(partition: Partition, *, searching: bool) -> Description:
            samples = from_boxes(self.vocabulary, partition, (self.samples, self.samples), random)
            writer = Writer(self.vocabulary, question, settings, partition, samples, earlier, searching=searching)
            return writer.description()

        def refined(partition: Partition, epsilon: float) -> Partition:
            nonlocal earlier
            while question.kind != "what":
                stop = max(FIRST_SEARCH, 2 ** partition.count.bit_length())
                partition = partition.refined(epsilon, budget._replace(boxes=min(stop, budget.boxes)), settings.narrow)
                if partition.finished or partition.count < stop:
                    return partition
                earlier = written(partition, searching=True).proved
            return partition.refined(epsilon, budget, settings.narrow)

        partition = self._refine(question, settings, before, resume, refined)
        return written(partition, searching=partition.finished or not earlier)

    def _refine(
        self,
        question: ModelQuestion,
        settings: Settings,
        before: Description | None,
        resume: bool,
        refined: Callable[[Partition, float], Partition],
    ) -> Partition:
        start = None
        if before and settings.reuse and settings.narrow == before.settings.narrow:
            old, finer = before.partition, settings.epsilon < before.settings.epsilon
            if (settings.epsilon == before.settings.epsilon) if old.finished else not (resume or finer):
                return old
            if finer or not old.finished:
                start = old
        vocabulary = self.vocabulary
        if start is None:
            watched = () if question.kind == "when" else vocabulary.output_columns(question.about)
            start = Partition(vocabulary, vocabulary.formula(question.condition), watched)
        partition = refined(start, settings.epsilon)
        # Whether it ever happens, or ever fails, is worth more than the size of the boxes.
        while (
            partition.finished
            and partition.has(UNDECIDED)
            and not (partition.has(YES) and partition.has(NO))
            and settings.epsilon <= EPSILON
            and partition.epsilon > 2 * MIN_EPSILON
        ):
            partition = refined(partition, partition.epsilon / 2)
        return partition

    def _sample(
        self, question: ModelQuestion, before: Description | None, budget: Budget, random: np.random.Generator
    ) -> tuple[Partition, Samples]:
        vocabulary = self.vocabulary
        given = vocabulary.formula(given_part(vocabulary, question.condition))
        if before:
            partition = before.partition
        else:
            # Points are drawn where the question's conditions on inputs hold, however rarely that is.
            partition = Partition(vocabulary, given).refined(EPSILON, budget._replace(boxes=4096))
            if not vocabulary.on_inputs(vocabulary.formula(question.condition)):
                partition = partition.unproved()
        if vocabulary.rows is not None:
            return partition, from_table(vocabulary, given, random)
        return partition, from_boxes(vocabulary, partition, (4 * self.samples, self.samples), random)


def describe(
    model: Any,
    domain: Domain | StrPath | None,
    question: str,
    *,
    table: Any = None,
    seconds: float = SECONDS,
    epsilon: float = EPSILON,
    seed: int = 0,
) -> Description:
    """Answer one question about a model, such as "When is the torque at least 0?", within about `seconds`."""
    return Describer(model, domain, table=table, seconds=seconds, seed=seed).ask(question, Settings(epsilon))


@cache
def _thread_pools() -> Any:
    with extra("models"):
        from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """The matrices are small, so threads only wait for each other, and on a busy machine for a long time."""
    with _thread_pools().limit(limits=1):
        yield
