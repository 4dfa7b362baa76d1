"""Sentences, words, marks and sums of money."""

import json
import unicodedata
from decimal import Decimal

import pytest

from pages import ROOT
from smallprint import text


@pytest.mark.parametrize(
    "sentences",
    [
        ["It costs $4.50 in the U.S. today.", "Ask Dr. Lee!"],
        ["It ends on June 30.", "Terms apply."],
        ["£8 a month incl. VAT for the first year only.", "Cancel at any time."],
        ["Do you sell my data?", "No.", "See rule No. 5."],
        ["Setup is free.◊", "So is delivery.²", "Order now."],
        ["Ab dem 7. Monat 49,99 €.", "Nur online."],
        ["首月免费。", "仅限新用户。"],
    ],
)
def test_sentences(sentences):
    whole = " ".join(sentences)
    assert [whole[start:end] for start, end in text.split_sentences(whole)] == sentences


def test_an_edit_moves_no_later_cut_in_a_very_long_sentence():
    def pieces(whole):
        return [whole[start:end] for start, end in text.split_sentences(whole, 1000)]

    whole = " ".join(f"item{number}" for number in range(2000))
    assert " ".join(pieces(whole)) == whole
    assert max(map(len, pieces(whole))) < 1010
    assert pieces(f"one more {whole}")[3:] == pieces(whole)[3:]


def test_words_and_plain_forms():
    assert text.words("Only £1,299.50, or 5% OFF") == [
        "only",
        "£",
        "1,299.50",
        "or",
        "5",
        "%",
        "off",
    ]
    assert text.words("Pro版，$9") == ["pro", "版", "$", "9"]
    assert text.normalize("“Ａ” – it’s co\xadop") == "'A' - it's coop"
    assert text.letters("Ｔea, for 2!") == "teafor2"
    assert [text.is_unspaced(word) for word in ("茶", "ชา", "차", "thé")] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("written", "known", "plain"),
    [
        ("Free◊ and fast†, too*", (), "Free and fast, too"),
        ("90 m² or 10⁴ or xⁿ or x⁴", (), "90 m² or 10⁴ or xⁿ or x⁴"),
        ("Free setup¹,²", (), "Free setup"),
        ("$19⁹⁹", (), "$19⁹⁹"),
        ("$19¹", {"1"}, "$19"),
        ("See § 4", (), "See § 4"),
        ("Free§ or cheap♦", {"§", "♦"}, "Free or cheap"),
    ],
)
def test_without_marks(written, known, plain):
    assert text.without_marks(written, known) == plain


def test_a_label_may_hold_several_marks():
    assert text.read_marks("³,⁴ ＊††") == ("3", "4", "*", "††")


@pytest.mark.parametrize(
    ("written", "locale", "value", "currency"),
    [
        ("1.299,00 €", None, "1299.00", "EUR"),
        ("1.299 €", None, "1299", "EUR"),
        ("1 299,50 zł", None, "1299.50", "PLN"),
        ("kr 1 299,-", "nb", "1299", "NOK"),
        ("19€99", None, "19.99", "EUR"),
        ("CHF 1'299.90", None, "1299.90", "CHF"),
        ("₹1,29,999", None, "129999", "INR"),
        ("¥1,280", None, "1280", None),
        ("￥1,280", "ja", "1280", "JPY"),
        ("¥1,280", "zh-Hans", "1280", "CNY"),
        ("1,280円", None, "1280", "JPY"),
        ("99元", "zh", "99", "CNY"),
        ("99元", "zh-Hant", "99", "TWD"),
        ("99元", "zh-Hant-HK", "99", "HKD"),
        ("2.5万美元", None, "25000", "USD"),
        ("₩800", None, "800", "KRW"),
        ("$8", None, "8", None),
        ("$8", "en", "8", None),
        ("$8", "en-CA", "8", "CAD"),
        ("$8", "de", "8", None),
        ("$8 AUD", None, "8", "AUD"),
        ("US$ 8", None, "8", "USD"),
        ("R$ 1.299", None, "1299", "BRL"),
        ("$.99", "en-US", "0.99", "USD"),
        ("$3.499", None, "3.499", None),
        ("$3.499", "es-CL", "3499", "CLP"),
        ("€0,125", None, "0.125", "EUR"),
        ("£4.5 million", None, "4500000", "GBP"),
        ("8 Canadian dollars", None, "8", "CAD"),
        ("PHP 250", None, "250", "PHP"),
    ],
)
def test_an_amount_has_a_value_and_a_currency(written, locale, value, currency):
    amount = text.parse_amount(written, locale)
    assert (amount.value, amount.currency) == (Decimal(value), currency)


@pytest.mark.parametrize(
    "written", ["", "12", "$", "from $8", "$8 $9", "1.2.2024 €", "8 Europeans"]
)
def test_what_is_not_one_amount(written):
    assert text.parse_amount(written) is None


@pytest.mark.parametrize(
    ("written", "amounts"),
    [
        ("19,99 € 24,99 €", ["19,99 €", "24,99 €"]),
        ("$12 $8, or € 5 € 4.", ["$12", "$8", "€ 5", "€ 4"]),
        ("Buy 2 $5 cards", ["$5"]),
        ("$5 100 users", ["$5"]),
        ("原价199元99元起", ["199元", "99元"]),
        ("The TOP 10 of PHP 8, 6 Ft long, 2024元旦, 3 Sek.", []),
    ],
)
def test_amounts_in_running_text(written, amounts):
    assert [written[found.start : found.end] for found in text.find_amounts(written)] == amounts


def test_a_sign_that_is_also_a_word_counts_in_its_own_locale():
    assert [found.currency for found in text.find_amounts("Ára 990 Ft", "hu")] == ["HUF"]


def test_which_currency_a_sign_means():
    assert [text.currencies(sign) for sign in ("£", "Euros", "人民币", "tea")] == [
        ("GBP",),
        ("EUR",),
        ("CNY",),
        (),
    ]
    assert text.currencies("¥") == ("CNY", "JPY")
    assert text.currencies("$")[:3] == ("USD", "CAD", "AUD")


def test_the_signs_are_those_of_the_data():
    data = json.loads((ROOT / "core/smallprint/text/currencies.json").read_bytes())
    signs = {c for symbol in data["symbols"] for c in symbol if unicodedata.category(c) == "Sc"}
    assert set(unicodedata.normalize("NFKC", text.CURRENCY_SIGNS)) == signs


def test_a_price_is_an_amount_with_at_most_its_period():
    prices = ["₹800", "$", "From £8 a month*", "$12 $8/user", "99元/月", "9,99 €", "$5 to $9"]
    assert [line for line in prices if not text.is_price(line)] == []
    others = ["", "Pro", "800", "£8 off tea", "$5 million raised", "Pro: $8", "10 $5 cards"]
    assert [line for line in others if text.is_price(line)] == []
