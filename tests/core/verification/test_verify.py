import sys

import attrs
import pytest

import smallprint
from pages import article, page
from smallprint import Config, ConfigError, Pipeline, PluginError
from smallprint.cli import main
from smallprint.document import ReadBack
from smallprint.hooks import _registry
from smallprint.verification import verify

MARKUP = page("<article><h1>Fares</h1><p>A day costs <b>£4</b>, in summer only.</p></article>")


@attrs.frozen
class Banner:
    without: str = "\0"
    language: str = "none"

    def render(self, result):
        return f"{self.language}: {result.text.replace(self.without, '')}"

    def read_back(self, result, output):
        return output if self.without == "contract" else ReadBack(output)


class Plugin:
    @smallprint.hookimpl
    def smallprint_exits(self):
        return {"banner": Banner}


def run(**options):
    config = Config.load().override(scope="//article", options={"banner": options})
    return Pipeline(config, plugins=[Plugin()]).run(MARKUP)


def test_a_third_partys_exit_is_read_back():
    assert verify(run()) == []
    [difference] = verify(run(without=" only"))
    assert (difference.exit, difference.xpath) == ("banner", "/html/body/article/p")
    assert verify(run(without=" only"), ["notion"]) == []


def test_a_read_back_that_breaks_its_contract_is_named():
    with pytest.raises(PluginError, match=r"banner.*not a ReadBack"):
        verify(run(without="contract"))


def test_an_exit_without_a_read_back_is_refused():
    with pytest.raises(ConfigError, match="no read-back; choose from markdown, notion"):
        verify(run(), ["json"])


def test_without_cmarkgfm_only_reading_markdown_back_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "cmarkgfm", None)
    result = article("<p>Closed.</p>")
    assert result.render("markdown") == "Closed.\n" and verify(result, ["notion"]) == []
    with pytest.raises(ConfigError, match="pip install cmarkgfm"):
        verify(result)


def test_a_third_partys_options_are_flags(monkeypatch, tmp_path, capsys):
    installed = _registry.Discovery.add_installed
    monkeypatch.setattr(
        _registry.Discovery, "add_installed", lambda self: (installed(self), self.add(Plugin()))
    )
    (file := tmp_path / "page.html").write_text(MARKUP, "utf-8")
    assert main(["--language", "cy", "--to", "banner", str(file)]) == 0
    assert capsys.readouterr().out.startswith("cy: Fares")
    assert main([str(file), "--without", "x"]) == 2
    assert "--without goes with --to banner" in capsys.readouterr().err
    out = tmp_path / "out"
    assert main(["batch", str(file), "--out", str(out), "--max-bytes", "300"]) == 2
    assert "--max-bytes goes with --to chunks" in capsys.readouterr().err
