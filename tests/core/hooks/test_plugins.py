"""Finding, listing and choosing plugins, and what is said when one is broken."""

# ruff: noqa: F811 (the imported fixtures are arguments too)
import json
from importlib.metadata import entry_points

import pytest

import smallprint
from installed import command, folder, install  # noqa: F401

pytestmark = pytest.mark.usefixtures("folder")

SHOUT = '''
@attrs.frozen
class Shout:
    """Capitals only."""
    ending: str = "!"
    def render(self, result):
        return result.text.upper()[:3] + self.ending
'''
HOOK = "@smallprint.hookimpl\ndef smallprint_exits():\n    return {}\n"


def offering(name="shout", value="Shout"):
    return SHOUT + HOOK.format(f"{{{name!r}: {value}}}")


def test_the_list_gives_package_version_and_options(install, command):
    install("acme-tools", offering())
    status, out, err = command("plugins")
    assert (status, err) == (0, "")
    assert 'shout acme-tools 1.2 Capitals only. ending: str = "!"' in " ".join(out.split())
    listed = json.loads(command("plugins", "--json").out)["components"]
    by_name = {(entry["kind"], entry["name"]): entry for entry in listed}
    assert by_name["exit", "shout"]["options"] == [
        {"name": "ending", "type": "str", "required": False, "default": "!"}
    ]
    assert by_name["parser", "lxml"]["version"] == smallprint.__version__


def test_the_built_in_plugins_pass_the_checks_that_others_get():
    modules = [entry.load() for entry in entry_points(group="smallprint")]
    # Each is now both installed and given, and is no rival of itself.
    assert modules and smallprint.Pipeline(plugins=modules).problems == ()


def test_a_plugin_is_chosen_by_flag_or_file(install, command, folder):
    install("acme-tools", offering())
    assert command("page.html", "--to", "shout").out == "TEA!"
    (folder / "smallprint.toml").write_text('exits = ["shout"]\n[options.shout]\nending = "?"')
    assert command("page.html").out == "TEA?"


BROKEN = {
    "import error": ("import absent_module", "failed to import: ModuleNotFoundError"),
    "syntax error": ("def (", "failed to import: SyntaxError"),
    "exit at import": ("print('bye'); sys.exit(0)", "failed to import: SystemExit"),
    "misspelt": (
        "@smallprint.hookimpl\ndef smallprint_exit(): ...",
        "unknown hook smallprint_exit; did you mean 'smallprint_exits'?",
    ),
    "misspelt prefix": (
        "@smallprint.hookimpl\ndef small_print_parsers(): ...",
        "did you mean 'smallprint_parsers'?",
    ),
    "half a name": (
        "@smallprint.hookimpl\ndef smallprint_policies(): ...",
        "did you mean 'smallprint_exclusion_policies'?",
    ),
    "no prefix": ("@smallprint.hookimpl\ndef exits(): ...", "did you mean 'smallprint_exits'?"),
    "no marker": ("def smallprint_exits(): ...", "smallprint_exits lacks the @smallprint.hookimpl"),
    "no marker beside a sound hook": (
        HOOK.format("{}") + "def smallprint_link_resolver(): ...",
        "did you mean 'smallprint_link_resolvers'?",
    ),
    "no marker or prefix": ("def link_resolvers(): ...", "'smallprint_link_resolvers'?"),
    "another project's marker": (
        "import pluggy\n@pluggy.HookimplMarker('other')\ndef smallprint_exits(): ...",
        "lacks the @smallprint.hookimpl",
    ),
    "no hooks": ("", "it has no hooks"),
    "arguments": (
        "@smallprint.hookimpl\ndef smallprint_exits(config): ...",
        "a hook is declared wrongly",
    ),
    "hook raises": (HOOK.format("1 / 0"), "smallprint_exits failed: ZeroDivisionError"),
    "hook exits": (HOOK.format("sys.exit(4)"), "smallprint_exits failed: SystemExit: 4"),
    "no return": (HOOK.format(""), "must return a dict"),
    "a list": (SHOUT + HOOK.format("[Shout]"), "must return a dict"),
    "an instance": (offering(value="Shout()"), "not as an instance"),
    "plain class": (offering(value="dict"), "@attrs.frozen"),
    "wrong kind": (offering(value="smallprint.Limits"), "has no render method"),
    "unusable name": (offering("../x"), "needs a name"),
    "the reviewer's name": (offering("reviewer"), "reserves"),
    "a path for a suffix": (offering() + "Shout.suffix = '/../x'", "needs a suffix"),
    "a built-in's name": (offering("json"), "such as 'acme-tools:json'"),
}


@pytest.mark.parametrize(("source", "message"), BROKEN.values(), ids=BROKEN)
def test_a_broken_plugin_is_named_and_changes_no_result(install, command, source, message):
    words = ("page.html", "--profile", "reference", "--to", "json")
    before = command(*words)
    install("acme-tools", source)
    after = command(*words)
    assert (after.status, after.out) == (0, before.out)
    (warning,) = [line for line in after.err.splitlines() if "warning" in line]
    assert "acme-tools" in warning
    assert message in warning
    assert warning in command("plugins").err


def test_a_misspelt_entry_point_group_is_named(install, command):
    install("acme-tools", offering(), group="smallprint.plugins")
    assert "acme-tools: its entry-point group is 'smallprint.plugins'" in command("plugins").err


def test_an_entry_point_that_names_the_hook_is_named(install, command):
    install("acme-tools", offering(), target=":smallprint_exits")
    assert "acme-tools: it has no hooks" in command("plugins").err


def test_helpers_are_not_taken_for_hooks(install, command):
    install("acme-tools", offering() + "def exits(): ...\ndef parse(): ...\nfrom sys import exit")
    assert command("plugins").err == ""


def test_choosing_from_a_broken_plugin_gives_the_cause(install, command):
    install("acme-tools", "import absent_module")
    status, _, err = command("page.html", "--to", "shout")
    assert status == 2
    assert "absent_module" in err.splitlines()[-1]


def test_one_bad_component_spares_the_others(install, command):
    install("acme-tools", SHOUT + HOOK.format("{'bad': 1, 'shout': Shout}"))
    assert command("page.html", "--to", "shout").out == "TEA!"


def test_a_shared_name_needs_its_package(install, command, folder):
    install("acme-tools", offering())
    install("rival-tools", offering().replace("upper", "lower"))
    status, _, err = command("page.html", "--to", "shout")
    assert status == 2
    assert "packages acme-tools and rival-tools each offer the exit 'shout'" in err
    (folder / "smallprint.toml").write_text('[options.shout]\nending = "?"')
    assert command("page.html", "--to", "acme-tools:shout").out == "TEA?"
    assert command("page.html", "--to", "rival-tools:shout").out == "tea?"


def test_a_built_in_keeps_its_table_of_options(install, command, folder):
    install("acme-tools", offering("hidden"))
    (folder / "smallprint.toml").write_text('[options.hidden]\nending = "?"')
    assert "options.hidden.ending: unknown key" in command("page.html").err
    (folder / "smallprint.toml").write_text('[options."acme-tools:hidden"]\nending = "?"')
    assert command("page.html", "--to", "hidden").out == "TEA?"


KINDS = {
    "parsers": ("parse", 'parser = "x"'),
    "scope_selectors": ("select", 'scope_selectors = ["x"]'),
    "exclusion_policies": ("decide", 'exclusion_policies = ["x"]'),
    "link_resolvers": ("resolve", 'link_resolvers = ["x"]'),
    "exits": ("render", 'exits = ["x"]'),
}


def component(kind, body, extra=""):
    return (
        f"@attrs.frozen\nclass X:\n    {extra}\n"
        f"    def {KINDS[kind][0]}(self, *_):\n        {body}\n"
        f"@smallprint.hookimpl\ndef smallprint_{kind}():\n    return {{'x': X}}\n"
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("body", "message"),
    [("1 / 0", "ZeroDivisionError"), ("sys.exit(0)", "SystemExit"), ("return 7", "TypeError")],
)
def test_a_component_that_fails_is_named(install, command, folder, kind, body, message):
    install("acme-tools", component(kind, body))
    (folder / "smallprint.toml").write_text(f'extends = "reference"\n{KINDS[kind][1]}')
    status, out, err = command("page.html")
    assert (status, out) == (1, "")
    assert f"'x' of package acme-tools failed: {message}" in err


@pytest.mark.parametrize("options", ["", "[options.x]\nsize = 1"])
@pytest.mark.parametrize(
    "extra",
    [
        "size: int = 0\n    def __attrs_post_init__(self): 1 / 0",
        "size: int = 0\n    def __attrs_post_init__(self): sys.exit(0)",
        "size: 'Undefined'",
    ],
)
def test_a_component_that_cannot_be_built_is_named(install, command, folder, extra, options):
    install("acme-tools", component("exits", "return ''", extra))
    (folder / "smallprint.toml").write_text(f'exits = ["x"]\n{options}')
    status, _, err = command("page.html")
    assert status == 1
    assert "exit 'x' of package acme-tools failed" in err


def test_an_error_class_of_the_plugins_own_is_named(install, command):
    error = "class Odd(smallprint.InputError):\n    def __init__(self): super().__init__('odd')\n"
    install("acme-tools", error + component("exits", "raise Odd"))
    assert "exit 'x' of package acme-tools: odd" in command("page.html", "--to", "x").err


def test_a_missing_option_is_named(install, command):
    install("acme-tools", component("exits", "return ''", "size: int"))
    status, _, err = command("page.html", "--to", "x")
    assert status == 2
    assert "options.x.size: missing (exit 'x' of package acme-tools)" in err


def test_a_result_names_the_packages_that_made_it(install, command, folder):
    install("acme-tools", component("exclusion_policies", "return ()"))
    (folder / "smallprint.toml").write_text('exclusion_policies = ["...", "x"]')
    assert json.loads(command("page.html", "--to", "json").out)["versions"]["acme-tools"] == "1.2"
