"""Every shape of call, with the outputs it takes. Runs as a script, so any Python can try it."""

import contextlib
import functools
import sys

from matclust._compat.outputs import outputs

seen = []


def f(*args, nargout=None, **keywords):
    wanted = outputs("f", 3, nargout)
    seen.append(wanted.count)
    return wanted.give("ab", 2, 3)


def pair(*values):
    return values


def from_loop():
    for _ in range(2):
        return f()


def from_with():
    with contextlib.nullcontext():
        return f()


def from_handler():
    try:
        raise KeyError
    except KeyError:
        return f()


def from_finally():
    try:
        return f()
    finally:
        if seen:
            pair(1)


def by_name():
    result = f()
    return result


class Holder:
    def method(self):
        return f() if seen is not None else None


NAMES = {
    "f": f,
    "pair": pair,
    "module": sys.modules[__name__],
    "functools": functools,
    "partial": functools.partial(f, 1),
    "yes": True,
    "xs": [1, 2],
}
SHAPES = {
    "a = f()": [1],
    "a, b = f()": [2],
    "[a, b, c] = f(1, key=2)": [3],
    "[a] = f(); assert a == 'ab'": [1],
    "a, *rest = f()": [3],
    "f()": [0],
    "f(f())": [1, 0],
    "a, b = f(f(), f())": [1, 1, 2],
    "a, b = f(), f()": [1, 1],
    "a, b = f(*xs, **{'key': 1})": [2],
    "a, b = f()[:2]": [1],
    "a, b = f(nargout=2)": [2],
    "a = f(nargout=3); assert a == ('ab', 2, 3)": [3],
    "a = f(nargout=0); assert a is None": [0],
    "a, b = f(nargout=1)": [1],
    "a, b = f() if yes else f()": [2],
    "a, b = f() if not yes else f()": [2],
    "a, b = f(1 if yes else 2, yes and 3, [x for x in xs])": [2],
    "a, b = module.f(1)": [2],
    "a, b = getattr(module, 'f')(1)": [2],
    "a, b = {'k': f}['k'](1)": [2],
    "g = f; a, b = g()": [2],
    "a, b = partial()": [2],
    "a, b = functools.partial(f, 1)()": [2],
    "a, b = [f(x) for x in xs]": [1, 1],
    "a, b = map(f, xs)": [1, 1],
    "a, b = list(map(f, xs))": [1, 1],
    "a, b = tuple(map(f, xs if yes else [x for x in xs]))": [1, 1],
    "a, b = sorted(xs, key=f)": [1, 1],
    "a, b = pair(*map(f, xs))": [1, 1],
    "a, b = functools.reduce(f, xs)": [1],
    "r = a, b, c = f()": [3],
    "a, b = r = f()": [2],
    "r = s = a, b = f()": [2],
    "r = s = f()": [1],
    "a, b = (r := f())": [2],
    "(r := f())": [1],
    "f() or 1": [1],
    "from collections import deque; a, b = deque(map(f, xs))": [1, 1],
    "out = []; out.extend(map(f, xs))": [1, 1],
    "a, b = (lambda: f())()": [2],
    "a, b = (lambda: (lambda: f())())()": [2],
    "a = (lambda: f())()": [1],
    "(lambda: f())()": [0],
    "a, b = (lambda: f() + '')()": [1],
    "a, b = (lambda: f().upper())()": [1],
    "a, b = (lambda: f()[0 if yes else 1 :])()": [1],
    "a, b = list(map(lambda x: f(x), xs))": [1, 1],
    "a, b = eval('f()')": [1],
    "a, b = module.from_loop()": [2],
    "a, b = module.from_with()": [2],
    "a, b = module.from_handler()": [2],
    "a, b = module.from_finally()": [2],
    "a, b = module.Holder().method()": [2],
    "h = module.Holder(); a, b = h.method()": [2],
    "a, b = module.by_name()": [1],
}


def counts(line, mode="exec"):
    seen.clear()
    exec(compile(line, "<shape>", mode), dict(NAMES))
    return list(seen)


def misses():
    """The shapes counted wrongly, at module level or in a loop hot enough to be specialised."""
    wrong = [] if counts("f(nargout=None)\n", "single") == [0] else ["a notebook's last line"]
    for line, expected in SHAPES.items():
        loop = f"def run():\n for _ in range(200):\n  {line}\nrun()"
        if counts(line) != expected or counts(loop) != expected * 200:
            wrong.append(line)
    return wrong


if __name__ == "__main__":
    sys.exit("\n".join(misses()) or 0)
