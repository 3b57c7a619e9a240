import pytest

from domain.messages import message
from projections.describe.wording import label
from projections.language.i18n import Language, _, ngettext, reading_in, translated
from service.web.rendering import templates

PHRASES = {
    "%(name)s falls.": "%(name)s이(가) 쓰러진다.",
    "To %(label)s": "%(label)s(으)로",
    "Core": "심부",
    "%(num)s Wound": "부상 %(num)s",
}
KOREAN = Language("ko", PHRASES, stored=PHRASES)


@pytest.mark.parametrize(
    ("name", "particle"),
    [("하나", "가"), ("민준", "이"), ("Hana", "가"), ("Ken", "이"), ("ケン", "이"), ("はな", "가"), ("오니 (3)", "이"),
     ("오니 2", "가"), ("鬼", "이(가)"), ("가이(가)", "가"), ("도깨비(두목)", "가"), ("Guard R", "이"),
     ("Guard B", "가"), ("NPC", "가")],
)  # fmt: skip
def test_a_korean_particle_follows_the_name(name, particle):
    with reading_in(KOREAN):
        assert _("%(name)s falls.", name=name) == f"{name}{particle} 쓰러진다."


@pytest.mark.parametrize(("zone", "said"), [("마을", "마을로"), ("숲", "숲으로"), ("Core", "심부로")])
def test_an_old_logs_sentence_is_translated_with_the_referees_words_in_it(zone, said):
    with reading_in(KOREAN):
        assert label(f"To {zone}") == said


def test_names_and_other_text_stay_as_they_are():
    with reading_in(KOREAN):
        assert translated(message("%(name)s falls.", name="Core")) == "Core가 쓰러진다."
        assert translated("Core") == "Core"
        assert label("Core falls.") == "Core가 쓰러진다."
        assert label("100% mine") == "100% mine"


def test_a_key_from_an_imported_log_cannot_grow_without_end():
    bomb = "x" * 100
    for _level in range(30):
        bomb = message("%(a)s" * 1000 + "%(b)999999999s", a=bomb)
    assert len(str(bomb)) == len(translated(bomb)) == 50_000


def test_only_english_has_plurals():
    def wounds():
        return [ngettext("%(num)s Wound", "%(num)s Wounds", count) for count in (1, 2)]

    assert wounds() == ["1 Wound", "2 Wounds"]
    with reading_in(KOREAN):
        assert wounds() == ["부상 1", "부상 2"]


@pytest.mark.parametrize(
    "source", ['{{ _("%(name)s falls.", name=name) }}', "{% trans %}{{ name }} falls.{% endtrans %}"]
)
def test_a_page_escapes_the_values(source):
    with reading_in(KOREAN):
        assert templates.from_string(source).render(name="<b>민준") == "&lt;b&gt;민준이 쓰러진다."


@pytest.mark.parametrize(("name", "owner"), [("Spears", "Spears'"), ("Boss", "Boss's"), ("Hana", "Hana's")])
def test_an_english_plural_owns_with_an_apostrophe(name, owner):
    assert _("%(unit)s's guard is broken", unit=name) == f"{owner} guard is broken"
