"""One digest for all the secret cues of an entry, from which each can be shown alone.

It is the root of a hash tree that is always full, so neither it nor a cue's path tells how many there are.
"""

from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from domain.log.format.chain import canonical, digest
from domain.rules.cues import Cue, Prepared, Secret

DEPTH = 6  # room for more cues than an entry can hold


def committed(cues: Sequence[Cue], salt: str, seq: int, at: str) -> tuple[str, tuple[Secret, ...]]:
    """The digest, and each cue with its proof."""
    salts = [digest(f"{salt}:{n}".encode()) for n in range(2**DEPTH)]
    leaves = [_leaf(cue, own) for cue, own in zip(cues, salts, strict=False)]
    levels = [sorted([*leaves, *salts[len(cues) :]])]
    while len(level := levels[-1]) > 1:
        levels.append([_parent(*level[n : n + 2]) for n in range(0, len(level), 2)])

    def path(place: int) -> tuple[str, ...]:
        return tuple(level[(place >> height) ^ 1] for height, level in enumerate(levels[:-1]))

    secrets = (
        Secret(Prepared(cue, seq, at), salts[n], path(levels[0].index(leaves[n])))
        for n, cue in enumerate(cues)
    )
    return levels[-1][0], tuple(secrets)


def numbered(cues: Sequence[Cue], salt: str) -> tuple[Cue, ...]:
    """With a rising `order`. Its start and its steps are random, so that it does not tell how many there are."""
    draws = [int(digest(f"{salt}:order:{n}".encode()), 16) for n in range(len(cues) + 1)]
    steps = (1 + (draw >> 8) % 2 ** (10 + draw % 24) for draw in draws[2:])
    orders = accumulate(steps, initial=1 + draws[0] % 2**50)
    return tuple(replace(cue, order=order) for cue, order in zip(cues, orders, strict=False))


def digest_shown_by(secret: Secret) -> str:
    node = _leaf(secret.prepared.cue, secret.salt)
    for sibling in secret.path:
        node = _parent(node, sibling)
    return node


def _leaf(cue: Cue, salt: str) -> str:
    return digest(canonical({"cue": cue, "salt": salt}))


def _parent(one: str, other: str) -> str:
    return digest("".join(sorted((one, other))).encode())
