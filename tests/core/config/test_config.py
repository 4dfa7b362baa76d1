"""Configuration files, profiles and the flags that override them."""

# ruff: noqa: F811 (the imported fixtures are arguments too)
import codecs
import enum
import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import attrs
import pytest

from installed import PAGE, command, folder  # noqa: F401
from pages import ROOT
from smallprint import Config, ConfigError, Pipeline, Result
from smallprint.config import structure

EXAMPLE = ROOT / "examples" / "smallprint.toml"
AUTO, REFERENCE = Config.load("auto"), Config.load("reference")


@pytest.fixture
def write(folder):
    def write(text, name="smallprint.toml"):
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def effective(command):
    return lambda *flags: Result.from_json(command("page.html", "--to", "json", *flags).out).config


def test_an_empty_file_is_the_default_profile(write):
    assert Config.load(write("")) == AUTO


def test_tables_merge_and_lists_are_replaced(write):
    write(
        'extends = "reference"\nexits = ["text"]\n[limits]\ndepth = 9\nnodes = 7', "sub/base.toml"
    )
    config = Config.load(
        write('extends = "base.toml"\nexits = ["json"]\nlimits.depth = 8', "sub/a")
    )
    assert (config.extends, config.scope_selectors) == ("reference", REFERENCE.scope_selectors)
    assert (config.exits, config.limits.depth, config.limits.nodes) == (("json",), 8, 7)


def test_three_dots_stand_for_the_rest_of_the_inherited_list(write):
    config = Config.load(write('exclusion_policies = ["hidden", "...", "comments"]'))
    rest = [name for name in AUTO.exclusion_policies if name != "hidden"]
    assert config.exclusion_policies == ("hidden", *rest, "comments")
    assert AUTO.override(exits=["...", "json"]).exits == ("markdown", "json")


def test_the_file_is_found_and_a_named_one_takes_its_place(write, effective):
    write("limits.depth = 50\nlimits.nodes = 60")
    write("limits.depth = 70", "other.toml")
    assert effective().limits.depth == 50
    for flag in ("--config", "--profile"):
        assert effective(flag, "other.toml").limits == attrs.evolve(AUTO.limits, depth=70)
    assert effective("--profile", "smallprint.toml").limits.depth == 50


def test_flags_override_the_file(write, effective, command):
    write('parser = "selectolax"\nscope = "//body"\nexclude = ["//h1"]\nexits = ["text"]')
    config = effective("--parser", "lxml", "--scope", "//article", "--exclude", "//a")
    assert (config.parser, config.scope, config.exclude) == ("lxml", "//article", ("//a",))
    assert "[water]" not in command("page.html").out
    assert "[water]" in command("page.html", "--to", "markdown").out


def test_the_profile_flag_replaces_only_the_root_of_the_chain(write, effective):
    write("limits.depth = 50", "base.toml")
    write('extends = "base.toml"')
    config = effective("--profile", "reference")
    assert (config.extends, config.limits.depth) == ("reference", 50)
    assert config.scope_selectors == REFERENCE.scope_selectors


def test_options_reach_their_component_and_the_result_records_them(write):
    path = write('extends = "reference"\n[options.hidden]\naction = "set-aside"')
    result = Pipeline.from_config(path).run(PAGE)
    assert "Concealed" not in result.text
    assert json.loads(result.to_json())["config"]["options"]["hidden"] == {
        "action": "set-aside",
        "non_prose": "keep",
    }
    assert Pipeline(Result.from_json(result.to_json()).config).run(PAGE) == result


def test_options_that_nothing_reads_get_a_warning(write, command):
    write('exclusion_policies = []\n[options.hidden]\naction = "set-aside"')
    status, _, err = command("page.html", "--profile", "reference")
    assert status == 0
    assert err.count("warning") == 1
    assert "options.hidden: exclusion_policies does not list 'hidden'" in err


def test_batch_paths_are_relative_to_their_file(write, folder):
    config = Config.load(write('[batch]\ninputs = ["pages"]\nout = "out"', "sub/a.toml"))
    assert Path(config.batch.out) == folder / "sub" / "out"


REFUSED = [
    ('parsr = "lxml"', "parsr: unknown key; did you mean 'parser'?"),
    ("scope-selectors = []", "did you mean 'scope_selectors'?"),
    ("[limit]\ndepth = 1", "limit: unknown key; did you mean 'limits'?"),
    ("[limits]\ndept = 1", "limits.dept: unknown key; did you mean 'depth'?"),
    ('[limits]\nparser = "lxml"', "limits.parser: unknown key; it belongs at the top"),
    ("[options.hidden]\nexits = []", "options.hidden.exits: unknown key; it belongs at the top"),
    ('[hidden]\naction = "flag"', "[options.NAME]"),
    ('[[sites]]\nurl = "a.example"', "[[options.site-rules.rules]]"),
    ('limits.depth = "9"', "limits.depth: expected a whole number, not '9'"),
    ("limits.depth = true", "limits.depth: expected a whole number, not true"),
    ("limits.depth = 0", "limits: 'depth' must be > 0"),
    ("limits = 3", "limits: expected a table, not 3"),
    ('exclude_anywhere = "false"', "exclude_anywhere: expected true or false"),
    ('exits = "text"', "exits: expected a list, not 'text'; put it in [brackets]"),
    ('exits = ["text", 3]', "exits[1]: expected a string, not 3"),
    ("exits = []", "'exits'"),
    ("scope = 3", "scope: expected a string, not 3"),
    ("extends = 3", "extends: expected a string, not 3"),
    ('exits = ["text", "markdwn"]', "exits[1]: unknown exit 'markdwn'; did you mean 'markdown'?"),
    ('parser = "LXML"', "parser: unknown parser 'LXML'; did you mean 'lxml'?"),
    ('parser = "zzz"', "choose from lxml, selectolax"),
    ('scope_selectors = ["hidden"]', "that is the name of the exclusion policy 'hidden'"),
    ("[options.small_print]", "options.small_print: unknown component; did you mean 'small-print'"),
    ("options.hidden = 3", "options.hidden: expected a table"),
    ("[options.hidden]\nacton = 1", "options.hidden.acton: unknown key; did you mean 'action'?"),
    ('[options.hidden]\naction = "set_aside"', "did you mean 'set-aside'?"),
    ('[options.notion]\ndry_run = "no"', "options.notion.dry_run: expected true or false"),
    ('[options.small-print]\nphrases.license = ["x"]', "did you mean 'licence'?"),
    ('extends = "referense"', "extends: unknown profile 'referense'; did you mean 'reference'?"),
    ('extends = "./smallprint.toml"', "would extend itself"),
    ('extends = "absent.toml"', "extends: cannot read absent.toml: no such file"),
    ("version = 2\nnovelty = 1", "version: this smallprint reads version 1, not 2"),
    ("parser = lxml", "a string needs quotation marks"),
    ("parser = “lxml”", "use straight quotation marks"),
    ('parser ＝ "lxml"', "U+FF1D"),
    ('exits = ["text"', "not valid TOML"),
    ("exits = " + "[" * 5000, "nest too deeply"),
    (r'batch.out = "C:\Users\me"', "a backslash between double quotes"),
    (r'batch.out = "D:\saved pages"', "a backslash between double quotes"),
    (r'batch.inputs = ["pages\new"]', "batch.inputs[0]: a backslash between double quotes"),
    (r'options.obsidian.vault = "C:\notes"', "options.obsidian.vault: a backslash"),
    ("\n# 配置".encode("gbk"), "line 2 is not UTF-8; save the file as UTF-8"),
    ('parser = "lxml"'.encode("utf-16-le"), "line 1 is not UTF-8"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[text[:40] for text, _ in REFUSED])
def test_a_wrong_file_is_refused_with_the_cause(write, command, text, message):
    write(text)
    status, out, err = command("page.html")
    assert (status, out) == (2, "")
    assert message in err
    assert err.count("\n") == 1


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--profile", "refrence", "did you mean 'reference'?"),
        ("--profile", "'auto'", "quotation marks were read as part of it"),
        ("--profile", "", "unknown profile ''"),
        ("--config", "mine.tml", "did you mean 'mine.toml'?"),
        ("--config", "'mine.toml'", "quotation marks were read as part of its name"),
        ("--config", "reference", "--profile takes a profile"),
        ("--config", "", "--config takes a TOML file"),
        ("--config", ".", "it is a folder"),
        ("--config", "page.html", "page.html: not valid TOML"),
        ("--encoding", "'gbk'", "quotation marks were read as part of it; did you mean 'gbk'?"),
        ("--encoding", "uft-8", "did you mean 'utf-8'?"),
        ("--encoding", "", "unknown encoding ''"),
        ("--parser", "selectolx", "did you mean 'selectolax'?"),
    ],
)
def test_a_wrong_flag_is_refused_with_the_cause(write, command, flag, value, message):
    write("", "mine.toml")
    status, out, err = command("page.html", flag, value)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_saved_on_windows_reads_the_same(write, mark, encoding):
    text = EXAMPLE.read_text("utf-8")
    clean = Config.load(write(text))
    assert Config.load(write(mark + text.replace("\n", "\r\n").encode(encoding))) == clean
    assert Config.load(write(mark + text.replace("\n", "\r").encode(encoding))) == clean


def test_the_example_and_the_manuals_files_are_valid(write):
    manual = (ROOT / "docs" / "configuration.md").read_text("utf-8")
    files = [EXAMPLE.read_text("utf-8"), *re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)]
    assert len(files) > 3
    for text in files:
        assert tomllib.loads(text)
        assert Pipeline.from_config(write(text)).problems == ()
    keys = [field.name for field in attrs.fields(Config) if field.init]
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_an_override_is_checked_like_a_file():
    with pytest.raises(ConfigError, match="exits: expected a list"):
        AUTO.override(exits="json")
    with pytest.raises(ConfigError, match="did you mean 'parser'"):
        AUTO.override(parsr="lxml")


class Colour(enum.Enum):
    RED = "red"


@pytest.mark.parametrize(
    ("kind", "good", "value", "bad"),
    [
        (list[str], ["ab"], ["ab"], "ab"),
        (Sequence[str], ["ab"], ("ab",), "ab"),
        (frozenset[str], ["ab"], frozenset({"ab"}), "ab"),
        (float, 2, 2.0, "2"),
        (int | None, 2, 2, True),
        (int | str, "2", "2", [2]),
        (Path, "a/b", Path("a/b"), 3),
        (Colour, "red", Colour.RED, "rad"),
        (dict[str, int], {"a": 1}, {"a": 1}, {"a": 1.5}),
    ],
)
def test_each_type_of_option_is_strict(kind, good, value, bad):
    assert structure(good, kind) == value
    with pytest.raises(ConfigError, match=r"^size"):
        structure(bad, kind, "size")


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("parser = 'lxm'", "parser"),
        ("exclusion_policies = ['...', 'hiden']", r"exclusion_policies\[\d\]"),
        ("[options.hiden]\naction = 'keep'", "options.hiden"),
        ("[options.hidden]\nacton = 'keep'", "options.hidden.acton"),
    ],
)
def test_an_unknown_component_is_blamed_on_the_file_that_names_it(write, text, key):
    write(text, "base.toml")
    child = write("extends = 'base.toml'\nexits = ['text']\n[options.hidden]\nnon_prose = 'keep'")
    with pytest.raises(ConfigError, match=rf"base\.toml: {key}: unknown"):
        Pipeline.from_config(child)


def test_a_flags_unknown_component_is_not_blamed_on_a_file(write):
    config = Config.load(write("parser = 'selectolax'")).override(parser="lxm")
    with pytest.raises(ConfigError, match=r"^parser: unknown"):
        Pipeline(config)


def test_an_unknown_users_folder_is_no_root(command):
    assert command("mcp", "--root", "~nouser/x").status == 2


def test_a_files_name_in_place_of_a_configuration_says_what_to_call():
    with pytest.raises(ConfigError, match="from_config"):
        Pipeline("smallprint.toml")
