"""The examples in the README and the manual run, and their links and code names resolve."""

import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from wreckoner import rules
from wreckoner.formats.sheets import read_sheets

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def get_code_blocks(page, language):
    code_blocks = re.findall(rf"(?s)```{language}\n(.*?)```", PAGES[page].read_text("utf-8"))
    assert code_blocks, f"{page} has no {language} example"
    return code_blocks


def run_python(directory, *arguments):
    process = subprocess.run(
        [sys.executable, *arguments], cwd=directory, capture_output=True, encoding="utf-8"
    )
    assert process.returncode == 0, f"{arguments}: {process.stderr}"
    return process.stdout


@pytest.mark.parametrize(
    "page", ["README.md", "library.md", "sharing.md", "map.md", "auto.md", "odds.md", "simulation.md"]
)
def test_the_python_examples_run(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(get_code_blocks(page, "python")), "utf-8")
    run_python(tmp_path, "example.py")


def test_readme_session_prints_the_documented_output(tmp_path):
    for line, expected_output in re.findall(
        r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", get_code_blocks("README.md", "console")[0]
    ):
        output = run_python(tmp_path, "-m", *shlex.split(line))
        assert output == expected_output or not expected_output


@pytest.mark.parametrize("page", ["command-line.md", "combat.md", "d20.md", "ddp.md", "map.md", "auto.md"])
def test_a_pages_first_commands_run(page, tmp_path):
    for line in get_code_blocks(page, "sh")[0].splitlines():
        seed = ["--seed", "1"] if line.startswith("wreckoner new") else []
        assert run_python(tmp_path, "-m", *shlex.split(line), *seed)


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_example_sheet_of_each_game_has_no_ignored_fields(game_id):
    sheets = read_sheets("example.yaml", get_code_blocks(f"{game_id}.md", "yaml")[0].encode(), game_id)
    assert sheets[0].weapons and not [note for note in sheets.notes if "ignored" in note]


@pytest.mark.parametrize("page", PAGES)
def test_every_link_resolves_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text("utf-8")):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.is_file(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def list_architecture_names(pattern):
    inline_code = re.findall(r"`([^`]+)`", PAGES["architecture.md"].read_text("utf-8"))
    names = sorted({text for text in inline_code if re.fullmatch(pattern, text)})
    assert names, f"architecture.md has no name that matches {pattern}"
    return names


@pytest.mark.parametrize("name", list_architecture_names(r"(?!.*\.(py|yaml)$)\w+(\.\w+)+"))
def test_each_dotted_name_in_the_architecture_page_can_be_imported(name):
    assert pkgutil.resolve_name(f"wreckoner.{name}")


def test_each_file_in_the_architecture_page_exists_in_the_project_or_the_model_game():
    directories = [ROOT, ROOT / "src/wreckoner/rules/swn"]
    paths = list_architecture_names(r"[\w/]+\.(py|yaml)")
    assert [
        path for path in paths if not any((directory / path).is_file() for directory in directories)
    ] == []


def test_each_bare_name_in_the_architecture_page_is_defined_in_the_source():
    defined_names = set()
    for path in [ROOT / "setup.py", *ROOT.glob("src/wreckoner/**/*.py")]:
        definitions = re.findall(r"(?m)^ *(?:def |class |self\.)?(\w+)(?:[:(\[]| =)", path.read_text("utf-8"))
        defined_names.update([path.stem, path.parent.name], definitions)
    assert set(list_architecture_names(r"\w+")) - defined_names == set()


@pytest.mark.parametrize("page", PAGES)
def test_every_repository_path_exists(page):
    paths = re.findall(
        r"(?<![\w/-])(?:src|tests|benchmarks)/[\w/]*[a-z/](?:\.py)?\b", PAGES[page].read_text("utf-8")
    )
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_links_to_every_page_of_the_manual():
    linked_pages = set(re.findall(r"\]\(docs/([\w-]+\.md)", PAGES["README.md"].read_text("utf-8")))
    assert linked_pages == PAGES.keys() - {"README.md"}
