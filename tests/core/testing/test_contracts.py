"""Our own components pass `smallprint.testing`, and its checks catch what they claim to."""

import socket
import subprocess
import sys
from contextlib import suppress
from itertools import count
from typing import get_args

import attrs
import pytest

from smallprint import Decision, Limits, Resolution, Scope, document, testing
from smallprint.hooks._registry import Registry
from smallprint.parsers._lxml import LxmlParser
from smallprint.testing import ContractError

OURS = [offer for offer in Registry().offers if offer.package == "smallprint"]
REPORTS = ("audit", "links")
RULE = {"url": "example.com", "scope": "main", "keep": ["footer"], "set_aside": ["nav", "//li"]}


@pytest.mark.parametrize("offer", OURS, ids=str)
def test_our_components_keep_their_contracts(offer, tmp_path):
    options = {
        "site-rules": {"rules": [RULE], "check_set_aside": True},
        "notion": {"dry_run": True},
        "obsidian": {"vault": str(tmp_path)},
    }
    component = Registry().create(offer.kind, offer.name, options).instance
    check = getattr(testing, f"check_{offer.kind.replace(' ', '_')}")
    check(component, **({"report": True} if offer.name in REPORTS else {}))


def test_our_plugins_load_cleanly():
    assert [problem for problem in Registry().problems if "package smallprint:" in problem] == []
    assert len({offer.kind for offer in OURS}) == 8


def test_the_samples_hold_every_kind_of_block():
    whole = double("select", lambda page: Scope(page.root))
    results = [testing.run(page, whole) for page in testing.SAMPLES.values()]
    seen = {type(block) for result in results for block in document.walk(result.document.blocks)}
    assert seen == set(get_args(document.Block))


def test_the_checks_need_no_test_framework():
    code = "import sys, smallprint.testing; sys.exit('pytest' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def double(method, act):
    cls = attrs.make_class("Double", {}, frozen=True, class_body={method: staticmethod(act)})
    return cls()


def paragraphs(blocks):
    for block in blocks:
        if isinstance(block, document.Paragraph):
            yield document.inline_text(block.inlines, labels=True)
        else:
            yield from paragraphs(document.simplify(block))


def everything(result):
    parts = document.reading(result)
    notes = [block for note in parts.footnotes for block in note.blocks]
    return "\n".join(paragraphs((*parts.blocks, *notes, *parts.notices)))


def test_an_exit_that_knows_only_paragraphs_loses_nothing():
    testing.check_exit(double("render", everything))


def recurse(node):
    return 1 + sum(recurse(child) for child in node.children)


def first_words(result):
    known = (b for b in result.document.blocks if isinstance(b, document.Paragraph))
    return "\n".join(paragraphs(known))


CALLS = count()
FAULTS = [
    ("select", lambda page: Scope(page.find("article")[0]), "'thread'.*IndexError"),
    ("select", lambda page: recurse(page.root) and None, "'deep'.*RecursionError"),
    ("select", lambda page: print("here"), "printed to standard output"),
    ("decide", lambda page, scope: None, "TypeError"),
    ("decide", lambda page, scope: [Decision.set_aside(page.lines[0], "An ad")], "not a code"),
    ("decide", lambda page, scope: [Decision.flag(page.root, "x", "")], "has no message"),
    ("decide", lambda page, scope: [Decision.flag(page.root, "x", str(next(CALLS)))], "second run"),
    ("resolve", lambda page, link: link.href.strip() and None, "'links'.*AttributeError"),
    ("resolve", lambda page, link: Resolution("candidate", link.href), "not an http"),
    ("resolve", lambda page, link: Resolution("ok", "https://a.example/"), "not a 'candidate'"),
    ("render", lambda result: result.text, "it lost .*commission"),
    ("render", first_words, "it lost choosing"),
    ("render", lambda result: everything(result).encode(), "bytes, not str"),
    ("render", lambda result: everything(result) + result.text[0], "'no text'.*IndexError"),
    ("render", lambda result: result.versions.clear() or "", "changed the result"),
    ("parse", lambda text, url, limits: LxmlParser().parse(text[:400], url, limits), "it lost"),
    ("parse", lambda text, url, limits: LxmlParser().parse(text, None, limits), "URL"),
    ("parse", lambda text, url, limits: LxmlParser().parse(text, url, Limits()), "no LimitError"),
    ("publish", lambda result, progress: None, "where the page went"),
]
CHECKS = {
    "select": testing.check_scope_selector,
    "decide": testing.check_exclusion_policy,
    "resolve": testing.check_link_resolver,
    "render": testing.check_exit,
    "parse": testing.check_parser,
    "publish": testing.check_publisher,
}


@pytest.mark.parametrize(("method", "act", "message"), FAULTS)
def test_a_broken_contract_is_caught(method, act, message):
    with pytest.raises(ContractError, match=message):
        CHECKS[method](double(method, act))


def test_using_the_network_is_caught_even_when_the_error_is_swallowed():
    with socket.create_server(("127.0.0.1", 0)) as server:

        def call_home(page):
            with suppress(OSError), socket.socket() as client:
                client.connect(server.getsockname())

        with pytest.raises(ContractError, match="network"):
            testing.check_scope_selector(double("select", call_home))


def test_the_authors_own_pages_are_used():
    selector = double("select", lambda page: (page.find("blink") and 1 / 0) or None)
    with pytest.raises(ContractError, match="your page 2"):
        testing.check_scope_selector(selector, ["<p>Fine</p>", "<blink>Fatal</blink>"])


def test_a_component_must_be_a_frozen_instance():
    mutable = attrs.make_class("Mutable", {}, class_body={"render": lambda self, result: ""})
    with pytest.raises(ContractError, match="frozen"):
        testing.check_exit(mutable())
    with pytest.raises(ContractError, match="pass an instance"):
        testing.check_exit(mutable)


def test_checking_a_plugin_finds_a_slip_in_its_hooks():
    class Plugin:
        def smallprint_exits(self): ...

    with pytest.raises(ContractError, match=r"lacks the @smallprint\.hookimpl marker"):
        testing.check_plugin(Plugin())
