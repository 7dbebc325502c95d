"""What a rule is given, and the algebra that rules share."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from .. import _routines as routines
from .._libraries import Array, Library
from .._routines import Routine

Gradients: TypeAlias = Sequence[Array]

RULES: dict[Routine, Callable[..., Gradients]] = {}

_Rule = TypeVar("_Rule", bound=Callable[..., Gradients])


def rule(routine: Routine) -> Callable[[_Rule], _Rule]:
    """Registers a function of a Step and the routine's options. Where a routine is linear in an input, JAX may
    ask for that input's gradient alone, and gives neither that input's values nor the outputs."""

    def register(function: _Rule) -> _Rule:
        RULES[routine] = function
        return function

    return register


def total(*terms: Array) -> Array:
    """The sum of the terms that are not None, or None."""
    present = [x for x in terms if x is not None]
    return functools.reduce(operator.add, present) if present else None


class Algebra:
    """Operations on stacks, in either library."""

    def __init__(self, library: Library) -> None:
        self.library, self.xp, self.adjoint, self.conj = library, library.xp, library.adjoint, library.conj

    def run(self, routine: Routine, *operands: Array, options: tuple[Any, ...] = ()) -> Array:
        """The first output."""
        return self.library.run(routine, *operands, options=options)[0]

    def product(self, result: Array, *factors: Array) -> Array:
        for factor in factors:
            (result,) = self.library.run(routines.MATMUL, result, factor)
        return result

    def outer(self, x: Array, y: Array) -> Array:
        """x y^H"""
        return x * self.adjoint(y) if x.shape[-1] == 1 else self.product(x, self.adjoint(y))

    def inner(self, x: Array, y: Array) -> Array:
        """x^H y"""
        return self.product(self.adjoint(x), y)

    def to_basis(self, v: Array, x: Array) -> Array:
        """v^H x v"""
        return self.product(self.adjoint(v), x, v)

    def from_basis(self, v: Array, x: Array) -> Array:
        """v x v^H"""
        return self.product(v, x, self.adjoint(v))

    def hermitian_part(self, x: Array) -> Array:
        return (x + self.adjoint(x)) * 0.5

    def diagonal(self, x: Array, offset: int = 0) -> Array:
        return self.xp.diagonal(x, offset, -2, -1)

    def identity(self, x: Array) -> Array:
        """One item, of the order of x's columns."""
        return self.library.eye(x.shape[-1], x)

    def triangle(self, x: Array, upper: bool, strict: bool = False) -> Array:
        return self.xp.triu(x, int(strict)) if upper else self.xp.tril(x, -int(strict))

    def divide_left(self, t: Array, x: Array, *, upper: bool, unit: bool = False) -> Array:
        """t^-H x, for a triangular t."""
        return self.run(routines.SOLVE_TRIANGULAR, self.adjoint(t), x, options=(not upper, unit))

    def divide_right(self, x: Array, t: Array, *, upper: bool) -> Array:
        """x t^-H"""
        return self.adjoint(self.run(routines.SOLVE_TRIANGULAR, t, self.adjoint(x), options=(upper, False)))

    def reciprocal(self, x: Array, vanishes: Array) -> Array:
        """1 / x, or 0 where it `vanishes`. Its derivative is finite there too."""
        if self.library.is_complex(x):
            return self.xp.where(vanishes, 0, 1 / self.xp.where(vanishes, 1, x))
        return self.xp.reciprocal(self.xp.where(vanishes, math.inf, x))

    def noise(self, values: Array) -> Array:
        """How far apart rounding can put equal eigenvalues or singular values, in the shape (..., 1, 1)."""
        largest = self.xp.amax(abs(values), -1)[..., None, None]
        return largest * (4 * values.shape[-1] ** 0.5 * self.library.epsilon(values))

    def over_gaps(self, gaps: Array, noise: Array) -> Array:
        """1 / gaps, but 0 for those that are only noise. A loss that has a derivative at a multiple value does
        not depend on the choice of its vectors."""
        return self.reciprocal(gaps, abs(gaps) <= noise)


class Step(Algebra):
    """One routine in a backward pass. `gradients` belong to the outputs, and `needs` to the inputs."""

    def __init__(
        self,
        library: Library,
        inputs: Sequence[Array],
        outputs: Sequence[Array],
        gradients: Gradients,
        needs: Sequence[bool],
    ) -> None:
        super().__init__(library)
        self.inputs, self.outputs, self.gradients, self.needs = inputs, outputs, gradients, needs

    def gradient_or_zeros(self, k: int) -> Array:
        given = self.gradients[k]
        return self.library.zeros(self.outputs[k].shape, self.outputs[k]) if given is None else given
