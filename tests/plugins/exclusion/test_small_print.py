import pytest

import smallprint
from smallprint import ConfigError, Limits, Scope
from smallprint.parsers._lxml import LxmlParser
from smallprint_exclusion.small_print import SmallPrint

PROSE = "<p>We carried the folding kettle through four weeks of trains and damp campsites.</p>"
CLUTTER = "".join(
    f"<div><p>Our readers in region {number} met for a walk along the river.</p></div>"
    for number in range(8)
)
AFFILIATE = "We may earn a commission when you buy through our links."


def decide(after="", content=PROSE, **options):
    """The kind and text of each notice, and of each passage listed within the content."""
    page = LxmlParser().parse(f"<body><main>{content}</main>{after}</body>", None, Limits())
    scope = Scope(page.find("main")[0])
    outside, inside = [], []
    for decision in SmallPrint(**options).decide(page, scope):
        found = inside if scope.overlaps(decision) else outside
        found.append((decision.kind, page.text(decision.start, decision.end)))
    return outside, inside


def notices(*arguments, **options):
    return [text for _, text in decide(*arguments, **options)[0]]


WORDING = {
    "disclosure": [
        AFFILIATE,
        "Sponsored by Brightkettle",
        "The maker lent us this sample.",
        "Quayside Tutors is not affiliated with Quayside University.",
        "The author owns shares in the company.",
        "本文含有推广链接，通过链接购买我们可能获得佣金。",
        "本文由明亮水壶赞助。",
        "本記事にはアフィリエイト広告が含まれています。",
        "Dieser Beitrag enthält Affiliate-Links.",
        "Cet article contient des liens affiliés.",
        "Este artículo contiene enlaces de afiliados.",
    ],
    "limitation": [
        "This page isn’t medical advice.",
        "The free plan has no archive.",
        "Offer valid until 31 March for new customers only.",
        "This version is no longer maintained.",
        "Preview only. Subscribe to read the full report.",
        "限制：免费版不含历史存档。",
        "免责声明：本文不构成投资建议。",
        "本文僅供參考，不構成任何投資建議。",
        "※効果には個人差があります。",
        "Alle Angaben ohne Gewähr.",
        "Les prix sont donnés à titre indicatif.",
        "Precios sujetos a cambios sin previo aviso.",
    ],
    "correction": [
        "Correction: the kettle holds one litre.",
        "An earlier version of this article misstated the price.",
        "更正：水壶容量应为一升。",
        "【訂正】初出時、価格に誤りがありました。",
        "Korrektur: Der Kessel fasst einen Liter.",
        "Rectificatif : la bouilloire contient un litre.",
        "Fe de errores: la tetera es de un litro.",
    ],
    "licence": [
        "Text is licensed under CC BY-SA 4.0.",
        "No part of this site may be reproduced without permission.",
        "未经授权不得转载",
        "未經授權，請勿轉載。",
        "記事の無断転載を禁じます。",
        "Nachdruck nur mit Genehmigung des Verlags.",
        "Toute reproduction est interdite.",
        "Prohibida su reproducción total o parcial.",
    ],
    "attribution": [
        "This article first appeared in the Harbour Post.",
        "Source: Harbour Authority",
        "来源：海港日报",
        "出典：港湾局",
        "Quelle: Hafenamt",
    ],
}


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in WORDING.items() for text in texts]
)
def test_wording_is_kept_with_its_kind(kind, text):
    assert decide(f"{CLUTTER}<aside><p>{text}</p></aside>") == ([(kind, text)], [])


@pytest.mark.parametrize("clutter", ["", CLUTTER], ids=["bare", "busy"])
@pytest.mark.parametrize(
    "markup",
    [
        "<p>We use cookies to improve your experience. Terms apply.</p>",
        "<div id='cookie-banner'><p>Some features may not be available without them.</p></div>",
        "<p>By subscribing you agree to our terms. Unsubscribe at any time.</p>",
        "<p>Join our newsletter. No spam, only the good stuff.</p>",
        "<p>本网站使用Cookie，继续浏览即表示您同意。</p>",
        "<p>* Required fields are marked</p>",
        "<footer><a href='/a'>Affiliate disclosure</a> | <a href='/d'>Disclaimer</a></footer>",
        "<footer><a href='/a'>免责声明</a> <a href='/d'>版权声明</a></footer>",
        "<footer><p>© 2025 Harbour Post. All rights reserved.</p></footer>",
        "<h3><a href='/x'>Why a search engine is not medical advice</a></h3>",
        "<div class='related'><p>Prices may vary, but these ten kettles never do…</p></div>",
        "<div class='comments'><p>I bought one and results may vary, I guess.</p></div>",
        "<div class='ad'><p>Buy two kettles today and save on the third!</p></div>",
        "<pre>Licensed under the MIT license</pre>",
        "<h2>Disclaimer</h2>",
    ],
)
def test_furniture_is_left_out(clutter, markup):
    assert notices(clutter + markup) == []


@pytest.mark.parametrize("text", [AFFILIATE, "It does not come in green.", "Card fee applies."])
def test_the_amount_of_other_furniture_changes_nothing(text):
    sidebar = "<p>Our readers met for a walk along the river.</p>"
    found = {
        tuple(notices(f"<footer><p>{text}</p></footer><aside>{sidebar * count}</aside>"))
        for count in (0, 5, 6, 50)
    }
    assert len(found) == 1


def test_a_class_can_announce_small_print():
    text = "The writer and the maker are cousins."
    assert decide(f"<p class='disclosure'>{text}</p>")[0] == [("disclosure", text)]


def test_a_label_brings_the_paragraph_after_it():
    text = "The kettle holds one litre rather than two."
    assert decide(f"{CLUTTER}<h4>Correction</h4><p>{text}</p>")[0] == [("correction", text)]


def test_a_legal_block_brings_its_neighbours_but_no_address():
    block = [
        "Past performance is no guarantee of future results.",
        "Accounts are held by a partner bank and are subject to its rules.",
        "Harbour House, 12 Quay Street, Port Ellis",
    ]
    markup = "".join(f"<p>{text}</p>" for text in block)
    assert notices(f"{CLUTTER}<div>{markup}</div>") == block[:2]


def reported(after, content):
    html = f"<body><main>{content}</main>{after}</body>"
    return [notice.text for notice in smallprint.extract(html, scope="//main").notices]


@pytest.mark.parametrize(
    ("cited", "note"),
    [
        ("£8*", "* Greta told us about the harbour"),
        ("£8†", "†Greta told us about the harbour"),
        ("八元＊", "*周二及周四"),
        ("£8¹", "<sup>1</sup> Greta told us about the harbour"),
        ("£8<sup>2</sup>", "² Greta told us about the harbour"),
        ("£8<sup>1</sup>", "1. Greta told us about the harbour."),
        ("£8<sup><a href='#n'>1</a></sup>", "<a id='n'></a>Greta told us about the harbour"),
    ],
)
def test_a_mark_in_the_content_brings_its_note(cited, note):
    after = f"{CLUTTER}<div><p>{note}</p></div>"
    assert len(reported(after, f"<p>A ticket is {cited} at the door.</p>")) == 1
    assert reported(after, "<p>A ticket is 2 * 4 pounds at the door.</p>") == []


@pytest.mark.parametrize(
    ("content", "mark"),
    [
        ("<b>Days *:</b> twice a week", "*"),
        ("Jours&nbsp;*&nbsp;: deux par semaine", "*"),
        ("A ticket is £8 **", "**"),
        ("A ticket is £8 †. Bring cash.", "†"),
        ("A ticket (£8 *) admits one", "*"),
        ("门票八元 ＊，当天有效", "*"),
    ],
)
def test_a_mark_after_a_space_brings_its_note_if_it_ends_a_phrase(content, mark):
    note = f"{mark} Greta told us about the harbour"
    assert reported(f"{CLUTTER}<p>{note}</p>", f"<p>{content}</p>{PROSE}") == [note]


def test_a_mark_brings_only_its_own_note():
    after = (
        f"{CLUTTER}<p>* Greta told us about the harbour<br>** Piet told us about the station</p>"
    )
    assert reported(after, "<p>A ticket is £8** today.</p>") == [
        "** Piet told us about the station"
    ]


def test_a_repeated_notice_is_kept_once_in_its_fullest_form():
    longer = f"{AFFILIATE} It never affects our reviews."
    assert notices(f"<p>{AFFILIATE}</p><p>{longer}</p><p>{longer.upper()}</p>") == [longer]


def test_the_visible_copy_is_kept():
    html = f"<main>{PROSE}</main><p hidden>{AFFILIATE}</p><div>{AFFILIATE}</div>"
    [notice] = smallprint.extract(html, scope="//main").notices
    assert notice.xpath == "/html/body/div"


def test_small_print_in_the_content_is_listed_and_not_repeated():
    passage = f"<p>{AFFILIATE}</p>"
    assert decide(passage, PROSE + passage) == ([], [("disclosure", AFFILIATE)])


@pytest.mark.parametrize(
    "text",
    [
        "Many bloggers add affiliate links to their recipes to pay for hosting.",
        "The commission met on Tuesday and corrected its forecast.",
        "Boiling times vary by model, so we timed each kettle twice.",
    ],
)
def test_prose_about_such_things_is_not_listed(text):
    assert decide(content=f"<p>{text}</p>") == ([], [])


def test_a_menu_is_trimmed_from_a_notice():
    menu = "<a href='/p'>Privacy</a> | <a href='/t'>Terms</a> | <a href='/j'>Jobs</a>"
    assert notices(f"<p>{menu} {AFFILIATE} {menu}</p>") == [AFFILIATE]


def test_links_that_finish_the_sentence_stay():
    markup = "<p>Code is licensed under <a href='/m'>MIT</a> / <a href='/a'>Apache 2.0</a></p>"
    assert notices(markup) == ["Code is licensed under MIT / Apache 2.0"]


def test_a_line_break_ends_a_notice_unless_the_sentence_goes_on():
    markup = "<p>Harbour House<br>This page is not<br>medical advice.<br>Call 555 0100</p>"
    assert notices(CLUTTER + markup) == ["This page is not medical advice."]


def test_a_users_phrases_match_whole_words_in_any_case():
    after = f"{CLUTTER}<p>House Blend</p><p>Warehouse blends</p><p>本店自有品牌商品</p>"
    found = decide(after, phrases={"disclosure": ("house blend", "自有品牌")})[0]
    assert found == [("disclosure", "House Blend"), ("disclosure", "本店自有品牌商品")]


def test_a_user_can_ignore_wording():
    assert notices(f"<p>{AFFILIATE}</p>", ignore=("earn a commission",)) == []


def test_phrases_come_from_configuration(tmp_path):
    config = tmp_path / "smallprint.toml"
    config.write_text('[options.small-print.phrases]\ncorrection = ["second thoughts"]\n')
    pipeline = smallprint.Pipeline.from_config(config)
    html = f"<main>{PROSE * 9}</main><footer>Second thoughts</footer>"
    [notice] = pipeline.run(smallprint.Snapshot(html.encode())).notices
    assert (notice.kind, notice.text) == ("correction", "Second thoughts")


def test_a_phrase_needs_words():
    with pytest.raises(ConfigError, match="no letters or digits"):
        SmallPrint(phrases={"limitation": ("***",)})


# None of these is a training line.
CONDITIONS = [
    "After month six the fee rises to £27 a month, and leaving early costs £90.",
    "Discount valid on first bookings only and not combinable with vouchers.",
    "优惠仅限首单，次月起按原价自动续费。",
    "Nur für Neukunden, nach sechs Monaten gilt der reguläre Preis.",
    "Offre non cumulable, valable jusqu'au 15 juin pour les nouveaux abonnés.",
    "Oferta no acumulable, válida solo para nuevas altas hasta el 15 de junio.",
    "Offerta non cumulabile, valida solo per i nuovi abbonati fino al 15 giugno.",
    "Oferta não cumulativa, válida apenas para novos assinantes até 15 de junho.",
    "Alleen geldig voor nieuwe abonnees, daarna geldt het normale tarief.",
    "Oferta tylko dla nowych abonentów, nie łączy się z innymi rabatami.",
    "Скидка действует только для новых абонентов и не суммируется с другими акциями.",
    "割引は新規のお客様に限り、他のキャンペーンとは併用できません。",
    "할인은 신규 고객에 한하며 다른 혜택과 중복 적용되지 않습니다.",
]


@pytest.mark.parametrize("text", CONDITIONS)
def test_the_conditions_of_an_offer_are_kept(text):
    found = decide(f"{CLUTTER}<footer><p>{text}</p></footer>", f"{PROSE}<p>Yours for £19.</p>")
    assert found[0] == [("limitation", text)]


@pytest.mark.parametrize(
    ("before", "condition", "after"),
    [
        ("The kettle folds flat and boils in four minutes. " * 9, CONDITIONS[1], " It is blue."),
        ("这把水壶可以折叠，四分钟就能烧开。" * 9, CONDITIONS[2], "它是蓝色的。"),
        ("Der Kessel kam am 7. Mai bei uns an. ", CONDITIONS[3], " Er ist blau."),
    ],
)
def test_a_condition_is_named_wherever_it_stands_in_a_paragraph(before, condition, after):
    html = f"<main><p>{before}{condition}{after}</p></main>"
    page = LxmlParser().parse(html, None, Limits())
    [decision] = SmallPrint().decide(page, Scope(page.find("main")[0]))
    assert (decision.kind, decision.words) == ("limitation", (condition,))


@pytest.mark.parametrize(
    "text",
    [
        "This field is required",
        "Your account is not approved yet",
        "This commit does not belong to any branch here, and may come from a fork elsewhere.",
        "Your browser is too old to show this page correctly.",
        "Share this link with anyone, even if they do not subscribe.",
        "Switch to us today and enjoy the fastest network in town!",
        "No credit card required.",
        "Early access to members-only content",
        "Buy at Spadeworks Links to spadeworks.example",
        "Licensed. Bonded. Insured.",
        "该字段不能为空",
        "Marsh, P. (2018). Risk and liability in tidal power. Coastal Review, 4(2), 11–30.",
    ],
)
def test_interface_text_and_sources_are_not_small_print(text):
    assert notices(f"<footer><p>{text}</p></footer>") == []


LEGAL_NOTES = [
    "Subject to credit approval. Terms apply.",
    "Greta told us about the harbour.",
    "Not available in all regions.",
    "Subject to credit approval. Terms apply.",
    "Piet told us about the station.",
]


@pytest.mark.parametrize("shape", ["<ol>{}</ol>", "<div>{}</div>"])
def test_a_run_of_legal_notes_stays_whole(shape):
    items = [
        f"<li>{text}</li>" if "ol" in shape else f"<p>{number}. {text}</p>"
        for number, text in enumerate(LEGAL_NOTES, 1)
    ]
    found = notices(CLUTTER + shape.format("".join(items)) * 2)
    assert [text.lstrip("12345. ") for text in found] == LEGAL_NOTES


def test_one_condition_does_not_bring_a_list_of_steps():
    items = "".join(f"<li>{text}</li>" for text in LEGAL_NOTES[1:3] + LEGAL_NOTES[4:])
    assert notices(f"{CLUTTER}<ol>{items}</ol>") == [LEGAL_NOTES[2]]


def test_a_source_in_a_run_of_notes_is_an_attribution():
    source = "Marsh, P. The harbour and its people. Coastal Review, 2018."
    items = "".join(f"<li>{text}</li>" for text in (LEGAL_NOTES[0], source, LEGAL_NOTES[2]))
    assert decide(f"{CLUTTER}<ol>{items}</ol>")[0][1] == ("attribution", source)


def test_a_line_that_every_card_repeats_is_furniture_but_a_list_of_terms_is_not():
    lines = [f"<p>Price excludes VAT and a £{fee} delivery fee.</p>" for fee in (3, 5, 9)]
    assert notices("".join(f"<div>{line}</div>" for line in lines)) == []
    assert len(notices(f"<div>{''.join(lines)}</div>")) == 3


def test_a_list_of_sources_is_no_limitation():
    source = "Revenue Office. “Limits on tax relief, and fees that may apply,” October 2025."
    assert (
        notices(f"<footer><p><sup>1</sup> {source}</p><p><sup>2</sup> {source}</p></footer>") == []
    )


def test_a_sites_whole_terms_are_not_the_pages_small_print():
    clause = "We are not liable for any loss, and give no warranty of accuracy. " * 6
    terms = "".join(f"<p>{clause} Clause {'x' * number}.</p>" for number in range(40))
    after = f"<div><div>{terms}</div></div><footer><p>{AFFILIATE}</p></footer>"
    assert notices(after) == [AFFILIATE]


def test_links_at_both_ends_of_a_sentence_stay():
    markup = (
        "<p><a href='/k'>Kettles</a> <a href='/b'>Blog</a> steht unter der Lizenz"
        " <a href='/c'>Creative Commons</a> <a href='/v'>Namensnennung 4.0</a></p>"
    )
    assert notices(markup) == [
        "Kettles Blog steht unter der Lizenz Creative Commons Namensnennung 4.0"
    ]


def test_a_page_without_words_has_no_small_print():
    assert decide(content="<img src='a.png'>") == ([], [])


@pytest.mark.parametrize(
    "line",
    [
        "24-month minimum term",
        "Minimum term 12 months",
        "From month 7, $49.99 a month",
        "Ab dem 7. Monat 49,99 €",
        "Mindestvertragslaufzeit 24 Monate",
        "Engagement 12 mois",
        "Permanencia de 12 meses",
        "合约期24个月",
        "第7个月起每月129元",
        "7ヶ月目以降は月額4,980円",
    ],
)
def test_a_term_or_a_later_price_needs_no_full_stop(line):
    assert decide(f"{CLUTTER}<footer><p>{line}</p><p>Posted 24 months ago</p></footer>")[0] == [
        ("limitation", line)
    ]
