"""Currencies from the Unicode CLDR, through Babel. Run it to write the file that is read:

python -m tools.currencies > core/smallprint/text/currencies.json
"""

from __future__ import annotations

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from babel import Locale
from babel.core import get_cldr_version, get_global
from babel.localedata import locale_identifiers
from babel.numbers import get_currency_name, get_decimal_symbol, get_territory_currencies

# The currencies whose names are read in every language below. English names them all.
_MAJOR = "USD EUR GBP CNY JPY INR KRW RUB CHF CAD AUD HKD TWD SGD".split()
_NAMING_LANGUAGES = "zh zh_Hant ja ko de fr es it pt ru".split()
# English nouns that mean money by themselves, as "pound", "won" and "real" do not.
_NOUNS = "dollar peso franc rupee yen yuan ruble baht ringgit rupiah dinar dirham zloty".split()
# Languages that are mostly written in one country, so that they imply its currency.
_ONE_COUNTRY = """bg cs da de el fi he hi hu id is it ja ko ms nb nl nn no pl ro ru sv th tr uk vi
    zh""".split()

# Common spellings that CLDR lacks. CLDR also gives £ to a few small territories' pounds.
_SYMBOLS = {
    "£": "GBP",
    "C$": "CAD NIO",
    "S$": "SGD",
    "RMB": "CNY",
    "Rs": "INR LKR MUR NPR PKR",
    "Rs.": "INR LKR MUR NPR PKR",
    "TL": "TRY",
}
_NAMES = {
    "元": "CNY HKD MOP TWD",
    "块钱": "CNY",
    "美金": "USD",
    "港币": "HKD",
    "円": "JPY",
    "원": "KRW",
    "руб": "RUB",
    "грн": "UAH",
    "lei": "RON",
    "bucks": "USD AUD CAD NZD",
} | {code.lower(): code for code in ("USD", "EUR", "GBP", "CNY", "INR")}
_NAMES["rmb"] = "CNY"

# A symbol of letters may be a word or a unit, as "R" and "Ft" are. These seldom are.
_SURE_LETTERS = "kr kr. zł Kč Rs Rs. Rp RM RMB FCFA".split()
# These codes are also words, names or abbreviations.
_DOUBTFUL_CODES = """ALL AMD ANG BAM BOB BSD COP CRC CUP CVE DOP GEL KGS MAD MOP NAD NIO PEN PHP RON
    SAR SDG SOS SSP TOP TRY""".split()


def _key(sign: str) -> str:
    return unicodedata.normalize("NFKC", sign).strip("\u200b\u200f")


def _ordered(codes: Iterable[str]) -> str:
    """The most widely used comes first."""
    return " ".join(sorted(codes, key=lambda code: ([*_MAJOR, code].index(code), code)))


def _names(locale: Locale, code: str) -> Iterator[str]:
    for count in (None, 1, 2, 5):
        if (name := get_currency_name(code, count, locale)) != code:
            yield _key(name).lower()


def currency_data() -> dict[str, dict[str, str] | list[str]]:
    in_use = {
        region: codes
        for region in sorted(get_global("territory_currencies"))
        if (codes := get_territory_currencies(region))
    }
    english, others = Locale("en"), list(map(Locale.parse, _NAMING_LANGUAGES))
    every_code = sorted({code for codes in in_use.values() for code in codes})
    symbols, names = defaultdict(set), defaultdict(set)
    for code in every_code:
        symbols[code].add(code)
        for locale in (english, *others[:3]):
            symbols[_key(locale.currency_symbols.get(code, code))].add(code)
        for locale in (english, *others) if code in _MAJOR else (english,):
            for name in _names(locale, code):
                names[name].add(code)
                if locale is english and (noun := name.split()[-1]).removesuffix("s") in _NOUNS:
                    names[noun].add(code)
    for locale in map(Locale.parse, locale_identifiers()):
        for code in in_use.get(locale.territory or "", ()):
            symbols[_key(locale.currency_symbols.get(code, code))].add(code)
    written = {s: _ordered(codes) for s, codes in symbols.items() if s and s not in _NAMES}
    written |= _SYMBOLS
    likely = get_global("likely_subtags")
    homes = {language: likely[language].rpartition("_")[2] for language in _ONE_COUNTRY}
    homes |= {"hant": "TW"} | {f"-{region.lower()}": region for region in in_use}
    with_point = {
        in_use[region][0]
        for region in in_use
        if get_decimal_symbol(_main_locale(region)) == "." and in_use[region][0] != "EUR"
    }
    return {
        "symbols": written,
        "names": {name: _ordered(codes) for name, codes in names.items()} | _NAMES,
        "doubtful": sorted(
            sign
            for sign in written
            if not any(unicodedata.category(character) == "Sc" for character in sign)
            if sign in _DOUBTFUL_CODES or sign not in (*every_code, *_SURE_LETTERS)
        ),
        "locales": {subtag: in_use[region][0] for subtag, region in homes.items()},
        "decimal_point": sorted(with_point),
    }


def _main_locale(region: str) -> Locale:
    language = get_global("likely_subtags").get(f"und_{region}", "en").partition("_")[0]
    known = locale_identifiers()
    return Locale.parse(next(n for n in (f"{language}_{region}", language, "en") if n in known))


if __name__ == "__main__":
    source = f"Unicode CLDR {get_cldr_version()}, © Unicode, Inc., under the Unicode License v3"
    data = {"source": source, **currency_data()}
    print(json.dumps(data, ensure_ascii=False, indent=0, sort_keys=True))
