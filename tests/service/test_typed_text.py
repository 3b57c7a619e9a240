"""Posts, documents and exports as people type and save them, and as nobody would."""

import os
import subprocess
import tracemalloc

import pytest

from domain.errors import Rejected
from domain.log.audit.audit import Auditor
from service.app.documents import documents
from service.app.play.imports import MAX_IMPORT_LINE
from service.web.display.markdown import markdown
from tests.bench import fuzz
from tests.bench.long_log import export_of_length
from tests.support.serving import BATTLELOG
from tests.support.table import elite, lord


@pytest.mark.parametrize(
    ("post", "shown"),
    [
        ("[花]: 退け！", "[花]: 退け！"),
        ("[花](小声)", "[花](小声)"),
        ("花は**「退け！」**と叫ぶ。", "花は<strong>「退け！」</strong>と叫ぶ。"),
        ("**용어(term)**를 ~~「否」~~だ", "<strong>용어(term)</strong>를 <s>「否」</s>だ"),
        ("**花は*強く*言う**。 2 * 3 * 4", "<strong>花は<em>強く</em>言う</strong>。 2 * 3 * 4"),
        ("[map](https://example.org/)", '<a href="https://example.org/">map</a>'),
        ("```退け", "```退け"),
        (">" * 20 + " <deep>", "&gt;" * 20 + " &lt;deep&gt;"),
    ],
)
def test_a_post_keeps_its_words(post, shown):
    assert markdown(post) == f"<p>{shown}</p>\n"


def test_a_link_reference_is_not_repeated():
    post = "[a]: https://example.org/" + "x" * 5000 + "\n\n" + "[a]" * 900
    assert len(markdown(post)) < 2 * len(post)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("units:\n  - id: hana\n    name：Hana\n    side: ally", "line 3 has a full-width colon"),
        ("name：Duel\nunits: []", "line 1 has a full-width colon"),
        ("units:\n  - {id: hana, name：Hana}", "line 2 has a full-width colon"),
        ("units:\n  - id:hana\n    side: ally", "line 2 needs a space after its colon"),
        ("units:\n  - id: hana\n    name Hana\n    side: ally", "line 3 needs a colon"),
        ("name: Act 1: the ford", "line 1 is indented wrongly, or has a second colon"),
        ('name: "Duel\nunits: []\n', "line 1 opens a quote"),
        ("units:\n  - {id: hana\n  - {id: oni}", "line 2 opens a {"),
        ("name: 花花花\nunits: \x07", "line 2 holds a control character"),
        (
            "units:\n- id: a\n- id: b\n  side: ally\n  side: ally",
            "units[1].side: is given twice, on lines 4 and 5",
        ),
        ("units:\n- {name: 花}\n- name: 番兵 #2", "units[1].name: on line 3 a # begins a comment"),
    ],
)
def test_yaml_is_told_its_fault_by_line(text, says):
    with pytest.raises(Rejected) as refusal:
        documents.parse(text.encode(), "yaml")
    assert says in refusal.value.detail


def test_yaml_that_only_looks_wrong_is_read():
    text = """
    a: {b: &b {<<: &base {side: ally, name: A}, name: "Guard #2"}}  #1
    c: {<<: *b, label: 第一幕：渡し}
    name: Hana # 2 wounds
    wounds: 3 #4 before
    """
    guard = {"side": "ally", "name": "Guard #2"}
    assert documents.parse(text.encode(), "yaml") == {
        "a": {"b": guard}, "c": guard | {"label": "第一幕：渡し"}, "name": "Hana", "wounds": "3",
    }  # fmt: skip


def test_json_names_the_unit_that_has_a_key_twice():
    with pytest.raises(Rejected, match="side: is given twice in 'hana'"):
        documents.parse(b'{"units": [{"id": "hana", "side": "ally", "side": "enemy"}]}')


@pytest.mark.parametrize(
    ("text", "says"), [(b'{"a": [1,\n]}', "the comma after"), (b"// A\n{}", "no comments")]
)
def test_json_is_told_what_other_languages_allow(text, says):
    with pytest.raises(Rejected, match=says):
        documents.parse(text)


def test_toml_is_measured_outside_its_text():
    dots = "a." * 50 + "[" * 50
    text = " " * 100_000 + f'a = "{dots}" # {dots}\nb = """\n{dots}\n"""\nc = \'{dots}\''
    assert documents.parse(text.encode(), "toml") == {"a": dots, "b": f"{dots}\n", "c": dots}
    with pytest.raises(Rejected, match="nested"):
        documents.parse(b"a = {" + b'"b.c" . ' * 40 + b"d = 1}", "toml")


def test_a_files_name_gives_its_format_whatever_an_editor_added():
    names = ("duel.yaml.txt", "Duel.TOML.TXT", "yaml.json.txt", "application/yaml; charset=utf-8")
    assert list(map(documents.format_of, names)) == ["yaml", "toml", "json", "yaml"]


@pytest.mark.parametrize("end", [b"\r", b"\r\r\n", b"\n \n"])
def test_an_export_verifies_with_any_line_end(end):
    assert Auditor().audit([export_of_length(3, "log").replace(b"\n", end)]).verdict == "sound"


def test_a_line_of_empty_objects_is_refused_before_it_is_built(gm):
    line = b'{"seq":1,"hash":"","body":[' + b"{}," * 1_000_000 + b"{}]}"
    tracemalloc.start()
    report = Auditor().audit([line])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (report.verdict, peak < 3 * len(line)) == ("unsound", True)
    too_long = b"\n" + b"x" * (MAX_IMPORT_LINE + 1)
    assert gm.send("POST", f"/campaigns/{gm.campaign}/imports", content=too_long).status_code == 413


def test_replay_prints_any_name_on_any_console(gm):
    export = gm.export(gm.battle(lord("hana", name="花"), elite("oni")))
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run([BATTLELOG, "replay", "-"], input=export, env=env, capture_output=True)
    assert (run.returncode, rb"\u82b1" in run.stdout) == (4, True), run.stderr


@pytest.mark.parametrize("name", fuzz.TARGETS)
def test_mangled_input_is_read_or_refused_in_little_memory(name):
    assert fuzz.run(name, seed=1, cases=60, longest=5_000, memory=True).bytes < 20_000_000
