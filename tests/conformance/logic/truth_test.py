"""all and any."""

import numpy as np

from tests.conformance.harness import Calls, Inputs, call, cases


def reductions(g: Inputs) -> Calls:
    for a in g.arrays():
        rare = g.rng.random(a.shape) < 1 / max([2, *a.shape])
        for x in (a, g.arrange(np.where(rare == (g.name == "all"), a.dtype.type(0), a))):
            yield call(x)
            yield call(x, g.pick([g.axis(a.ndim), g.axes(a.ndim)]), keepdims=g.pick([False, True]))
    yield call([0, 1], keepdims=True)
    yield call(g.array((2, 3)), 2)
    yield call(g.array((2, 3)), (0, 0))
    yield call(3, 1)


truth = cases("all", "any")(reductions)
sometrue = cases("sometrue", oracle=np.any)(reductions)
