"""What each answer of a markup reader does, and that none can lose text or break a page."""

import attrs
import pytest

import smallprint
from pages import ROOT, codes, left_out, page
from smallprint import Config, Decision, Decisions, Pipeline, PluginError, Scope, Span, testing
from smallprint.document import Heading, Label, Text
from smallprint.markup import (
    CalloutRole,
    CodeRole,
    Deferred,
    Doubt,
    Figures,
    FormulaRole,
    Headline,
    Headlines,
    Join,
    LinkRole,
    Move,
    ReadAs,
    Replace,
    Requires,
    Seam,
    Seams,
    Unit,
)
from smallprint.testing import pipeline_with

BODY = "<main><p id=a>Alpha</p><p id=b>Beta</p><p id=c>Gamma <i id=d>delta</i></p></main>"
BODY += "<p id=e>End"


def reader(answers):
    """`answers` is given a function that finds an element by its id."""

    @attrs.frozen
    class Reader:
        def read(self, page):
            return answers(lambda name: page.css(f"#{name}")[0])

    return Reader()


def keeping(*names):
    @attrs.frozen
    class Selector:
        def select(self, page):
            return Scope(page.find("main")[0], [page.css(f"#{name}")[0] for name in names])

    return Selector()


def pipeline(*components):
    return pipeline_with(components, Config(markup_readers=()))


def run(*answers, kept="abc", body=BODY, others=()):
    return pipeline(*map(reader, answers), keeping(*kept), *others).run(page(body))


def shown(*answers, **options):
    return run(*answers, **options).render("markdown").strip().split("\n\n")


@pytest.mark.parametrize(
    ("answers", "blocks"),
    [
        (lambda at: [ReadAs(at("a"), "h3")], ["### Alpha", "Beta", "Gamma *delta*"]),
        (
            lambda at: [ReadAs(at("b"), CodeRole("sh"))],
            ["Alpha", "```sh\nBeta\n```", "Gamma *delta*"],
        ),
        (lambda at: [Replace(at("d"), "x", "δ")], ["Alpha", "Beta", "Gamma δ"]),
        (lambda at: [Replace(at("b"), "x", "✓", beside=0)], ["Alpha ✓", "Gamma *delta*"]),
        (lambda at: [Move(at("b"), at("a"), 2)], ["## Beta", "Alpha", "Gamma *delta*"]),
        (lambda at: [Join(at("a"), [Label(":")])], ["Alpha: Beta", "Gamma *delta*"]),
    ],
)
def test_an_answer_shapes_the_document(answers, blocks):
    assert shown(answers) == blocks


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        ("<p>Curry<i id=x></i> with rice</p>", "Curry hot with rice"),
        ("<p><i id=x></i>Curry</p>", "hot Curry"),
        ("<h3>Curry</h3><div id=x></div><p>Rice</p>", "### Curry\n\nhot\n\nRice"),
        ("<ul><li>Curry<p><i id=x></i></p><li>Rice</ul>", "- Curry\n\n  hot\n\n- Rice"),
        (
            "<table><tr><th>Dish<th>Heat<tr><td>Curry<td><i id=x></i><tr><td>Rice<td>no</table>",
            "| Dish | Heat |\n| --- | --- |\n| Curry | hot |\n| Rice | no |",
        ),
        ("<p>Curry<i id=x hidden></i></p>", "Curry"),
        ("<p>Curry</p></div><div><p>Soup<i id=x></i></p>", "Curry"),
        ("<p>Curry</p></div><div><p id=x></p><p>Soup</p>", "Curry"),
        ("<pre>Curry<div id=x></div></pre>", "```\nCurry\n```"),
    ],
)
def test_an_empty_element_is_replaced_where_the_text_beside_it_is_kept(markup, written):
    body = f"<main><div id=a>{markup}</div></main>"
    found = shown(lambda at: [Replace(at("x"), "heat", "hot")], kept="a", body=body)
    assert "\n\n".join(found) == written


def test_no_reply_to_a_question_loses_or_invents_text():
    def answers(at):
        yield Headlines(lambda blocks, title: Headline(Heading(1, (Text("Other"),))))
        yield Figures(lambda rows: [(cell, rows[0][0]) for row in rows for cell in row])

    body = "<main><table id=a><tr><td>a<td>b<tr><td>c<td>d</table></main>"
    assert run(answers, kept="a", body=body).text.split() == ["ab", "c", "d"]


def test_a_wrong_reply_fails_the_page_and_names_the_reader():
    body = "<main><p id=a><b>1</b><b>2</b></main>"
    with pytest.raises(PluginError, match="markup reader 'Reader'"):
        run(lambda at: [Seams(lambda *atoms: Seam("cents", "!"))], kept="a", body=body)


def test_replaced_text_is_in_the_ledger_under_the_reader_s_name():
    (entry, _) = run(lambda at: [Replace(at("d"), "greek", "δ")]).omitted
    assert (entry.text, entry.reason, entry.component) == ("delta", "greek", "Reader")


def test_the_earlier_reader_wins_a_conflict():
    def first(at):
        return [ReadAs(at("a"), "h2"), Replace(at("b"), "first", "One")]

    def second(at):
        return [ReadAs(at("a"), "h4"), Replace(at("b"), "second", "Two")]

    assert shown(first, second)[:2] == ["## Alpha", "One"]


def test_a_keep_stops_a_replacement_and_the_role_that_rests_on_it():
    @attrs.frozen
    class Keeper:
        def decide(self, page, scope):
            yield Decision.keep(page.css("#d")[0], "wanted")

    def answers(at):
        return [ReadAs(at("c"), "h2", replacing=Replace(at("d"), "x"))]

    assert shown(answers)[-1] == "## Gamma"
    assert shown(answers, others=[Keeper()])[-1] == "Gamma *delta*"


def test_a_requirement_brings_only_what_the_scope_left_out_of_its_root():
    def answers(at):
        return [Requires(at("a"), at("b"), "needed"), Requires(at("a"), at("e"), "needed")]

    assert shown(answers, kept="a") == ["Alpha", "Beta"]
    assert shown(answers, kept="c") == ["Gamma *delta*"]


def test_the_preview_has_each_requirement_and_the_next_extraction_obeys_it():
    extractor = pipeline(reader(lambda at: [Requires(at("a"), at("b"), "needed")]), keeping("c"))
    result = extractor.run(page(BODY))
    preview = result.evidence.preview
    (dependency,) = preview.scopes[0].dependencies
    assert (preview.pieces[dependency.piece].text, dependency.outcome.reason) == ("Beta", "needed")
    decisions = Decisions(
        sha256=result.source.sha256,
        parser="lxml",
        reviewer="A test",
        decisions=[preview.pieces[0].verdict("keep")],
    )
    assert extractor.run(page(BODY), decisions=decisions).text.split()[:2] == ["Alpha", "Beta"]


def test_a_doubt_counts_only_in_the_content():
    def answers(at):
        return [Doubt(at("a"), "odd", "Odd."), Doubt(at("e"), "far", "Far.")]

    assert codes(run(answers)) == ["odd"]


def test_deferred_answers_are_worked_out_once_and_only_near_kept_text():
    asked = []

    def answers(at):
        return [Deferred([at("a").index, at("e").index], lambda row: asked.append(row) or ())]

    run(answers, kept="a", body=BODY.replace("</main>", "</main>" + "<p>filler" * 9))
    assert len(asked) == 1


def test_selectors_and_policies_read_the_units_and_readers_do_not():
    seen = []

    @attrs.frozen
    class ByUnit:
        def read(self, page):
            seen.append(page.markup.units)
            yield Unit("plan", page.css("#b")[0])

        def select(self, page):
            return Scope(page.markup.units[0].target)

        def decide(self, page, scope):
            return [Decision.flag(unit.target, unit.kind, "Seen.") for unit in page.markup.units]

    result = pipeline(ByUnit()).run(page(BODY))
    assert (result.text, codes(result), seen) == ("Beta", ["plan"], [()])


def test_a_role_can_neither_hide_words_nor_lead_to_a_script():
    def answers(at):
        return [ReadAs(at("a"), FormulaRole("x")), ReadAs(at("d"), LinkRole("javascript:go()"))]

    assert shown(answers) == ["Alpha", "Beta", "Gamma *delta*"]


def test_what_replaces_hidden_text_is_marked_as_hidden():
    body = BODY.replace("<i id=d>", "<i id=d hidden>")
    assert "[hidden]" in shown(lambda at: [Replace(at("d"), "x", "δ")], body=body)[-1].replace(
        "\\", ""
    )


@pytest.mark.parametrize(
    "answers",
    [
        lambda at: ["h2"],
        lambda at: [ReadAs(Span(0, 1), "h2")],
        lambda at: [ReadAs(at("a"), CalloutRole("loud"))],
        lambda at: [ReadAs(testing.parse(BODY).root, "h2")],
        lambda at: [Replace(Span(0, 99), "x")],
        lambda at: [Replace(at("a"), "x", 3)],
        lambda at: [Replace(at("a"), "x", "y", beside=99)],
        lambda at: [Move(at("a"), at("b"), 9)],
        lambda at: [Deferred([999], list)],
        lambda at: [Deferred([at("a").index], lambda row: [1 / 0])],
    ],
)
def test_a_wrong_answer_fails_the_page_and_names_the_reader(answers):
    with pytest.raises(PluginError, match="markup reader 'Reader'"):
        run(answers)


def test_the_contract_check_works_out_deferred_answers():
    @attrs.frozen
    class Broken:
        def read(self, page):
            yield Deferred(page.rows("p"), lambda row: [Replace(page.node(row), "not a code")])

    with pytest.raises(testing.ContractError, match="is not a code"):
        testing.check_markup_reader(Broken())


TABLE = "<main><table><tr><th>Plan<th>Price<tr id=a><td>Basic<td>$5</table></main>"


@pytest.mark.parametrize(("profile", "is_brought"), [("auto", True), ("reference", False)])
def test_only_auto_brings_back_what_a_selector_left_out(profile, is_brought):
    config = Config.load(profile).override(exclusion_policies=[])
    result = pipeline_with([keeping("a")], config).run(page(TABLE))
    assert ("Price" in result.text) is is_brought
    assert (("outside-scope", "Price") in left_out(result)) is not is_brought


def test_removing_a_reader_switches_it_off():
    markup, config = page("<div class=warning>Hot.</div>"), Config.load().override(scope="//body")
    others = [name for name in config.markup_readers if name != "callouts"]
    assert Pipeline(config).run(markup).render("markdown").startswith(">")
    assert (
        Pipeline(config.override(markup_readers=others)).run(markup).render("markdown") == "Hot.\n"
    )


@pytest.mark.parametrize(
    ("name", "markup", "guessed", "plain"),
    [
        ("numbers", "<p>$13<sup>27</sup>", "$13.27", "$13²⁷"),
        (
            "numbers",
            "<table><tr><th>A<th colspan=2>B<tr><td>a<td>$<td>5</table>",
            "A\tB\na\t$5",
            "A\tB\tB\na\t$\t5",
        ),
        ("layout", "<div><b class=x>Ada</b><i class=y>Student</i>", "Ada Student", "AdaStudent"),
        ("layout", "<table><tr><td>a<td>b</table>", "a\n\nb", "a\tb"),
        ("headline", "<p>News<h1>Kilns</h1>", "Kilns\n\nNews", "News\n\nKilns"),
    ],
)
def test_each_guess_can_be_switched_off(name, markup, guessed, plain):
    config = Config.load().override(scope="//body")
    others = config.override(markup_readers=[x for x in config.markup_readers if x != name])
    markup = page(markup, head="<title>Kilns</title>")
    assert [Pipeline(each).run(markup).text for each in (config, others)] == [guessed, plain]


@pytest.mark.parametrize("profile", ["auto", "reference"])
def test_a_configuration_that_names_no_readers_has_its_profile_s(profile):
    assert Config(extends=profile).markup_readers == Config.load(profile).markup_readers != ()


def test_a_result_that_was_stored_without_readers_has_its_profile_s():
    stored = (ROOT / "tests/stored/result-7219d9a.json").read_text("utf-8")
    config = smallprint.Result.from_json(stored).config
    assert config.markup_readers == Config.load(config.extends).markup_readers
