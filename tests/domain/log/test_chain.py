import msgspec
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.log.format import chain
from tests.support.exports import assert_sound, export_of, resigned
from tests.support.table import ONE, act, battle, elite, lord

CHECK = act("check", "hana", attribute="fate", target_number=11)
text = st.text(st.characters(codec="utf-8"))
json = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | text,
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner),
    max_leaves=10,
)


def test_the_published_vectors():
    link = bytes(range(32))
    assert chain.before(link).hex() == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
    assert [chain.face(link, "abc", k, sides) for k, sides in enumerate((10, 10, 100))] == [2, 10, 12]
    first = chain.chained(chain.ORIGIN, chain.canonical({"seq": 1, "say": "間"}))
    assert first == "89e6df19682e38787240f179281aa37558a912c637786d55fbef36a5a0b94938"


@settings(derandomize=True, database=None, deadline=None)
@given(json)
def test_canonical_json_is_rfc_8785(value):
    assert chain.canonical(value) == rfc8785.dumps(value)


def test_another_implementation_arrives_at_the_same_hashes_and_signature():
    table = battle(lord("hana", name="花\x7f\u2028\t"), elite("oni"), seed=1)
    table.declare(CHECK, say="間")
    assert resigned(export_of(table)) == export_of(table)


def test_the_salt_is_the_latest_nonce_from_a_player():
    table = battle(lord("hana", seat=ONE.id), elite("oni"), seed=1)
    salts = []
    for more in (
        {"nonce": "the GM's"},
        {"nonce": "first", "seat": ONE},
        {"nonce": "the GM's"},
        {"seat": ONE},
    ):
        table.declare(CHECK, **more)
        salts.append(table.entry.body.dice.salt)
    assert salts == ["", "first", "first", "first"]


def test_the_last_link_brings_the_next_anchor():
    table = battle(lord("hana"), elite("oni"), seed=1)
    for _ in range(chain.LINKS + 2):
        table.declare(CHECK)
    anchored = [n for n, line in enumerate(table.lines) if "anchor" in msgspec.json.decode(line)["body"]]
    assert anchored == [0, chain.LINKS]
    assert_sound(table)
