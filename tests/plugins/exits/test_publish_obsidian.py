import base64
import re
from itertools import count
from pathlib import Path
from urllib.parse import unquote

import attrs
import pytest

import smallprint
from pages import article, page, rendered

FETCHES = count()
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8
IMAGE = f"<img alt='A chart' src='data:image/png;base64,{base64.b64encode(PICTURE).decode()}'>"


@pytest.fixture
def vault(tmp_path):
    (tmp_path / "vault").mkdir()
    return (tmp_path / "vault").resolve()


def publish(vault, markup="<p>Text.</p>", name="Tea", **options):
    return Path(article(markup).publish("obsidian", vault=vault, name=name, **options))


def files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def test_the_note_is_the_exit_under_the_title(vault):
    result = article("<h1>绿茶：冲泡指南</h1><p>Text.</p>")
    note = Path(result.publish("obsidian", vault=vault))
    assert note == vault / "绿茶：冲泡指南.md"
    written = re.sub(rb"note_sha256: .*\n", b"", note.read_bytes())
    assert written == result.render("obsidian").encode()


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("../../etc/passwd", "etc passwd"),
        ('a\\b:c*d?"e<f>|g#h^[i]', "a b c d e f g h i"),
        (".obsidian", "obsidian"),
        ("Wait... ", "Wait"),
        ("con", "con_"),
        ("LPT1.txt", "LPT1_txt"),
        ("Node.js v2.0 vs. Deno 🚀", "Node_js v2_0 vs Deno"),
        ("Console", "Console"),
        ("a\u202eb\x1b\nc", "ab c"),
        ("e\u0301.md", "é"),
        ("???", "Untitled"),
        ("a" + "茶" * 200, "a" + "茶" * 59),
    ],
)
def test_names_are_safe_everywhere(vault, name, stem):
    assert publish(vault, name=name) == vault / f"{stem}.md"


def test_publishing_again_changes_nothing(vault):
    note = publish(vault, f"<p>Text.</p>{IMAGE}")
    before = files(vault), note.stat().st_mtime_ns
    assert publish(vault, f"<p>Text.</p>{IMAGE}") == note
    assert (files(vault), note.stat().st_mtime_ns) == before


def clip(vault, text="Green tea.", url="https://tea.example/a", title="Tea", head="", **options):
    """As a fetch does, this makes another snapshot each time."""
    markup = f"<article><h1>{title}</h1><p>{text}</p></article><!-- {next(FETCHES)} -->"
    result = smallprint.extract(page(markup, head), url, scope="//article")
    return Path(result.publish("obsidian", vault=vault, **options))


@pytest.mark.parametrize("urls", [[None] * 3, [f"https://tea.example/{name}" for name in "aba"]])
def test_another_note_of_the_same_name_is_never_replaced(vault, urls):
    mine = vault / "tea.md"
    mine.write_text("Mine.")
    names = [clip(vault, text, url).name for text, url in zip("aba", urls, strict=True)]
    assert (names, mine.read_text()) == (["Tea 2.md", "Tea 3.md", "Tea 2.md"], "Mine.")


def test_clipping_an_unchanged_page_again_changes_nothing(vault):
    before = clip(vault).read_bytes()
    assert (clip(vault).read_bytes(), files(vault)) == (before, ["Tea.md"])


def test_a_changed_page_updates_its_note_under_any_name(vault):
    note = clip(vault).rename(vault / "My name.md")
    assert clip(vault, "Black tea.", title="Teas") == note
    assert ("Black tea." in note.read_text(), files(vault)) == (True, ["My name.md"])
    assert clip(vault, "Black tea.", title="Teas", name="Copy").name == "Copy.md"


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + "My thought.\n",
        lambda text: text.replace("---\n", "---\ntags: tea\n", 1),
        lambda text: text.replace('"', ""),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: re.sub("note_sha256.*\n", "", text),
    ],
    ids=["body", "property", "quotes", "line ends", "no hash"],
)
def test_an_edited_note_is_neither_copied_nor_replaced(vault, edit):
    note = clip(vault)
    note.write_bytes(edited := edit(note.read_text()).encode())
    assert clip(vault) == note
    assert [clip(vault, text).name for text in ("Black tea.", "White tea.")] == ["Tea 2.md"] * 2
    assert note.read_bytes() == edited


def test_a_page_cannot_replace_a_note_by_claiming_its_address(vault):
    clip(vault)
    claim = "<link rel=canonical href='https://tea.example/a'>"
    assert clip(vault, "Forged.", url=None, head=claim).name == "Tea 2.md"
    assert clip(vault, "Other.", url=None, head=claim).name == "Tea 3.md"


def test_partial_content_does_not_replace_the_whole(vault):
    whole = article("<h1>Tea</h1><p>All of the story.</p>")
    teaser = attrs.evolve(article("<h1>Tea</h1><p>All of</p>"), partial="It has a paywall.")
    names = [Path(each.publish("obsidian", vault=vault)).name for each in (whole, teaser)]
    assert names == ["Tea.md", "Tea 2.md"]


def test_embedded_images_become_attachments_once(vault):
    markup = f"<p>Text.</p>{IMAGE}<table><tr><th>a<th>b<tr><td>{IMAGE}<td>c</table>"
    note = publish(vault, markup, folder="Web/茶", attachments="My files (web)")
    first, second = rendered(note.read_text("utf-8")).xpath("//img/@src")
    assert first == second
    assert first.startswith("../../My%20files")
    assert first.endswith(".png")
    assert (note.parent / unquote(first)).read_bytes() == PICTURE
    assert len(files(vault)) == 2


def test_an_image_that_obsidian_cannot_show_is_saved_and_linked(vault):
    note = publish(vault, f"<p>Text.</p>{IMAGE.replace('image/png', 'image/tiff')}")
    shown = rendered(note.read_text("utf-8"))
    assert not shown.xpath("//img")
    assert (vault / shown.xpath("//a[. = 'A chart']/@href")[0]).read_bytes() == PICTURE


@pytest.mark.parametrize("option", ["folder", "attachments"])
@pytest.mark.parametrize("place", ["..", "../outside", "link"])
def test_nothing_is_written_outside_the_vault(vault, tmp_path, option, place):
    (tmp_path / "outside").mkdir()
    (vault / "link").symlink_to(tmp_path / "outside")
    with pytest.raises(smallprint.ConfigError, match="outside the vault"):
        publish(vault, f"<p>Text.</p>{IMAGE}", **{option: place})
    assert files(tmp_path) == []


def test_a_link_with_the_name_of_the_note_is_not_followed(vault, tmp_path):
    (vault / "Tea.md").symlink_to(tmp_path / "elsewhere.md")
    assert publish(vault).name == "Tea 2.md"
    assert not (tmp_path / "elsewhere.md").exists()


def test_an_unknown_home_folder_is_explained():
    with pytest.raises(smallprint.ConfigError, match="not an existing folder"):
        publish("~nouser/vault")


def test_a_mistyped_vault_is_not_created(tmp_path):
    with pytest.raises(smallprint.ConfigError, match="not an existing folder"):
        publish(tmp_path / "valut")
    assert list(tmp_path.iterdir()) == []


def test_a_failed_write_leaves_no_file(vault, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(smallprint.SmallprintError, match="No space left"):
        publish(vault)
    assert files(vault) == []
