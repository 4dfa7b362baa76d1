"""A reviewer's decisions: what each one does, and what binds it to its snapshot."""

import json

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import smallprint
from pages import codes, left_out, page
from smallprint import ConfigError, Decisions, InputError, Result, Verdict
from smallprint.cli import main

ARTICLE = "/html/body/article"
PAGE = page(
    "<header><h1>Quillbox, a year on</h1></header>"
    "<article><p>Search is quick.</p><aside>Buy desks</aside>Same words<hr>Same words"
    "<p>Sync is <span hidden>secretly </span>slow.</p><img src='/chart.png' alt='A chart'>"
    "</article><footer><p>Tested on an old laptop.</p></footer><script>track()</script>"
)


def extract(markup=PAGE, **options):
    return smallprint.extract(markup, **{"profile": "reference"} | options)


def piece(text, number=0, markup=PAGE, **options):
    return [p for p in extract(markup, **options).evidence.pieces if p.text == text][number]


def decisions_for(markup, *verdicts, **fields):
    fields = {"parser": "lxml", "reviewer": "A reader"} | fields
    return Decisions(sha256=extract(markup).source.sha256, decisions=verdicts, **fields)


def decided(*verdicts, markup=PAGE, **options):
    return extract(markup, decisions=decisions_for(markup, *verdicts), **options)


def test_a_removal_goes_to_the_ledger_and_spares_the_text_after_it():
    result = decided(piece("Buy desks").verdict("remove"))
    assert ("reviewer-removed", "Buy desks") in left_out(result)
    assert "Buy desks" not in result.text
    assert result.text.count("Same words") == 2


@pytest.mark.parametrize(("number", "before"), [(0, "aside"), (1, "hr")])
def test_repeated_loose_text_is_told_apart(number, before):
    result = decided(piece("Same words", number).verdict("remove"))
    [entry] = [entry for entry in result.omitted if entry.reason == "reviewer-removed"]
    assert (entry.xpath, entry.tail_of) == (ARTICLE, f"{ARTICLE}/{before}")
    assert result.text.count("Same words") == 1


def test_hidden_words_can_be_removed_from_their_sentence():
    assert "Sync is slow." in decided(piece("secretly").verdict("remove")).text


def test_a_picture_can_be_removed():
    assert "chart.png" in extract().render()
    assert "chart.png" not in decided(piece("A chart").verdict("remove")).render()


def test_a_keep_inside_the_scope_restores_content_in_place():
    options = {"exclude": ["//aside"]}
    assert decided(piece("Buy desks", **options).verdict("keep"), **options).text == extract().text


@pytest.mark.parametrize(("kind", "shown"), [(None, "limitation"), ("disclosure", "disclosure")])
def test_a_keep_outside_the_scope_makes_a_notice(kind, shown):
    result = decided(piece("Tested on an old laptop.").verdict("keep", kind=kind))
    assert [(n.kind, n.text, n.component) for n in result.notices] == [
        (shown, "Tested on an old laptop.", "reviewer")
    ]
    assert result.text == extract().text


def test_text_outside_the_scope_can_be_kept_as_content():
    result = decided(piece("Quillbox, a year on").verdict("keep", kind="content"))
    assert result.render().startswith("# Quillbox, a year on\n\nSearch is quick.")
    assert "old laptop" not in result.text
    assert (result.notices, result.scope) == ((), ARTICLE)


def test_confirming_a_rescued_notice_keeps_its_kind():
    markup = page(
        "<article><p>Search is quick.</p></article>"
        "<footer><p>We may earn a commission if you buy through our links.</p></footer>"
    )
    options = {"markup": markup, "profile": "auto", "scope": "//article"}
    [notice] = extract(**options).notices
    [confirmed] = decided(piece(notice.text, **options).verdict("keep"), **options).notices
    assert (confirmed.kind, confirmed.component) == ("disclosure", "reviewer")


def test_uncertain_is_kept_and_flagged():
    result = decided(piece("Tested on an old laptop.").verdict("uncertain", note="Which one?"))
    assert [notice.text for notice in result.notices] == ["Tested on an old laptop."]
    [item] = [item for item in result.review if item.code == "reviewer-uncertain"]
    assert item.message.endswith("Which one?")


def test_the_narrower_decision_wins():
    whole = Verdict(action="remove", xpath=f"{ARTICLE}/p[2]", text="Sync is secretly slow.")
    part = piece("slow.").verdict("keep")
    for order in ((whole, part), (part, whole)):
        assert decided(*order).text.endswith("Same words\n\nslow.")


def test_a_keep_that_no_output_can_show_is_flagged():
    markup = page("<article><p>Words.</p></article><img alt=''>")
    result = decided(piece("", markup=markup).verdict("keep", kind="content"), markup=markup)
    assert "decision-not-applied" in codes(result)


def test_the_result_records_who_decided_what_and_still_needs_review():
    verdict = attrs.evolve(piece("Buy desks").verdict("remove"), reviewer="An editor")
    result = decided(verdict)
    stored = json.loads(result.render("json"))
    assert stored["status"] == "needs_review"
    assert stored["decisions"]["reviewer"] == "A reader"
    assert stored["decisions"]["decisions"][0]["reviewer"] == "An editor"
    assert Result.from_json(result.to_json()) == result


@pytest.mark.parametrize("configured", [None, "//nothing"])
def test_a_chosen_scope_releases_a_held_page(configured):
    markup = page("<article>First</article><article>Second</article>")
    assert extract(markup, scope=configured).held
    decisions = decisions_for(markup, scope="/html/body/article[2]")
    assert extract(markup, scope=configured, decisions=decisions).text == "Second"


def test_a_chosen_scope_turns_the_structural_holds_into_doubts_and_a_flag_does_not():
    markup = page("<article><div><table><tr><td colspan=2>Cell</table></div></article>")
    assert codes(extract(markup, scope=ARTICLE)) == ["nested-structure"]
    assert extract(markup, scope=ARTICLE).held
    assert extract(markup, decisions=decisions_for(markup)).held
    result = extract(markup, decisions=decisions_for(markup, scope=ARTICLE))
    assert (result.text, codes(result)) == ("Cell", ["nested-structure", "spanned-cells"])


def test_a_kind_makes_a_notice_of_a_content_line():
    result = decided(piece("Buy desks").verdict("keep", kind="disclosure"))
    assert [(notice.kind, notice.text) for notice in result.notices] == [
        ("disclosure", "Buy desks")
    ]
    assert "Buy desks" not in result.text


def test_a_removed_picture_is_not_replaced_by_its_twin():
    picture = "<img data-src=/a.png alt=Lamp><noscript><img src=/a.png alt=Lamp></noscript>"
    markup = page(f"<article><p>Words.</p><p>{picture}</p></article>")
    assert extract(markup).render().count("a.png") == 1
    result = decided(piece("Lamp", markup=markup).verdict("remove"), markup=markup)
    assert "a.png" not in result.render()


def test_a_removed_footnote_leaves_no_dead_link_and_shifts_no_other():
    marks = [f"<sup><a href='#fn{n}' id='fnref{n}'>{n}</a></sup>" for n in (1, 2)]
    markup = page(
        f"<article><p>Quick{marks[0]} and cheap{marks[1]}.</p><ol class='footnotes'>"
        "<li id=fn1>On wires. <a href='#fnref1'>↩</a></li>"
        "<li id=fn2>At first. <a href='#fnref2'>↩</a></li></ol></article>"
    )
    assert "[^2]: At first." in extract(markup).render()
    output = decided(piece("On wires.", markup=markup).verdict("remove"), markup=markup).render()
    assert "cheap[^2]" in output
    assert "[^2]: At first." in output
    assert not any(trace in output for trace in ("#fn", "[^1]", "↩", "On wires"))


def test_a_kept_line_of_a_pricing_card_brings_no_other():
    cards = "".join(
        f"<div class=plan><h3>{name}</h3><p>${price} per month</p><p>{name} support</p></div>"
        for name, price in (("Solo", 5), ("Team", 9))
    )
    markup = page(f"<article><p>Words.</p></article><section>{cards}</section>")
    result = decided(piece("Solo", markup=markup).verdict("keep", kind="content"), markup=markup)
    assert result.text == "Words.\n\nSolo"


def test_two_kept_parts_of_a_line_keep_the_space_between_them():
    markup = page("<article>Words.</article><p><b>Seen</b> <i hidden>unseen</i></p>")
    parts = [piece(text, markup=markup) for text in ("Seen", "unseen")]
    result = decided(*(part.verdict("keep", kind="content") for part in parts), markup=markup)
    assert result.text.endswith("Seen unseen")


def test_a_decision_may_be_written_by_hand_from_the_ledger():
    markup = page("<article><p>Kept</p>Loose <b>words</b>\n here<p>End</p></article>")
    verdict = Verdict(action="remove", xpath="//article", text="Loose words here")
    assert decided(verdict, markup=markup).text == "Kept\n\nEnd"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"xpath": "//aside", "text": "Buy chairs"}, "not the text that was decided on"),
        ({"xpath": "//aside", "text": "Buy"}, "not the text that was decided on"),
        ({"xpath": "//aside", "text": ""}, "not the text that was decided on"),
        ({"xpath": ARTICLE, "text": "Same words"}, r"stands 2 times .* '.*article/text\(\)\[1\]'"),
        ({"xpath": "//p", "text": "Search is quick."}, "matches 3 elements"),
        ({"xpath": "//p[", "text": "x"}, "not a valid XPath"),
        ({"xpath": "//script", "text": "track()"}, "never prose"),
        ({"xpath": ARTICLE, "text": "x", "first": f"{ARTICLE}/text()[3]"}, "matches no text"),
        ({"xpath": "//aside", "text": "x", "first": "//h1/text()[1]"}, "not in order inside"),
    ],
)
def test_a_decision_that_does_not_fit_the_page_is_refused(fields, message):
    with pytest.raises(InputError, match=rf"decisions\[0\]: .*{message}"):
        decided(Verdict(action="remove", **fields))


def test_decisions_that_contradict_each_other_are_refused():
    target = piece("Buy desks")
    with pytest.raises(InputError, match="disagree"):
        decided(target.verdict("keep"), target.verdict("remove"))


def test_another_snapshot_or_parser_is_refused_with_the_reason():
    with pytest.raises(InputError, match="another snapshot"):
        extract(PAGE + " ", decisions=decisions_for(PAGE))
    with pytest.raises(InputError, match="give --parser selectolax"):
        extract(decisions=decisions_for(PAGE, parser="selectolax"))


TOKENS = [
    *("<p>", "</p>", "<div>", "</div>", "<b>", "</b>", "<span hidden>", "</span>", "<pre>"),
    *("<br>", "<hr>", "<!-- c -->", "<img src=/a.png alt=same>", "<script>x</script>", "<o:p>"),
    *("<video src=/v.mp4>old</video>", "</html>", "same", "same ", " ", "同", "\x01"),
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(TOKENS), max_size=25), st.data())
def test_any_piece_can_be_removed_and_no_other_goes_with_it(tokens, data):
    markup = page(f"<div>Start.</div>{''.join(tokens)}<div>End.</div>")
    before = extract(markup, scope="/html[1]/body[1]").evidence.pieces
    chosen = data.draw(st.sampled_from([piece for piece in before if not piece.by_markup][1:]))
    result = decided(chosen.verdict("remove"), markup=markup, scope="/html[1]/body[1]")
    [removed] = [piece for piece in result.evidence.pieces if piece.reason == "reviewer-removed"]
    assert removed.text == chosen.text
    assert chosen.start <= removed.start < removed.end <= chosen.end


# As the first release wrote it. This text must go on working, whatever else changes.
STORED_PAGE = b"<article><p>One</p><div>Ad</div>Two<br><b>Three</b><hr>Two</article><p>Four</p>"
STORED = """{
  "format": "smallprint-decisions", "version": 1, "parser": "lxml", "reviewer": "A reader",
  "sha256": "051609b4df08dc28b720456016ad7458e649feab7cc7940ca0273621c5f70039",
  "scope": "/html/body/article",
  "decisions": [
    {"action": "remove", "xpath": "/html/body/article/div", "text": "Ad", "reviewer": "An editor"},
    {"action": "remove", "xpath": "/html/body/article", "text": "Two Three",
     "first": "/html/body/article/text()[1]", "last": "/html/body/article/b/text()[1]"},
    {"action": "uncertain", "xpath": "/html/body/p", "text": "Four", "kind": "licence", "note": "?"}
  ]
}"""


@pytest.fixture
def apply(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def apply(text, encoding="utf-8"):
        (tmp_path / "page.html").write_bytes(STORED_PAGE)
        (tmp_path / "d.json").write_bytes(text.encode(encoding))
        return main(["page.html", "--decisions", "d.json", "--to", "text"]), *capsys.readouterr()

    return apply


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_files_stay_readable(apply, encoding):
    status, output, _ = apply(STORED.replace("\n", "\r\n"), encoding)
    assert status == 0
    assert output.split() == ["One", "---", "Two", "Small", "print", "Licence", "Four"]


def test_decisions_survive_a_round_trip():
    decisions = Decisions.from_json(STORED)
    assert Decisions.from_json(decisions.to_json()) == decisions


SUGGESTIONS = '{"format": "smallprint-suggestions", "version": 1, "suggestions": []}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SUGGESTIONS, "only a person decides"),
        (f"Here you are:\n```json\n{SUGGESTIONS}\n```", "only a person decides"),
        (SUGGESTIONS.replace("smallprint-suggestions", "smallprint-decisions"), "only a person"),
        ("", "not JSON"),
        ("[]", 'lacks "format"'),
        (STORED.replace('"version": 1', '"version": 2'), "version 1, not 2"),
        (STORED.replace('"A reader"', '" "'), "name of the person"),
        (STORED.replace('"uncertain"', '"unsure"'), "decisions[2].action"),
        (STORED.replace('"note"', '"notes"'), "did you mean 'note'"),
    ],
)
def test_any_other_file_is_refused_with_its_cause(apply, text, message):
    status, output, messages = apply(text)
    assert (status, output) == (2, "")
    assert "d.json" in messages
    assert message in messages


def test_a_missing_file_is_named():
    with pytest.raises(ConfigError, match=r"cannot read absent\.json"):
        Decisions.load("absent.json")
