"""The one reader of the Document's passages."""

import pytest

import smallprint
from pages import page
from smallprint.document import PassageFinder, read_passages


def read(content):
    result = smallprint.extract(page(f"<main>{content}</main>"), scope="//main")
    return read_passages(result.document.blocks)


def passage(content, text):
    [found] = [found for found in read(content) if found.text == text]
    return found


@pytest.mark.parametrize(
    ("content", "context"),
    [
        ("<h1>Plans</h1><h2>Solo</h2><h2>Team†</h2><p>Yes</p>", ("Plans", "Team")),
        ("<h2>Team</h2><h2>₹800</h2><p>Yes</p>", ("Team",)),
        ("<h2>Team</h2><h2>99元/月</h2><p>Yes</p>", ("Team",)),
        ("<h2>Team</h2><h2>£5 off tea</h2><p>Yes</p>", ("£5 off tea",)),
        ("<h2>Team</h2><ul><li><h2>Extras</h2><p>Tea.</ul><p>Yes</p>", ("Team",)),
        ("<details><summary>Do you sell data?</summary>Yes</details>", ("Do you sell data?",)),
        ("<dl><dt>Backups<dd>Yes</dl>", ("Backups",)),
        (
            "<table><tr><th><th colspan=2>Paid<tr><td rowspan=2>Sync<td>No<td>No"
            "<tr><td>No<td>Yes</table>",
            ("Sync", "Paid"),
        ),
        (
            "<div><div>Solo</div><p>For one.</p><p>No.</p></div>"
            "<div><div>Team</div><p>For five.</p><p>Yes</p></div>",
            ("Team",),
        ),
        (
            "<div><div>Solo</div><p>For one.</p><p>No.</p></div>"
            "<div><div>Team</div><p>For five.</p><p>No.</p></div><p>Yes</p>",
            (),
        ),
    ],
)
def test_a_passage_says_where_it_stands(content, context):
    assert passage(content, "Yes").context == context


def test_two_sections_of_one_name_stay_apart():
    first, one, second, other = read("<h2>Tea</h2><p>Green.</p><h2>Tea</h2><p>Black.</p>")
    assert (one.within, other.within) == ((first.opens,), (second.opens,))
    assert one.within != other.within


def test_a_step_knows_its_number():
    assert passage("<ol start=4><li>Boil.<li>Pour.</ol>", "Pour.").within[-1].number == 5


def test_each_sentence_keeps_its_own_styles():
    [whole] = read("<p>Tea was <s>£9. Cake was £5</s> £4.<sup>1</sup> Type ~~this~~.<br>Enjoy</p>")
    assert [(part.text, part.struck, part.standing) for part in whole.sentences()] == [
        ("Tea was ~~£9.~~", ("£9.",), "Tea was"),
        ("~~Cake was £5~~ £4.¹", ("Cake was £5",), "£4.¹"),
        ("Type ~~this~~.", (), "Type ~~this~~."),
        ("Enjoy", (), "Enjoy"),
    ]


def test_only_the_hidden_sentence_is_hidden():
    [whole] = read("<p>Tea is served hot all day. <span hidden>Cake is free.</span> Enjoy it.</p>")
    assert [part.text for part in whole.sentences() if part.hidden] == ["Cake is free."]


def test_words_are_found_in_around_and_across_their_element():
    passages = read("<p>Free tea</p><div><p>Tea</p><p>for <b>two</b></p></div><p>Free tea</p>")
    find = PassageFinder(passages).find
    assert find("Free tea", "/html/body/main/p[2]") == (3,)
    assert find("two", "/html/body/main/div/p[2]/b") == (2,)
    assert sorted(find("Tea for two", "/html/body/main/div")) == [1, 2]
    assert find("Free tea", "/html/body/footer") == ()
