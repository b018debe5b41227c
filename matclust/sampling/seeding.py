"""rng, and the old seeding forms of rand and randn."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from matclust._compat.arrays import vector
from matclust._compat.options import Choices
from matclust._compat.outputs import outputs
from matclust._compat.scalars import shown, whole_number
from matclust.errors import InputError
from matclust.sampling import _stream as stream

_SEED_WORDS = Choices.of(
    "The seed of rng", "MATLAB:rng:badFirstOpt", "default", "shuffle", "twister"
)
_BAD_SEED = "MATLAB:rng:badSeed"
_BAD_SETTINGS = "MATLAB:rng:badSettings"

LEGACY_NAMES = ("seed", "state", "twister")


class Settings(NamedTuple):
    """What `rng` returns and takes back."""

    Type: str
    Seed: int
    State: Any

    def __repr__(self) -> str:
        state = "<2 generators>" if self.Type == "Legacy" else "<625 uint32>"
        return f"Settings(Type={self.Type!r}, Seed={self.Seed}, State={state})"


def rng(seed: Any = None, generator: Any = None, *, nargout: int | None = None) -> Any:
    """Seed, save or restore the random stream that all of matclust's functions share.

    ::

        rng(seed)    rng(seed, 'twister')    rng('default')    rng('shuffle')
        s = rng()    rng(s)                  old = rng(seed)

    Write ``s = rng()`` with its brackets. NumPy's own random state is neither read nor changed.

    Parameters
    ----------
    seed : int, str or Settings, optional
        A whole number below 2^32; 'default', which is seed 0 and where every Python process
        starts; 'shuffle', a seed from the clock; or saved settings. Any seed also undoes the old
        forms, such as ``rand('seed', 0)``.
    generator : {'twister'}, optional
        MATLAB's default, the Mersenne Twister.

    Returns
    -------
    s : Settings
        The settings before the call: Type, Seed and State.

    See Also
    --------
    rand, randn, randi, randperm

    Examples
    --------
    >>> from matclust import rand
    >>> rng(1)
    >>> s = rng()
    >>> first = rand()
    >>> rng(s)
    >>> round(first, 4), rand() == first
    (0.417, True)
    """
    wanted = outputs("rng", 1, nargout)
    if generator is not None:
        _check_generator(generator)
    before = _settings() if wanted.count or seed is None else None
    if isinstance(seed, str):
        from_clock = _SEED_WORDS.match(seed) == "shuffle"
        stream.seed(time.time_ns() // 1000 % (1 << 32) if from_clock else 0)
    elif isinstance(seed, Mapping) or hasattr(seed, "State"):
        _restore(seed)
    elif seed is not None:
        stream.seed(_seed_number(seed))
    return wanted.give(before)


def _settings() -> Settings:
    seed, state = stream.get_state()
    return Settings("Legacy" if isinstance(state, dict) else "twister", seed, state)


def _check_generator(name: Any) -> None:
    if not (isinstance(name, str) and name and "twister".startswith(name.lower())):
        raise InputError(
            "matclust:rng:UnknownGenerator",
            f"The generator cannot be {shown(name)}: there is only 'twister', MATLAB's default.",
        )


def _seed_number(seed: Any) -> int:
    whole = whole_number(seed, "The seed", _BAD_SEED, least=0)
    if whole >= 1 << 32:
        raise InputError(_BAD_SEED, f"The seed must be below 2^32; it is {shown(seed)}.")
    return whole


def _restore(settings: Any) -> None:
    name, seed, state = (
        settings.get(field) if isinstance(settings, Mapping) else getattr(settings, field, None)
        for field in Settings._fields
    )
    if not (name == "Legacy" and isinstance(state, dict) and set(state) == {"rand", "randn"}):
        _check_generator(name)
        state = vector(state, "The State of the settings")
    seed = _seed_number(seed)
    try:
        stream.set_state(seed, state)
    except ValueError:
        raise InputError(
            _BAD_SETTINGS,
            "The settings must be as rng returned them, with 625 whole numbers in State.",
        ) from None


def legacy_form(function: str, name: str, *values: Any) -> Any:
    """`rand('state', s)` seeds or restores an old generator; `rand('state')` gives its state."""
    from matclust.sampling._legacy import GENERATORS

    call, kind = f"{function}({name!r}, s)", GENERATORS[function].get(name.lower())
    if kind is None or len(values) > 1:
        forms = " or ".join(f"{function}({each!r}, s)" for each in GENERATORS[function])
        raise InputError("MATLAB:rand:unknownOption", f"To seed {function}, write {forms}.")
    if not values:
        current = stream.current_generator(function)
        return (current if type(current) is kind else kind(0)).get_state()
    state = vector(values[0], f"In {call}, s")
    if len(state) == 1:
        if not state[0] >= 0:
            raise InputError(_BAD_SEED, f"In {call}, s must be 0 or more; it is {state[0]:g}.")
        # Scripts seed from the clock, as in sum(100*clock), so a fraction is dropped.
        generator = kind(int(min(state.item(), (1 << 32) - 1)))
    else:
        generator = kind(0)
        try:
            generator.set_state(state)
        except (AttributeError, ValueError):
            raise InputError(
                _BAD_SETTINGS,
                f"In {call}, s must be one number, or what {function}({name!r}) returned.",
            ) from None
    stream.set_legacy_generator(function, generator)
    return None
