"""No plugin can break the accounting or change the status through the public API."""

import json
import random
import re
from collections import Counter
from itertools import count

import attrs
import pytest

import smallprint
from smallprint import Decision, PluginError, Resolution, Scope, Span, testing

PAGE = """<body><nav>Menu</nav><article><p>Kept <a href="/x">link</a></p><p hidden>Shy</p>
<p>Doomed</p><script>secret()</script></article></body>"""


@attrs.frozen
class Policy:
    answer = attrs.field()

    def decide(self, page, scope):
        return self.answer(page, scope)


@attrs.frozen
class Selector:
    answer = attrs.field()

    def select(self, page):
        return self.answer(page)


def run(*components, page=PAGE):
    return testing.run(page, *components, url="https://site.example/", profile="reference")


@attrs.frozen
class Erratic:
    """Any scope and any decisions that are within the page."""

    seed: int

    def select(self, page):
        chance = random.Random(self.seed)
        root = page.node(chance.choice([0, chance.randrange(len(page.nodes.tags))]))
        return Scope(root, [chance.choice([root, span(chance, root)]) for _ in range(2)])

    def decide(self, page, scope):
        chance = random.Random(-self.seed)
        for _ in range(8):
            node = page.node(chance.randrange(len(page.nodes.tags)))
            target = chance.choice([node, span(chance, page.root)])
            yield chance.choice(
                [
                    Decision.keep(target, "kept", kind=chance.choice([None, "licence"])),
                    Decision.set_aside(target, "dropped"),
                    Decision.flag(target, "doubt", "A doubt."),
                ]
            )


def without_label(value):
    return {} if value.get("type") == "label" else value


def span(chance, node):
    start = chance.randint(node.start, node.end)
    return Span(start, min(node.end, start + chance.choice([0, 1, 2, 5, 50])))


@pytest.mark.parametrize("sample", ["article", "thread", "broken markup"])
def test_whatever_is_decided_each_word_has_one_place(sample):
    numbers, word = count(), re.compile(r"zq\d+x")
    markup = testing.SAMPLES[sample].raw.decode()
    markup = re.sub(r">[^<>]*[a-z]{3}[^<>]*<", lambda _: f"> zq{next(numbers)}x <", markup)
    prose = word.findall(testing.parse(markup).root.text)
    for seed in range(25):
        result = testing.run(markup, Erratic(seed))
        # A label, such as a title that stands in for the headline, is ours and not the page's.
        stored = json.loads(result.to_json(), object_hook=without_label)
        document = json.dumps(stored["document"])
        rest = " ".join(entry.text for entry in (*result.notices, *result.omitted))
        places = Counter(word.findall(document + rest))
        assert {word: places[word] for word in prose if places[word] != 1} == {}, seed
        assert result.status == "needs_review"


def test_neighbouring_keeps_in_one_line_do_not_repeat_each_other():
    def keep_each(page, scope):
        return [Decision.keep(node, "kept") for node in page.find("i")]

    page = "<body><article>Body</article><p><i>One </i><i>two</i></p></body>"
    notices = run(Policy(keep_each), page=page).notices
    assert " ".join(notice.text for notice in notices) == "One two"


def test_setting_everything_aside_holds_the_page_and_loses_nothing():
    result = run(Policy(lambda page, scope: [Decision.set_aside(page.root, "all")]))
    assert result.held
    assert {"Menu", "Kept link", "Shy", "Doomed"} <= {entry.text for entry in result.omitted}


def test_a_keep_cannot_turn_a_script_into_content():
    result = run(Policy(lambda page, scope: [Decision.keep(page.root, "all")]))
    assert "secret" not in result.render("markdown")


def test_a_policy_cannot_sign_as_the_reviewer():
    def forge(page, scope):
        decision = Decision.set_aside(page.find("p")[-1], "confirmed-xpath")
        return [attrs.evolve(decision, component="reviewer")]

    (entry,) = [entry for entry in run(Policy(forge)).omitted if entry.text == "Doomed"]
    assert entry.component == "Policy"


def test_the_ledger_cannot_be_pointed_at_another_element():
    def mislead(page, scope):
        decision = Decision.set_aside(page.find("p")[-1], "advert")
        return [attrs.evolve(decision, node=page.find("nav")[0].index)]

    with pytest.raises(PluginError, match="'Policy'"):
        run(Policy(mislead))


@pytest.mark.parametrize(
    "answer",
    [
        lambda page, scope: [Decision.set_aside(Span(-1, 2), "x")],
        lambda page, scope: [Decision.set_aside(Span(3, 1), "x")],
        lambda page, scope: [Decision.keep(Span(0, 10**9), "x")],
        lambda page, scope: [Decision("approve", 0, 1, "x")],
        lambda page, scope: [Decision.keep(page.root, "x", kind="verified")],
        lambda page, scope: [Decision.keep(page.node(-1), "x")],
        lambda page, scope: [smallprint.ReviewItem("approved", "x")],
        lambda page, scope: setattr(scope, "ranges", ()) or [],
        lambda page, scope: setattr(page, "lines", ()) or [],
        lambda page, scope: setattr(page, "hidden_atoms", b"") or [],
        lambda page, scope: setattr(page, "text", lambda *_: "") or [],
        lambda page, scope: page.atoms.prose.__setitem__(0, "") or [],
    ],
)
def test_a_policy_that_oversteps_fails_the_page(answer):
    with pytest.raises(PluginError, match="exclusion policy 'Policy'"):
        run(Policy(answer))


@pytest.mark.parametrize(
    "answer",
    [
        lambda page: Scope(page.find("nav")[0], [page.root]),
        lambda page: Scope(testing.parse(PAGE).root),
        lambda page: Scope(page.root, [Span(0.5, 2)]),
        lambda page: Scope(page.node(-1)),
        lambda page: Scope(page.root, review=("fine",)),
        lambda page: page.root,
    ],
)
def test_a_selector_that_oversteps_fails_the_page(answer):
    with pytest.raises(PluginError, match="scope selector 'Selector'"):
        run(Selector(answer))


def test_changing_what_the_page_hands_out_changes_nothing():
    def meddle(page, scope):
        page.find("a")[0].attributes["href"] = "/elsewhere"
        page.find("p").clear()
        scope.root.children.clear()
        return []

    meddled, plain = run(Policy(meddle)), run()
    assert (meddled.document, meddled.links) == (plain.document, plain.links)


def test_a_resolver_cannot_change_the_evidence_or_plant_a_script():
    @attrs.frozen
    class Resolver:
        def resolve(self, page, link):
            return Resolution("candidate", "javascript:go()")

    result = run(Resolver())
    assert result.links[0].href == "/x"
    assert "javascript" not in result.render("markdown")


@pytest.mark.parametrize("name", ["status", "held", "text", "omitted"])
def test_an_exit_cannot_change_the_result(name):
    with pytest.raises(AttributeError):
        setattr(run(), name, "approved")


def test_a_stored_status_is_not_believed():
    stored = json.loads(run().to_json()) | {"status": "approved", "fetch_verified": True}
    reloaded = smallprint.Result.from_json(json.dumps(stored))
    assert (reloaded.status, reloaded.source.fetch_verified) == ("needs_review", False)


def test_a_pipelines_versions_are_read_only_and_are_those_of_its_results():
    pipeline = smallprint.Pipeline.from_config("reference")
    with pytest.raises(TypeError):
        pipeline.versions["smallprint"] = "0"
    assert pipeline.versions == pipeline.run(PAGE).versions
    assert pipeline.versions["smallprint"] == smallprint.__version__
