"""One digest for all the secret cues of an entry, from which each can be shown alone.

It is the root of a hash tree that is always full, so neither it nor a cue's path tells how many there are.
"""

from collections.abc import Sequence

from domain.editions import Edition
from domain.log.chain import canonical, digest
from domain.rules.cues import Cue, Prepared, Secret

DEPTH = 6  # room for more cues than an entry can hold


def committed(
    cues: Sequence[Cue], salt: str, seq: int, at: str, edition: int
) -> tuple[str, tuple[Secret, ...]]:
    """The digest, and each cue with its proof, in the order of their writing."""
    salts = _salts(salt)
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
    is_arranged = Edition(edition).secrets_keep_their_order
    return levels[-1][0], tuple(sorted(secrets, key=lambda each: each.salt) if is_arranged else secrets)


def arranged(cues: Sequence[Cue], salt: str) -> tuple[Cue, ...]:
    """As an aside lists them: an earlier one gets a lesser salt, so those that spring prove their order."""
    salts = _salts(salt)[: len(cues)]
    return tuple(cues[sorted(salts).index(each)] for each in salts)


def _salts(salt: str) -> list[str]:
    return [digest(f"{salt}:{n}".encode()) for n in range(2**DEPTH)]


def digest_shown_by(secret: Secret) -> str:
    node = _leaf(secret.prepared.cue, secret.salt)
    for sibling in secret.path:
        node = _parent(node, sibling)
    return node


def _leaf(cue: Cue, salt: str) -> str:
    return digest(canonical({"cue": cue, "salt": salt}))


def _parent(one: str, other: str) -> str:
    return digest("".join(sorted((one, other))).encode())
