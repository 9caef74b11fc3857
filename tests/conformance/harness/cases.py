"""Turns generators of calls into tests."""

import functools
import math
import os
import unittest
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tests.conformance.harness.call import Call, map_leaves, show
from tests.conformance.harness.compare import Compare, differences, finite_magnitudes, flushed
from tests.conformance.harness.hard import harder, with_arrays
from tests.conformance.harness.headroom import NARROW_INTEGERS
from tests.conformance.harness.inputs import Inputs
from tests.conformance.harness.lacking import NO_FLOAT64, may_refuse_long_integers
from tests.conformance.harness.oracle import (
    Oracle,
    Variant,
    as_bfloat16,
    as_numpy,
    consult,
    mentions,
    weft_errors,
)
from tests.conformance.harness.runner import Function, Raised, options, runner
from tests.conformance.harness.single import Int32OverflowError, as_single
from tests.conformance.harness.waiting import CANNOT_WAIT, may_wait

FULL = os.environ.get("WEFT_FULL") == "1"
SAMPLE = 40  # Cases that a group runs without WEFT_FULL.
HARD = 48 if FULL else 12  # Cases that it makes harder, for single precision.
SHOWN = 6  # Failures that a group prints.

Generator = Callable[[Inputs], Iterable[Call]]


@dataclass(frozen=True)
class Group:
    """The cases that one generator makes for one function. `cases` describes the fields."""

    name: str
    generator: Generator
    oracle: Oracle
    compare: Compare
    check: Callable[..., None] | None = None
    raises: str | None = None
    single: Oracle | None = None
    bfloat16: bool = True
    sample: int = SAMPLE
    underflows: bool = False
    rounds_once: bool = False
    needs_float64: Callable[..., bool] | None = None
    too_hard: Callable[..., bool] | None = None

    def calls(self) -> Iterator[Call]:
        return iter(self.generator(Inputs(self.name, self.generator.__name__)))

    def succeeds(self, call: Call) -> bool:
        return not self.raises and not isinstance(consult(self.oracle, call), Exception)

    def failures(self, function: Function, call: Call, spell_out: bool) -> Iterator[str]:
        return self._failures_of(self._variants(function, call, spell_out))

    def hard_failures(self, function: Function, calls: list[Call], count: int) -> Iterator[str]:
        g = Inputs(self.name, self.generator.__name__)
        for call in harder(g, function, calls, count):
            if self.too_hard and self.too_hard(*call.args, **call.kwargs):
                continue
            if self.succeeds(call):
                variant = as_single(self.oracle, function, call, self.single)
                narrow = (*variant.narrow, *NARROW_INTEGERS)
                numpy = with_arrays(function, variant.numpy)
                yield from self._failures_of([replace(variant, numpy=numpy, narrow=narrow)])

    def _failures_of(self, variants: Iterable[Variant]) -> Iterator[str]:
        for variant in variants:
            got = runner().call(self.name, variant.weft, variant.precision)
            with np.errstate(all="ignore"):
                problem = self._problem(variant, got)
            if problem:
                yield f"{self.name}{variant.weft} in {variant.precision} precision:\n    {problem}"

    def _variants(self, function: Function, call: Call, spell_out: bool) -> Iterator[Variant]:
        yield (plain := as_numpy(self.oracle, call))
        if spell_out:  # Every parameter by name, which checks the defaults that the row states.
            defaults = {p.name: p.default for p in function.parameters if not p.required}
            yield replace(plain, weft=Call((), defaults | function.named(call)))
        yield as_single(self.oracle, function, call, self.single)
        if self.bfloat16 and mentions((call.args, call.kwargs), "float16"):
            yield as_bfloat16(self.oracle, function, call)

    def _problem(self, variant: Variant, got: Any) -> str | None:
        want = variant.expected(self.oracle)
        if self._rightly_lacks_float64(variant, got) or self._rightly_cannot_wait(variant, got):
            return None
        if self.raises or isinstance(want, Exception):
            allowed = (self.raises,) if self.raises else weft_errors(want)
            advice = str(want) if isinstance(want, Int32OverflowError) else ""
            if isinstance(got, Raised) and got.error in allowed and advice in got.message:
                return None
            return f"got {show(got)}, expected {self.raises or repr(want)}"
        if isinstance(got, Raised):
            return f"got {got}, expected {show(want)}"

        how = Compare.ELEMENTWISE if self.rounds_once and not runner().has_float64 else self.compare
        problem = next(differences(got, want, how), None)
        if problem and runner().on_gpu and (self.underflows or how is not Compare.EXACT):
            problem = next(differences(*map_leaves(flushed, [got, want]), how), None)
        if problem and self.compare is Compare.CLOSE:
            scale = _typical_size(variant.numpy)
            for reference in (want, variant.expected_from_float64(self.oracle)):
                if not any(differences(got, reference, self.compare, scale)):
                    problem = None
        if self.check and not problem:
            try:
                self.check(got, *variant.numpy.args, **variant.numpy.kwargs)
            except AssertionError as error:
                return f"{self.check.__name__} failed for {show(got)}: {error}"
        return problem

    def _rightly_lacks_float64(self, variant: Variant, got: Any) -> bool:
        """Whether a device without float64 said so, for a call that is entitled to it."""
        if not isinstance(got, Raised) or NO_FLOAT64 not in got.message or runner().has_float64:
            return False
        call = variant.weft
        if may_refuse_long_integers(runner().functions[self.name], call, variant.typed):
            return True
        if got.error != "DTypeError":
            return False
        if self.needs_float64 and self.needs_float64(*call.args, **call.kwargs):
            return True
        values = (call.args, call.kwargs, variant.typed)
        is_wide = mentions(values, "float64") or mentions(values, "complex128")
        return variant.precision == "numpy" or is_wide

    def _rightly_cannot_wait(self, variant: Variant, got: Any) -> bool:
        refused = (
            isinstance(got, Raised) and got.error == "DeviceError" and CANNOT_WAIT in got.message
        )
        return refused and may_wait(self.name, runner().functions[self.name].named(variant.weft))

    def run(self, test: unittest.TestCase) -> None:
        test.assertIn(self.name, list(runner().functions), "the function has no row")
        function = runner().functions[self.name]
        every = list(self.calls())
        test.assertTrue(every, "the generator made no case")
        calls = list(enumerate(every))
        sample = math.ceil(self.sample / options().one_in)
        if not FULL and len(calls) > sample:
            chosen = Inputs(self.name, "sample").rng.choice(len(calls), sample, replace=False)
            calls = [calls[i] for i in sorted(chosen)]
        failures = [
            failure
            for number, call in calls
            for failure in self.failures(function, call, spell_out=number % 4 == 0)
        ]
        failures += self.hard_failures(function, every, math.ceil(HARD / options().one_in))
        if failures:
            shortest = sorted(failures, key=len)[:SHOWN]
            test.fail("\n".join([f"{len(failures)} failures in {len(calls)} cases", *shortest]))


def _typical_size(call: Call) -> float:
    """The largest median magnitude of an array argument."""
    arrays = (leaf for leaf in call.leaves() if isinstance(leaf, np.ndarray))
    sizes = (finite_magnitudes(a) for a in arrays if a.dtype.kind in "fc")
    return max((float(np.median(size)) for size in sizes if size.size), default=0)


GROUPS: list[Group] = []


def cases(
    *names: str,
    oracle: Oracle | dict[str, Oracle] | None = None,
    compare: Compare | None = None,
    **fields: Any,
) -> Callable[[Generator], type[unittest.TestCase]]:
    """Makes a test for each function in `names` from a generator of calls.

    Every call runs in both precisions, and again with bfloat16 if it mentions float16. Some are
    also made harder, as hard.py describes.

    oracle:   Stands in for the NumPy function of the same name. A dict gives names and oracles.
    compare:  By default ELEMENTWISE if the oracle is an elementwise ufunc, and otherwise CLOSE.
    check:    A property, `check(result, *args, **kwargs)`, that fails by an AssertionError.
    raises:   The class of error that weft raises by design, whatever NumPy does.
    single:   `single(*args, **kwargs)` gives the result's dtype under Precision::single, or None
              where the rule of `as_single` holds.
    bfloat16: False if bfloat16 cannot be derived from float16, as for a view of the bits.
    underflows: Though EXACT, the cases compute subnormals, which a GPU may flush to zero.
    rounds_once: The cases are EXACT only on a device that has float64 to compute them in.
    needs_float64: `needs_float64(*args, **kwargs)` is true if a call computes in it although no
              argument or result has it, so that a device without it may refuse.
    too_hard: `too_hard(*args, **kwargs)` is true of a harder call that the oracle cannot judge.
    sample:   How many of the cases run without WEFT_FULL.
    """

    def decorate(generator: Generator) -> type[unittest.TestCase]:
        tests = {}
        oracles = oracle if isinstance(oracle, dict) else dict.fromkeys(names, oracle)
        for name, given in oracles.items():
            reference = given or functools.reduce(getattr, name.split("."), np)
            elementwise = isinstance(reference, np.ufunc) and reference.signature is None
            how = compare or (Compare.ELEMENTWISE if elementwise else Compare.CLOSE)
            GROUPS.append(group := Group(name, generator, reference, how, **fields))
            tests[f"test_{name}_"] = lambda test, group=group: group.run(test)
        members = {"__module__": generator.__module__, **tests}
        return type(generator.__name__, (unittest.TestCase,), members)

    return decorate
