import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.serving import Process

ROOT = Path(__file__).parent.parent


def test_the_readmes_battle_runs_as_it_is_written(tmp_path, needs):
    needs(shutil.which("curl") and shutil.which("jq"), "curl or jq")
    commands = re.search(r"```bash\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    (tmp_path / ".venv").symlink_to(sys.prefix)
    server = Process(str(tmp_path / "battlelog.db"), tmp_path / "log", command="demo", admin_token="")
    try:
        admin = re.search(r"Admin token.*: (\w+)", server.log.read_text())[1]
        commands = commands.replace("the-admin-token", admin).replace("http://127.0.0.1:8000", server.url)
        told = subprocess.check_output(["bash", "-eo", "pipefail", "-c", commands], cwd=tmp_path, text=True)
    finally:
        server.stop()
    assert "Roll 2.1, hana, Breakthrough into Enemy Front" in told
    assert "a rollback to entry 1, which voids 2" in told
    assert "Sound." in told and "a key that you gave" in told


def test_every_link_in_the_manual_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor in [
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                ], (page.name, anchor)
