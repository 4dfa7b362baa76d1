import base64
from pathlib import Path
from urllib.parse import unquote

import pytest

import smallprint
from pages import article, rendered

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
    assert note.read_bytes() == result.render("obsidian").encode()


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


def test_a_different_note_is_never_replaced(vault):
    mine = vault / "tea.md"
    mine.write_text("Mine.")
    assert [publish(vault, text).name for text in ("a", "b", "a")] == [
        "Tea 2.md",
        "Tea 3.md",
        "Tea 2.md",
    ]
    assert mine.read_text() == "Mine."
    mine.unlink()
    assert publish(vault, "b").name == "Tea 3.md"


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
