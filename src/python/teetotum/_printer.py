"""SymPy expressions in the language of models. Only a study that holds one imports this."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom
from sympy.printing.str import StrPrinter

from ._errors import InputError

_SAME = "sin cos tan asin acos atan atan2 sinh cosh tanh exp log sign floor"
_FUNCTIONS = {getattr(sympy, name): name + "({})" for name in _SAME.split()} | {
    sympy.Abs: "abs({})",
    sympy.Mod: "mod({})",
    sympy.ITE: "if({})",
    sympy.Not: "(not ({}))",
    sympy.UnevaluatedExpr: "({})",
    sympy.ceiling: "(-floor(-({})))",
    sympy.cot: "(1/tan({}))",
    sympy.sec: "(1/cos({}))",
    sympy.csc: "(1/sin({}))",
    sympy.coth: "(1/tanh({}))",
    sympy.sech: "(1/cosh({}))",
    sympy.csch: "(1/sinh({}))",
}
_OF_TWO = {
    sympy.Min: "min({}, {})",
    sympy.Max: "max({}, {})",
    sympy.And: "({} and {})",
    sympy.Or: "({} or {})",
}
_ARITHMETIC = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Rational)
_VARIABLES = (sympy.Symbol, sympy.Indexed, AppliedUndef)

_LONGEST_REPEATED = 60  # characters, beyond which a repeated part gets a definition
_LONGEST_TEXT = 1 << 20  # the library's limit on a whole study


def _is_velocity(expr: Any) -> bool:
    return isinstance(expr, sympy.Derivative) and isinstance(expr.expr, AppliedUndef)


def is_variable(expr: Any) -> bool:
    return isinstance(expr, _VARIABLES) or _is_velocity(expr)


def _spelling(variable: Any) -> str:
    return str(variable.func if isinstance(variable, AppliedUndef) else variable.name)


def name_of(variable: Any) -> str:
    r"""`\theta_{1}` is theta_1, `q[2]` is q2, and `\dot{x}`, `x'` and dx/dt are x_dot."""
    if not is_variable(variable):
        raise InputError(f"{variable} is not a symbol, and so cannot be a name")
    if _is_velocity(variable):
        if variable.derivative_count != 1:
            raise InputError(f"{variable} is an acceleration or higher, which a model cannot use")
        return name_of(variable.expr) + "_dot"
    name = re.sub(r"\\(?:mathrm|mathit|text)\{(\w+)\}", r"\1", _spelling(variable))
    name = re.sub(r"^\\dot\{(.+?)\}(.*)|^(.*)'$", r"\1\2\3_dot", name)
    name = re.sub(r"\\(?=[A-Za-z]++(?!\{))|(?<![A-Za-z])\{|\}", "", name)
    name = re.sub(r"\[(\d+)\]$", r"\1", name)
    if not name.isidentifier() or name in ("and", "or", "not"):
        raise InputError(
            f"the symbol {_spelling(variable)} cannot be a name; rename it with letters, digits "
            "and _, as by subs"
        )
    return name


def parts(expressions: Iterable[Any]) -> Iterator[Any]:
    """Each use of each part. SymPy's own walks would enter a repeated one every time."""
    seen, waiting = set(), list(expressions)
    while waiting:
        yield (part := waiting.pop())
        if part not in seen and not is_variable(part):
            seen.add(part)
            waiting.extend(part.args)


def _time_in(variables: Iterable[Any]) -> Any:
    """The one symbol that all dynamic symbols are functions of, or None."""
    time = None
    for variable in sorted(variables, key=str):
        function = variable.expr if _is_velocity(variable) else variable
        if not isinstance(function, AppliedUndef):
            continue
        if len(function.args) != 1 or not isinstance(function.args[0], sympy.Symbol):
            raise InputError(f"{function} is an undefined function, and not of the time alone")
        if time is not None and function.args[0].name != time.name:
            raise InputError(
                f"{function} is a function of {function.args[0]}, and another is of {time}; "
                "an undefined function must be of the time alone"
            )
        time = function.args[0]
    return time


class Printer(StrPrinter):  # type: ignore[misc]
    """It serves the expressions of one study, so that their names and repeated parts agree."""

    printmethod = None  # or else some classes would print themselves

    def __init__(self, expressions: Iterable[Any]) -> None:
        super().__init__({"order": "none"})  # sorting terms enters every repeated part
        self._uses = Counter(parts(expressions))
        self._time = _time_in(filter(is_variable, self._uses))
        self._spellings: dict[str, object] = {}
        self._texts: dict[tuple[Any, bool], str] = {}
        self._may_define = False
        self.definitions: dict[str, str] = {}

    def name(self, variable: Any) -> str:
        """Refuses two symbols that would come to one name. Assumptions make no difference."""
        if _is_velocity(variable):
            self.name(variable.expr)
            return name_of(variable)
        is_time = self._time is not None and _spelling(variable) == self._time.name
        name = "t" if is_time else name_of(variable)
        if name == "t" and self._time is not None and not is_time:
            raise InputError(f"the time is {self._time}, and so no other symbol can be called t")
        spelling = variable if isinstance(variable, sympy.Dummy) else _spelling(variable)
        if (other := self._spellings.setdefault(name, spelling)) != spelling:
            raise InputError(f"the symbols {other} and {spelling} would both be called {name}")
        return name

    def text(self, expr: Any, may_define: bool) -> str:
        """With `may_define`, long parts that are repeated go to `definitions`."""
        self._may_define = may_define
        return self._print(expr)

    def _print(self, expr: Any, **_: Any) -> str:
        key = (expr, self._may_define)
        if key not in self._texts:
            text = self._print_anew(expr)
            repeated = self._uses[expr] > 1 and len(text) > _LONGEST_REPEATED
            # A definition cannot use the energy.
            if self._may_define and repeated and not re.search(r"\benergy\b", text):
                name = f"_repeated_{len(self.definitions)}"
                self.definitions[name], text = text, name
            if len(text) > _LONGEST_TEXT:
                raise InputError("as text, the expression is beyond the limit of 1 MiB")
            self._texts[key] = text
        return self._texts[key]

    def _print_anew(self, expr: Any) -> str:
        if is_variable(expr):
            return self.name(expr)
        if isinstance(expr, _ARITHMETIC):
            return str(super()._print(expr))
        if isinstance(expr, sympy.Float | sympy.NumberSymbol) and math.isfinite(expr):
            return repr(float(expr))  # also for pi, which a user's name could hide
        if isinstance(expr, BooleanAtom):
            return str(int(bool(expr)))
        if isinstance(expr, sympy.core.relational.Relational):
            return f"({self._print(expr.lhs)} {expr.rel_op} {self._print(expr.rhs)})"
        if expr.func in _FUNCTIONS and (expr.func != sympy.log or len(expr.args) == 1):
            return _FUNCTIONS[expr.func].format(", ".join(map(self._print, expr.args)))
        if expr.func in _OF_TWO:
            return reduce(_OF_TWO[expr.func].format, map(self._print, expr.args))
        if isinstance(expr, sympy.Heaviside):
            return f"({self._print(expr.rewrite(sympy.Piecewise, deep=False))})"
        if isinstance(expr, sympy.Piecewise):
            return self._print_pieces(expr.args)
        if isinstance(expr, sympy.Derivative | sympy.Sum | sympy.Product | sympy.Integral):
            raise InputError(f"a model cannot use a {expr.func.__name__}; evaluate it by doit()")
        what = f"the function {expr.func.__name__}" if expr.args else f"SymPy's {expr!s:.40}"
        raise InputError(f"a model cannot use {what}")

    def _print_pieces(self, pieces: Any) -> str:
        if pieces[-1].cond != sympy.true:
            raise InputError("a Piecewise needs a last piece for all else, as in (0, True)")
        opened = [f"if({self._print(p.cond)}, {self._print(p.expr)}, " for p in pieces[:-1]]
        return "".join(opened) + self._print(pieces[-1].expr) + ")" * len(opened)
