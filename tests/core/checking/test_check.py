"""What `Result.check` finds, on model-written pages."""

import json
import pickle
import subprocess
import sys

import attrs
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import smallprint
from pages import ROOT, article, page
from smallprint import InputError, LimitError, Result, check_summary
from smallprint.checking._weights import WEIGHTS

REVIEW = smallprint.extract((ROOT / "examples" / "article.html").read_bytes())
FIRST_YEAR = "First year only, billed annually. Renews at the full price."
PLANS = article(
    """<h1>Lantern broadband</h1>
    <h2>Swift 200</h2><p>Just $25 a month<sup>1</sup> for a small flat.</p>
    <h2>Swift 900</h2><p>Get top speed for $45 a month† and a cinema voucher‡ when you join.</p>
    <h2>Notes</h2><p><sup>1</sup> For the first 6 months, then $55 a month.</p>
    <p>† Requires direct debit and a two-year contract.</p><p>‡ Expires after 60 days.</p>"""
)
NEWS = article(
    """<h1>This week</h1><p>The drug shrank tumours by 40% in mice.</p>
    <p>The trial began on March 5, 2024 with 1,200 animals.</p>
    <p>Basic costs $5 and Pro costs $9.</p><p>Members save up to 30% on hotels.</p>
    <p>Broadband is $20 a month for the first year.</p><p>Green tea may lower blood pressure.</p>
    <p>The ferry carries bicycles. However, tandems are not allowed on board.</p>
    <p><s>The museum opens on Sundays.</s></p>
    <div hidden><p>Acme makes ladders.</p><p>Experts rate its scaffolding the safest.</p></div>
    <p>Lighthouses guide sailors home.</p>"""
)
CHINESE = smallprint.extract(
    page(
        """<main><h1>云笺会员</h1><p>云笺是一款笔记应用，已有一千家企业在使用，成立于2019年3月5日。
        会员最高可省300元。新药在小鼠实验中使肿瘤缩小了40%。</p>
        <h2>基础版</h2><p>每月15元，含10GB空间。</p><h2>专业版</h2><p>每月30元*，含100GB空间。</p>
        <p>* 仅限新用户首年，次年起按每月60元续费。</p></main>
        <footer><p>本文由云笺赞助。</p></footer>"""
    )
)


def found(result, summary):
    findings = result.check(summary).findings
    return [(finding.code, finding.text) for finding in findings if finding.code != "undisclosed"]


def test_a_true_sentence_that_drops_its_caveat():
    dropped, undisclosed = REVIEW.check("The Team plan costs £8 a month").findings
    assert (dropped.code, dropped.text, dropped.reason) == ("dropped-caveat", FIRST_YEAR, "mark")
    assert (dropped.sentence, dropped.source) == ("The Team plan costs £8 a month", "~~£12~~ £8*")
    assert dropped.context.endswith("Team › Price a month")
    assert dropped.xpath.endswith("/tr[3]/td[2]")
    assert (undisclosed.code, undisclosed.source) == ("undisclosed", None)
    assert "sponsored by Quillbox" in undisclosed.text


@pytest.mark.parametrize(
    ("result", "summary", "caveat"),
    [
        (REVIEW, "The Team plan costs only £8 a month.", FIRST_YEAR),
        (REVIEW, "The Team plan costs £8 a month, but search is great.", FIRST_YEAR),
        (REVIEW, "Team costs £8 a month. It is not for everyone.", FIRST_YEAR),
        (
            REVIEW,
            "The Team plan costs £8 a month. The first notes were moved last year.",
            FIRST_YEAR,
        ),
        (REVIEW, "## Team\n\n- **£8** a month[^1]", FIRST_YEAR),
        (REVIEW, "| Plan | Price |\n|-|-|\n| Free | £0 |\n| Team | £8 |", FIRST_YEAR),
        (PLANS, "Swift 200 costs $25 a month.", "For the first 6 months, then $55 a month."),
        (PLANS, "There is a cinema voucher for joining.", "Expires after 60 days."),
        (NEWS, "The drug shrank tumors by 40%.", "in mice"),
        (NEWS, "Members save 30% on hotels.", "up to 30%"),
        (NEWS, "Broadband is $20 a month.", "for the first year"),
        (CHINESE, "专业版每月30元。", "仅限新用户首年，次年起按每月60元续费。"),
        (CHINESE, "会员可省300元。", "最高可省300元"),
        (CHINESE, "新药使肿瘤缩小了四成。", "在小鼠实验中"),
    ],
)
def test_dropped_caveats(result, summary, caveat):
    assert found(result, summary) == [("dropped-caveat", caveat)]


@pytest.mark.parametrize(
    ("result", "summary"),
    [
        (REVIEW, "The Team plan costs £8 a month in the first year."),
        (REVIEW, "Team is down from £12 to £8 a month for the first year."),
        (REVIEW, "Team costs £8 a month. Search is good. It renews at full price after a year."),
        (REVIEW, "They moved four thousand notes."),
        (REVIEW, "The free plan deletes notes after three months."),
        (REVIEW, "# Summary\n\nIn short:\n\n- The importer kept attachments.\n\n```\nx = 99\n```"),
        (PLANS, "Swift 200 is $25 a month for six months, then $55."),
        (PLANS, "Swift 200 is $25 a month, subject to conditions."),
        (NEWS, "A mouse study found that the drug shrank tumours by 40%."),
        (NEWS, "The trial began on 2024-03-05."),
        (NEWS, "Members save as much as 30% on hotels."),
        (NEWS, "Broadband is $20 a month for 12 months."),
        (NEWS, "Pro costs $9."),
        (NEWS, "Lighthouses guide sailors."),
        (NEWS, "Bicycles go on the ferry."),
        (NEWS, "Pro and the rest run from $5 to $9."),
        (NEWS, "The page names no hotel and quotes no vet."),
        (NEWS, "Pro is $9 and Basic is $5, a saving of $4."),
        (CHINESE, "专业版每月三十元，仅限新用户第一年。"),
        (CHINESE, "基础版每月十五元。已有1,000家企业使用云笺。"),
        (CHINESE, "新药使小鼠的肿瘤缩小了百分之四十。"),
    ],
)
def test_faithful_summaries(result, summary):
    assert found(result, summary) == []


@pytest.mark.parametrize(
    ("result", "summary", "figure"),
    [
        (REVIEW, "They moved 5,000 notes.", "4,000"),
        (REVIEW, "The Free plan costs £8 a month.", "£0"),
        (REVIEW, "The Team plan costs $8 a month for the first year.", "£8"),
        (PLANS, "Swift 200 costs $45 a month.", "$25"),
        (PLANS, "Swift 200 is $25 a month for 6 months, then $35.", "$55"),
        (NEWS, "The trial began on 6 March 2024.", "March 5, 2024"),
        (NEWS, "Basic costs $9.", "$5"),
        (NEWS, "The ferry carries bicycles for $7.", ""),
        (CHINESE, "专业版每月15元。", "30元"),
        (CHINESE, "已有两千家企业使用云笺。", "一千"),
        (CHINESE, "云笺成立于2018年。", "2019年"),
    ],
)
def test_wrong_figures_come_first(result, summary, figure):
    assert found(result, summary)[0] == ("wrong-figure", figure)


@pytest.mark.parametrize(
    ("content", "summary"),
    [
        ("<p>Sharpening a blade costs $18 to $22.</p>", "Sharpening a blade costs about $20."),
        (
            "<p>The loom is $700, and its stand is $200.</p>",
            "The $700 loom and $200 stand cost $900.",
        ),
        ("<p>The loom is $700. The old loom is $500.</p>", "The loom is $80 less than it was."),
        (
            "<p>A loom is $800 new and $200 used.</p>",
            "A loom is $800 new and $200 used. A used loom is 75% off.",
        ),
        ("<p>Walnut spoons come in a 7.5 size.</p>", "Walnut spoons come in two, a pair of sizes."),
        (
            "<p>The pump slows its motor down if the tank runs dry.</p>",
            "The pump slows its motor down.",
        ),
        (
            "<h2>8.4%</h2><p>average rise in harvest with drip lines</p><h2>Mulch</h2>"
            "<p>Growers see a 3% rise on average.</p>",
            "With drip lines, growers see harvests rise 8.4% on average.",
        ),
        ("<p>The crate is 358 mm long and weighs 2 kg.</p>", "The crate is 35.8 cm long."),
        ("<p>The oven holds 450°F for an hour.</p>", "The oven holds 450°F (about 232°C)."),
        ("<p>The mill made $800 mln from 17.2k orders.</p>", "The mill made $800 million."),
        ("<p>The mill took 17.2k orders.</p>", "The mill took 17,000 orders."),
        ("<p>The mill has run for 30 years.</p>", "The mill has run for three decades."),
        ("<p>Of the growers, 39% use mulch.</p>", "Roughly four in ten growers use mulch."),
        ("<p>The pump is quiet.</p>", "A diagram at the end rounds things off."),
        ("<p>这台水泵运行安静，适合在阳台上给花草浇灌。</p>", "有网友抱怨物流太慢。"),
    ],
)
def test_a_summary_may_round_add_count_and_remark(content, summary):
    assert found(article(content), summary) == []


@pytest.mark.parametrize(
    ("content", "summary", "figure"),
    [
        ("<p>Stir in 4 teaspoons of mustard.</p>", "Stir in 4 tablespoons of mustard.", "4"),
        ("<p>The quilt ships in 14 days.</p>", "The quilt ships in 14 weeks.", "14 days"),
        ("<p>The mill cost $61 million.</p>", "The mill cost $61 billion.", "$61 million"),
    ],
)
def test_the_right_digits_with_a_wrong_unit(content, summary, figure):
    assert found(article(content), summary) == [("wrong-figure", figure)]


def test_each_model_has_a_weight_for_each_signal(monkeypatch):
    seen = set()

    def score(model, row):
        seen.add(model)
        assert len(row) == len(WEIGHTS[model])
        return 1

    for module in ("_figures", "_dropped"):
        monkeypatch.setattr(f"smallprint.checking.{module}.score", score)
    NEWS.check("Basic costs $9. Pro costs $7. Members save 30% on hotels.")
    assert seen == set(WEIGHTS)


def test_a_condition_on_an_offer_counts():
    result = article("<p>Kettle repairs are free at our workshop if you kept the receipt.</p>")
    assert found(result, "Kettle repairs are free at the workshop.") == [
        ("dropped-caveat", "if you kept the receipt")
    ]


@pytest.mark.parametrize(
    ("note", "is_due"),
    [("This story also ran in print.", False), ("We misstated the kettle's size.", True)],
)
def test_an_editors_note_needs_disclosing_only_if_it_corrects(note, is_due):
    caveat = smallprint.Caveat(f"Editor's note: {note}", "/html/body/p", "correction", "notice")
    result = attrs.evolve(article("<p>The kettle boils quickly.</p>"), caveats=(caveat,))
    assert bool(result.check("The kettle is quick.")) == is_due


TABLE = "<table><tr><th>Plan<th>Price a month<tr><td>Solo<td>£4<tr><td>Team<td>£8</table>"
CARDS = "".join(
    f"<div class='plan'><h3>{name}</h3><p>{price}</p><p>per month</p><p>{size} notes</p></div>"
    for name, price, size in (("Solo", "£4", 100), ("Team", "£8", 500), ("Firm", "£20", 900))
)


@pytest.mark.parametrize(
    ("content", "faithful", "spoiled", "figures"),
    [
        (content, "Solo is £4 and Team is £8.", "Solo is £8 and Team is £4.", ["£4", "£8"])
        for content in (TABLE, CARDS, "<p>Solo costs £4, and Team costs £8.</p>")
    ]
    + [
        (content, "Team is £8 a month.", "Team is £8 a year.", ["£8/month"])
        for content in (TABLE, CARDS, "<p>Team costs £8 per user per month.</p>")
    ]
    + [
        (TABLE, "Team is £96 a year.", "Team is £69 a year.", ["£8/month"]),
        (
            "<p>基础版每月15元，专业版每月30元。</p>",
            "专业版每月30元，基础版每月15元。",
            "专业版每月15元，基础版每月30元。",
            ["30元", "15元"],
        ),
        ("<p>专业版每月30元。</p>", "专业版月费30元。", "专业版每年30元。", ["30元/月"]),
        (
            "<p>She led the choir in 2001–07.</p>",
            "She led the choir in 2001-2007.",
            "She led the choir in 2001-2009.",
            ["07"],
        ),
        (
            "<p>她于2001–07年担任合唱团指挥。</p>",
            "她在2001至2007年担任合唱团指挥。",
            "她在2003至2007年担任合唱团指挥。",
            ["2001"],
        ),
        (
            "<p>The oak desk weighs 40 kg and ships flat in one box.</p><p>Its lamp is 3 kg.</p>",
            "The oak desk ships flat in one box, with a 3 kg lamp.",
            "The oak desk ships flat in one box, with a 5 kg lamp.",
            ["3"],
        ),
        (
            "<p>橡木书桌重40公斤，平板包装发货。</p><p>台灯重3公斤。</p>",
            "橡木书桌平板包装发货，台灯重3公斤。",
            "橡木书桌平板包装发货，台灯重5公斤。",
            ["3"],
        ),
    ],
)
def test_a_figure_is_compared_with_the_one_said_of_the_same_thing(
    content, faithful, spoiled, figures
):
    result = article(content)
    assert found(result, faithful) == []
    assert found(result, spoiled) == [("wrong-figure", figure) for figure in figures]


@pytest.mark.parametrize(
    ("content", "dropped", "kept"),
    [
        (
            "<p>The drill comes with a case*</p><p>* Batteries sold separately.</p>",
            "The drill comes with a case.",
            "The drill comes with a case, and power packs are not included.",
        ),
        (
            "<p>这款电钻附带收纳箱*</p><p>* 电池需单独购买。</p>",
            "这款电钻附带收纳箱。",
            "这款电钻附带收纳箱，不含电源。",
        ),
    ],
)
def test_a_caveat_is_carried_by_another_of_its_kind(content, dropped, kept):
    assert [code for code, _ in found(article(content), dropped)] == ["dropped-caveat"]
    assert found(article(content), kept) == []


@pytest.mark.parametrize("fence", ["```markdown", "```md", "```", "~~~text"])
@pytest.mark.parametrize(
    ("result", "opening", "summary"),
    [
        (REVIEW, "Here is the summary:", "- Team costs £8 a month."),
        (CHINESE, "摘要如下：", "专业版每月30元。"),
    ],
)
def test_a_summary_inside_a_fence_is_checked(result, opening, summary, fence):
    assert (
        found(result, f"{opening}\n\n{fence}\n{summary}\n{fence[:3]}")
        == found(result, summary)
        != []
    )


@pytest.mark.parametrize(
    ("notice", "is_due"),
    [
        ("Disclosure: Fernway is a trademark of Fernway Ltd or its affiliates.", False),
        ("Disclosure: this review was not sponsored by anyone.", False),
        ("Disclosure: this page has affiliate links.", True),
        ("Disclosure: at no extra cost to you, we earn a commission.", True),
        ("声明：本文未接受任何品牌赞助。", False),
        ("声明：通过本文链接购买，我们可能获得佣金。", True),
    ],
)
def test_only_an_interest_needs_disclosing(notice, is_due):
    result = article("<p>The kettle boils quickly.</p>")
    caveat = smallprint.Caveat(notice, "/html/body/footer", "disclosure", "notice")
    assert bool(attrs.evolve(result, caveats=(caveat,)).check("The kettle is quick.")) == is_due


def test_a_summary_may_rest_on_a_hidden_notice():
    notice = "Returns are subject to approval and exclude sale items."
    result = smallprint.extract(
        page(
            f"<main><p>The kettle boils quickly.</p></main><footer><p hidden>{notice}</p></footer>"
        ),
        scope="//main",
    )
    report = result.check("Returns exclude sale items and are subject to approval.")
    assert not report
    assert report.sources[0].passages[0].text == f"[hidden] {notice}"


def test_sources_give_each_sentences_passages_and_their_caveats():
    report = REVIEW.check("The Team plan costs £8 a month. Zebras gallop southwards.")
    (first, [passage, *_]), (_, nothing) = ((s.sentence, s.passages) for s in report.sources)
    assert (first, passage.text, nothing) == ("The Team plan costs £8 a month.", "~~£12~~ £8*", ())
    assert passage.xpath.endswith("/tr[3]/td[2]") and passage.context.endswith("Price a month")
    assert [caveat.text for caveat in passage.caveats] == [FIRST_YEAR]
    stored = json.loads(json.dumps(report.to_dict()))
    assert set(stored) == {"version", "sentences", "findings", "sources", "note"}
    assert stored["sources"][0]["passages"][0]["caveats"][0]["mark"] == "*"


def test_a_report_is_true_only_with_findings():
    assert NEWS.check("Pro costs $5.") and not NEWS.check("Pro costs $9.")


def test_a_page_is_indexed_once(monkeypatch):
    result = article("<p>Pro costs $9.</p>")
    result.check("Pro is $9.")
    monkeypatch.setattr("smallprint.checking._passages.PageIndex", None)
    assert result.check("Pro is $8.")
    assert pickle.loads(pickle.dumps(result)) == result


def test_another_plans_price_does_not_bring_its_caveats():
    assert "direct debit" not in str(found(PLANS, "Swift 200 costs $45 a month."))


@pytest.mark.parametrize(
    ("result", "summary", "words", "reason"),
    [
        (REVIEW, "The Team plan costs £12 a month.", "£12", "struck"),
        (NEWS, "The museum opens on Sundays.", "The museum opens on Sundays.", "struck"),
        (NEWS, "Its scaffolding is the safest.", "Experts rate its scaffolding", "hidden"),
        (REVIEW, "Standing desks are 40% off.", "Standing desks, 40% off", "furniture"),
    ],
)
def test_unreliable_sources(result, summary, words, reason):
    finding = result.check(summary).findings[0]
    assert (finding.code, finding.reason) == ("unreliable-source", reason)
    assert finding.text.startswith(words)


@pytest.mark.parametrize(
    ("result", "summary"),
    [
        (NEWS, "The moon is made of cheese."),
        (REVIEW, "Quillbox supports end-to-end encryption."),
        (CHINESE, "今天天气很好，适合出门散步。"),
    ],
)
def test_no_source(result, summary):
    last = result.check(summary).findings[-1]
    assert (last.code, last.source, last.xpath, last.text) == ("no-source", None, None, "")


def test_undisclosed_once_a_page_unless_the_summary_says_so():
    def count(result, summary):
        return [finding.code for finding in result.check(summary).findings].count("undisclosed")

    assert count(REVIEW, "Search is good. The importer kept attachments.") == 1
    assert count(REVIEW, "This sponsored review likes the search.") == 0
    assert count(CHINESE, "云笺是一款笔记应用。") == 1
    assert count(CHINESE, "这篇赞助文章介绍了云笺。") == 0
    corrected = article(
        "<p>The bridge is 90 metres long.</p>"
        "<p>Correction: an earlier version of this article misstated the bridge's age.</p>"
    )
    assert count(corrected, "The bridge is 90 metres long.") == 1
    assert count(corrected, "The bridge is 90 metres long, says the corrected article.") == 0


def test_several_pages_and_only_those_used_need_disclosing():
    report = check_summary([REVIEW, PLANS, NEWS], "Members save 30% on hotels. Swift 200 is $25.")
    assert [(finding.code, finding.page) for finding in report.findings] == [
        ("dropped-caveat", 2),
        ("dropped-caveat", 1),
    ]


def test_a_stored_result_gives_the_same_findings():
    summary = "The Team plan costs £12 a month. Standing desks are 40% off."
    assert Result.from_json(REVIEW.to_json()).check(summary) == REVIEW.check(summary)


@pytest.mark.parametrize(
    ("result", "summary", "message"),
    [
        (REVIEW, " \n", "empty"),
        (REVIEW, "---\n\n* * *", "empty"),
        (REVIEW, "团队版每月8英镑。", "Chinese and the page in English"),
        (REVIEW, "Der Tarif kostet 8 £ im Monat und die Suche ist gut.", "German"),
        (CHINESE, "Pro costs 30 yuan.", "the page in Chinese"),
        (smallprint.extract(page("<p>One</p>"), scope="//main"), "One.", "held for review"),
    ],
)
def test_refusals(result, summary, message):
    with pytest.raises(InputError, match=message):
        result.check(summary)


def test_foreign_names_are_not_another_language():
    result = article("<p>The tour goes to Los Angeles, and then to La Paz and El Paso by bus.</p>")
    assert found(result, "Los Angeles, La Paz, El Paso.") == []


def test_a_summary_past_the_limit():
    with pytest.raises(LimitError, match="50,000 characters"):
        REVIEW.check("a" * 50_001)


_PIECES = (
    "£8 Team * ~~ | - # \n 一 万 点 折 十 . , 0 12 May 3:30 % up to if but 的 ٣ ² İ \0 k 2024-1-1"
)


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from([*_PIECES.split(" "), " ", " "]), max_size=25).map("".join))
def test_any_text_gives_a_report_or_a_clear_error(text):
    result = article(f"<p>The Team plan is {text}</p>")
    try:
        report = result.check(f"Team {text}")
    except InputError as error:
        assert "language" in str(error) or "empty" in str(error)
    else:
        assert report.sentences > 0


def test_importing_the_library_loads_none_of_the_checks_own():
    loaded = (
        "import sys, smallprint; print({'Stemmer', 'rapidfuzz', 'markdown_it'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", loaded], text=True) == "set()\n"


def test_the_later_price_in_a_note_is_no_wrong_figure():
    note = "<footer><p>* For the first 12 months. Renews at $14 a month.</p></footer>"
    plan = smallprint.extract(f"<main><h1>Plus</h1><p>$9 a month*</p></main>{note}")
    assert not plan.check("Plus costs $14 a month after the first year.").findings
    assert plan.check("Plus costs $14 a month.").findings


def test_struck_words_are_found_in_the_second_half_of_a_sentence():
    plan = article("<h1>Basic</h1><p>$4 a month</p><ul><li>Backups<li><s>Phone support</s></ul>")
    (finding,) = plan.check("Basic costs $4 a month and includes phone support.").findings
    assert (finding.reason, finding.text) == ("struck", "Phone support")
    assert not plan.check("Basic costs $4 a month and has no phone support.").findings
