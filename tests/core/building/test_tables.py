"""Every figure stands whole under its header, however the table was laid out."""

import pytest

from pages import article, left_out, markdown


def table(*rows):
    """Cells are parted by bars. `text*2` spans two columns, `text^2` two rows, `#text` is a th."""

    def cell(written):
        written, _, down = written.partition("^")
        text, _, across = written.partition("*")
        tag = "th" if text.startswith("#") else "td"
        return f"<{tag} colspan={across or 1} rowspan={down or 1}>{text.lstrip('#')}</{tag}>"

    lines = ("".join(map(cell, row.split("|"))) for row in rows)
    return f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>"


def grid(*rows):
    lines = markdown(table(*rows)).splitlines()
    return [line.strip("|").replace(" | ", "|").strip() for line in lines if "---" not in line]


def test_a_filing_with_a_row_of_widths_and_figures_that_span():
    assert grid(
        "||||||||||",
        "*3|Year ended June 30,*8",
        "(in millions)*3|2031*3|&nbsp;*2|2030*3",
        "Sales:*3|*3|*2|*3",
        "Kilns*3|$|410||*2|$|(37|)",
        "|Glaze*2|(12*2|)|*2|—*2|",
        "Margin*3|4.5*2|%|*2|(1.5*2|)%",
    ) == [
        "(in millions)|Year ended June 30, 2031|Year ended June 30, 2030",
        "Sales:||",
        "Kilns|$410|$(37)",
        "Glaze|(12)|—",
        "Margin|4.5%|(1.5)%",
    ]


def test_a_chinese_statement_with_a_title_and_a_unit():
    assert grid(
        "合并利润表*5",
        "单位：万元*5",
        "项目^2|本期*2|上期*2",
        "金额|占比|金额|占比",
        "营业收入|1,200.50|80%|980.00|75%",
    ) == [
        "合并利润表",
        "单位：万元",
        "",
        "项目|本期 金额|本期 占比|上期 金额|上期 占比",
        "营业收入|1,200.50|80%|980.00|75%",
    ]


@pytest.mark.parametrize(
    ("cells", "figures"),
    [
        ("RMB|12||US$|(3|)", "RMB 12|US$(3)"),
        ("12|€||3,50|€|", "12€|3,50€"),
        ("（|12|）|¥|—|", "（12）|¥—"),
        ("$|12||$|3<sup>a</sup>|", "$12|$3<sup>a</sup>"),
    ],
)
def test_signs_join_their_figures(cells, figures):
    shown = grid("#Item|#Now*3|#Then*3", f"Clay|{cells}")
    assert [line.replace("\\", "") for line in shown] == ["Item|Now|Then", f"Clay|{figures}"]


def test_a_dash_is_a_minus_only_under_the_header_of_its_figure():
    assert grid("#Item|#Now*2", "Clay|−|4", "Glaze||5")[1:] == ["Clay|−4", "Glaze|5"]
    assert grid("#Match|#Score*3", "Cup|2|-|1")[1:] == ["Cup|2|-|1"]


def test_a_header_of_plain_cells_above_words_and_a_row_of_rules():
    assert grid("地区^2|办理*2", "线上|线下", "|<hr>|<hr>", "东区|可以|不可以") == [
        "地区|办理 线上|办理 线下",
        "东区|可以|不可以",
    ]


def test_a_column_of_units_is_a_column():
    rows = ["Damp|45|%", "Heat|20|°C"]
    assert grid("#Reading|#Value|#Unit", *rows)[1:] == rows


def test_a_label_repeats_down_and_a_value_across_but_a_section_does_not():
    assert grid(
        "#Area|#Line|#A|#B", "#North*4", "Coast^2|Pots|free*2", "Jugs|1|2", "Sum*2|3|4"
    ) == [
        "Area|Line|A|B",
        "North|||",
        "Coast|Pots|free|free",
        "Coast|Jugs|1|2",
        "Sum||3|4",
    ]


def test_a_long_cell_is_given_once():
    note = "word " * 40
    assert markdown(table("#A|#B", f"{note}^2|1", "2")).count("word") == 40


def test_labels_and_values_get_no_header():
    assert grid("Colour|Red", "Weight|12", "Height|30")[0] == "|"


def formula(tex):
    return f"<math alttext='{tex}'><mi>x</mi></math>"


@pytest.mark.parametrize(
    ("rows", "shown"),
    [
        ([f"|{formula('a')}|{formula('=b')}||(1)", f"||{formula('=c')}||"], ["a =b", "(1)", "=c"]),
        (
            [f"{formula('a')}|=|{formula('b')},", f"{formula('c')}|=|{formula('d')}"],
            ["a = b,", "c = d"],
        ),
        ([f"{formula('a=b')}|if wet|(3)"], ["a=b", "if wet", "(3)"]),
        ([f"（2-1）|{formula('a=b')}"], ["a=b", "（2-1）"]),
    ],
)
def test_aligned_equations_are_formulas(rows, shown):
    result = article(table(*rows))
    assert result.text.split("\n\n") == shown
    assert result.render("markdown").startswith("```math")


def test_a_table_of_formulas_stays_a_table():
    rows = [f"{formula('x')}|{formula('1')}", f"{formula('2x')}|{formula('2')}"]
    assert grid(*rows)[1:] == ["$x$|$1$", "$2x$|$2$"]


@pytest.mark.parametrize(
    "key",
    [
        "<span style='display:none'>7003120000000000000♠</span>",
        "<span class=sortkey>0001200</span>",
        "<span hidden>Potter, Ada</span>",
    ],
)
def test_a_sort_key_is_not_prose(key):
    result = article(table("#Town|#People", f"Ashby|{key}1,200"))
    assert "| Ashby | 1,200 |" in result.render("markdown")
    assert [reason for reason, _ in left_out(result)] == ["sort-key"]


def test_a_hidden_sentence_in_a_cell_is_still_marked():
    cell = "12<span hidden> for members only</span>"
    assert "[hidden] for members only" in markdown(table("#Town|#Fee", f"Ashby|{cell}"))


def test_inline_xbrl_data_is_not_prose():
    result = article(
        "<div style='display:none'><ix:header><ix:hidden><ix:nonNumeric>0001234</ix:nonNumeric>"
        "</ix:hidden></ix:header></div><p>We owe $<ix:nonFraction>4.5</ix:nonFraction> million.</p>"
    )
    assert result.text == "We owe $4.5 million."
    assert left_out(result) == [("machine-data", "0001234")]


def test_a_sign_with_a_mark_or_a_unit_and_a_missing_figure_keep_their_column():
    assert grid(
        "#Item|#2031*3|#2030*3",
        "Loss|$|(7|)(2)|$|N/A|",
        "Spread||(12|) bps||3.1|x",
        "Rate||4|%||5|%",
    ) == ["Item|2031|2030", "Loss|$(7)(2)|$N/A", "Spread|(12) bps|3.1x", "Rate|4%|5%"]


def test_words_can_open_an_equation_but_not_a_row_of_data():
    assert "```math\nx>0\n```" in markdown(table(f"s.t.|{formula('x>0')}|(2)"))
    assert "```math\na :=b\n```" in markdown(table(*[f"{formula('a')}|{formula(':=b')}"] * 2))
    assert "```" not in markdown(table(*[f"Ours|{formula('1.2')}|(0.3)"] * 2))


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac>", r"{n \atop k}"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>", "{}^{14}C"),
        ("<mn>1</mn><mspace></mspace><mphantom><mn>9</mn></mphantom>", r"1\ \phantom{9}"),
        ("<mfenced open=[ close=''><mi mathvariant=bold>v</mi></mfenced>", r"[\mathbf{v}"),
    ],
)
def test_mathml_says_no_more_than_it_draws(mathml, tex):
    assert article(f"<p><math>{mathml}</math></p>").text == tex


def test_a_header_above_the_currency_sign_names_the_figure():
    found = grid("#Item|#FY 2031||#FY 2030|", "Cash|$|5|$|6", "Debt||7||8")
    assert found == ["Item|FY 2031|FY 2030", "Cash|$5|$6", "Debt|7|8"]
    assert grid("#Item|#Currency|#Sum", "Cash|$|5")[1] == "Cash|$|5"
