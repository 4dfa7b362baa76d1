import json
from pathlib import Path
from typing import Literal

import attrs
import pytest

import smallprint
from pages import page
from smallprint.cli import main
from smallprint.hooks import _registry


@attrs.frozen(kw_only=True)
class Wiki:
    """Send 100% of a page to a wiki."""

    space: str = attrs.field(metadata={"help": "where 100% of it goes"})
    retries: int | None = None
    notify: bool = True
    labels: tuple[str, ...] = ()
    access: Literal["open", "closed"] = "open"
    url: str = "own"
    headers: dict[str, str] = attrs.field(factory=dict)

    def publish(self, result, progress):
        progress("one step")
        return json.dumps(attrs.asdict(self))


class Plugin:
    @smallprint.hookimpl
    def smallprint_publishers(self):
        return {"wiki": Wiki, "obsidian": Wiki}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("vault").mkdir()
    Path("page.html").write_text(page("<article><h1>Tea</h1><p>Steep it briefly.</p></article>"))
    collect = _registry.Registry.__init__
    monkeypatch.setattr(
        _registry.Registry, "__init__", lambda self, _=(): collect(self, [Plugin()])
    )


def test_the_place_goes_to_standard_output_and_progress_to_standard_error(capsys):
    words = ["page.html", "--vault", "vault", "--url", "https://site.example/tea"]
    assert main(["publish", "obsidian", *words]) == 0
    out, err = capsys.readouterr()
    assert 'url: "https://site.example/tea"' in Path(out.strip()).read_text()
    assert "smallprint: wrote Tea.md" in err


def test_options_are_flags_over_the_configuration(capsys):
    Path("smallprint.toml").write_text('[options.wiki]\nspace = "docs"\nretries = 1\n')
    flags = "--retries 3 --no-notify --labels a --labels b --access closed --url https://a.example/"
    assert main(["publish", "wiki", "page.html", *flags.split()]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "space": "docs",
        "retries": 3,
        "notify": False,
        "labels": ["a", "b"],
        "access": "closed",
        "url": "own",
        "headers": {},
    }


def test_a_name_in_use_is_reached_through_its_package(capsys):
    assert main(["publish", "Plugin:obsidian", "page.html", "--space", "x"]) == 0
    assert json.loads(capsys.readouterr().out)["space"] == "x"


@pytest.mark.parametrize(
    ("words", "expected"), [([], "Send 100% of a page"), (["wiki"], "where 100% of it goes")]
)
def test_help(capsys, words, expected):
    with pytest.raises(SystemExit):
        main(["publish", *words, "--help"])
    assert expected in capsys.readouterr().out


@pytest.mark.parametrize(("name", "missing"), [("wiki", "space"), ("obsidian", "--vault")])
def test_a_missing_option_is_wrong_usage(capsys, name, missing):
    assert main(["publish", name, "page.html"]) == 2
    assert missing in capsys.readouterr().err


def test_a_held_page_is_not_published(capsys):
    assert main(["publish", "obsidian", "page.html", "--vault", "vault", "--scope", "//nav"]) == 3
    assert capsys.readouterr().out == ""
    assert list(Path("vault").iterdir()) == []
