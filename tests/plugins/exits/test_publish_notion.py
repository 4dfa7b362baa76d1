"""Every run here has a loopback base URL, or is a dry run."""

import json
import random
import shutil
import socket
import sys
import time
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import smallprint
from notion_stand_in import DATABASE_ID, PAGE_ID, SOURCE_ID, TOKEN, Fault, StandIn, check_request
from pages import page, report
from smallprint.cli import main
from smallprint_exits.notion import _api
from smallprint_exits.notion._as_text import as_text
from smallprint_exits.notion._plan import PAGE, plan
from smallprint_exits.notion._publish import _record_name
from smallprint_exits.notion._upload import Upload

TITLE = "A long page 长文"
CREATE, APPEND = "POST /v1/pages", "PATCH"
SHORT = "<p>One paragraph.</p>"
# Two requests for the first tier, and more for the list and the table.
LONG = (
    "<ul><li>deep" * 6
    + "</li></ul>" * 6
    + f"<table><tr><th>a<th>b{''.join(f'<tr><td>{n}<td>x' for n in range(130))}</table>"
    + "".join(f"<p>Paragraph {n}.</p>" for n in range(150))
)


@pytest.fixture
def notion():
    with StandIn() as stand_in:
        yield stand_in
    assert stand_in.violations == []


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    seconds = []
    monkeypatch.setattr(_api, "time", SimpleNamespace(sleep=seconds.append, time=time.time))
    return seconds


@pytest.fixture
def publish(notion, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NOTION_TOKEN", TOKEN)
    monkeypatch.chdir(tmp_path)

    def run(markup=SHORT, *flags, parent=PAGE_ID):
        html = page(f"<article>{markup}</article>", f"<title>{TITLE}</title>")
        (tmp_path / "page.html").write_text(html, "utf-8")
        words = ["page.html", "--scope", "//article", "--state-dir", "state", "--parent", parent]
        status = main(["publish", "notion", *words, "--base-url", notion.url, *flags])
        out, err = capsys.readouterr()
        records = [path.read_text() for path in tmp_path.glob("state/*")]
        assert TOKEN not in out + err + "".join(records)
        tree = report(smallprint.extract(html, scope="//article"), "notion")["children"]
        return SimpleNamespace(status=status, out=out, err=err, records=records, tree=tree)

    return run


def assert_published_once(notion, run, parent=PAGE_ID, beside=()):
    assert run.status == 0, run.err
    (page_id,) = (id for id in notion.pages(parent) if id not in beside)
    assert notion.blocks[page_id]["child_page"]["title"] == TITLE
    assert notion.tree(page_id) == run.tree
    assert run.out == f"{notion.page(page_id)['url']}\n"
    assert run.records == []


@pytest.mark.parametrize(
    "markup",
    [
        LONG,
        "<ul>" + f"<li>a<ul>{'<li>b' * 40}</ul>" * 60 + "</ul>",
        f"<ul><li>a<ul><li>b<ul>{'<li>c' * 120}</ul></ul></ul>",
        "<ul><li>a<ul><li>b<table><tr><th>a<th>b<tr><td>c<td>d</table></ul></ul>",
        f"<p>{'字' * 1900}</p>" * 100,
        f"<p>{'😀' * 150_000}</p>",
        f"<table><tr>{'<th>h' * 20}<tr>{('<td>' + '字' * 10_000) * 20}</table>",
    ],
    ids=["long", "many", "wide", "nested table", "heavy", "heavy block", "heavy row"],
)
def test_the_whole_tree_arrives_within_the_limits(notion, publish, markup):
    run = publish(markup)
    assert_published_once(notion, run)
    assert "smallprint: sent " in run.err


def toggles(children):
    body = {"rich_text": []} | ({"children": children} if children else {})
    return {"object": "block", "type": "toggle", "toggle": body}


def repeated(trees):
    return st.tuples(st.lists(trees, max_size=3), st.sampled_from([1, 1, 2, 51])).map(
        lambda pair: toggles(pair[0] + pair[0][:1] * (pair[1] - 1))
    )


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(
    st.recursive(st.just(toggles([])), repeated, max_leaves=4).filter(lambda t: len(str(t)) < 1e6)
)
def test_a_plan_rebuilds_any_tree(tree):
    notion = StandIn()
    notion.server.server_close()
    ids = {PAGE: PAGE_ID}
    for step in plan([tree]):
        target = ids[step.target]
        assert len(notion.children[target]) == step.offset
        assert check_request(step.blocks, notion.blocks[target]) == step.count
        made = [notion.add(target, block)["id"] for block in step.blocks]
        ids |= {name: made[position] for position, name in step.opens.items()}
    assert notion.tree(PAGE_ID) == [tree]


@pytest.mark.parametrize(
    ("pasted", "parent"),
    [
        (f" {PAGE_ID.replace('-', '')}\n", PAGE_ID),
        (
            f"https://www.notion.so/team/Cafe-2024-{PAGE_ID.replace('-', '')}?pvs=4#{'a' * 32}",
            PAGE_ID,
        ),
        (f"https://www.notion.so/{'b' * 32}?v={'c' * 32}&p={PAGE_ID.replace('-', '')}", PAGE_ID),
        (SOURCE_ID.upper(), SOURCE_ID),
        (f"collection://{SOURCE_ID}", SOURCE_ID),
        (f"https://www.notion.so/{DATABASE_ID.replace('-', '')}?v={'c' * 32}", SOURCE_ID),
    ],
)
def test_parents_as_users_paste_them(notion, publish, pasted, parent):
    assert_published_once(notion, publish(parent=pasted), parent)


def test_a_database_with_several_sources_lists_them(notion, publish):
    notion.sources.append({"id": "other", "name": "Drafts"})
    run = publish(parent=DATABASE_ID)
    assert run.status == 2
    assert f"{SOURCE_ID} (Articles), other (Drafts)" in run.err


def test_an_upload_that_is_under_way_turns_a_second_run_away(notion, publish, monkeypatch):
    upload, meanwhile = Upload.run, []

    def with_a_second_run(*arguments):
        monkeypatch.setattr(Upload, "run", upload)
        meanwhile.append(publish())
        return upload(*arguments)

    monkeypatch.setattr(Upload, "run", with_a_second_run)
    assert_published_once(notion, publish())
    assert (meanwhile[0].status, "another run is uploading" in meanwhile[0].err) == (1, True)


def test_an_unshared_parent_is_explained(publish):
    run = publish(parent="f" * 32)
    assert (run.status, run.records) == (1, [])
    assert "shared with the connection" in run.err


@pytest.mark.parametrize("parent", [PAGE_ID, SOURCE_ID])
def test_a_connection_that_cannot_read_can_publish(notion, publish, parent):
    notion.may_read = False
    assert_published_once(notion, publish(parent=parent), parent)


def test_a_connection_that_cannot_read_stops_at_a_doubt(notion, publish):
    notion.may_read = False
    notion.faults = [Fault(CREATE, 500, commit=True)]
    run = publish()
    assert (run.status, len(notion.pages())) == (1, 1)
    assert "may have created the page" in run.err


def test_an_error_that_names_the_new_page_settles_the_doubt(notion, publish):
    notion.may_read = False
    made = notion.add_page(PAGE_ID, TITLE)
    notion.faults = [Fault(CREATE, 503, body={"additional_data": {"committed_resource_id": made}})]
    assert_published_once(notion, publish())


@pytest.mark.parametrize(
    ("status", "headers", "expected"),
    [
        (429, {"Retry-After": "90"}, [90, 90]),
        (529, {"Retry-After": "1.5"}, [1.5, 1.5]),
        (503, {"Retry-After": "7"}, [7, 7]),
        (429, {"Retry-After": formatdate(0, usegmt=True)}, [0, 0]),
        (429, {"Retry-After": "soon"}, [0.5, 1]),
        (409, {}, [0.5, 1]),
    ],
)
def test_waits_as_told(notion, publish, pauses, status, headers, expected):
    notion.faults = [Fault(APPEND, status, times=2, headers=headers)]
    assert_published_once(notion, publish())
    assert pauses == expected


@pytest.mark.parametrize(
    "fault",
    [
        Fault(APPEND, 400),
        Fault(APPEND, 429, body={"additional_data": {"reason": "public_api_request_blocked"}}),
        Fault(APPEND, 429, headers={"Retry-After": "86400"}),
    ],
)
def test_a_final_refusal_is_not_repeated(notion, publish, pauses, fault):
    notion.faults = [fault]
    run = publish()
    assert (run.status, run.out, pauses) == (1, "", [])
    assert "is incomplete" in run.err


@pytest.mark.parametrize(
    ("answer", "commit", "after"),
    [
        *((503, True, after) for after in range(4)),
        (500, False, 1),
        (502, True, 0),
        ("drop", True, 1),
        ("drop", False, 2),
        ("html", True, 0),
        (503, 40, 0),
        (504, "late", 1),
    ],
)
def test_a_doubtful_append_is_stored_once(notion, publish, answer, commit, after):
    notion.faults = [fault := Fault(APPEND, answer, commit=commit, after=after)]
    assert_published_once(notion, publish(LONG))
    assert fault.times == 0


@pytest.mark.parametrize("request_line", [CREATE, APPEND])
def test_a_timeout_after_a_commit_makes_no_copy(notion, publish, request_line):
    notion.faults = [Fault(request_line, "hang", commit=True)]
    run = publish(SHORT, "--timeout", "1")
    assert_published_once(notion, run)
    assert "did not answer in time" in run.err


def test_identical_blocks_are_not_taken_for_stored_ones(notion, publish):
    notion.faults = [Fault(APPEND, 500, after=1)]
    assert_published_once(notion, publish("<p>Again.</p>" * 250))


@pytest.mark.parametrize("parent", [PAGE_ID, SOURCE_ID])
@pytest.mark.parametrize("commit", [True, False])
def test_a_doubtful_creation_makes_one_page_and_leaves_namesakes(notion, publish, parent, commit):
    earlier = [notion.add_page(parent, TITLE) for _ in range(101)]
    notion.faults = [Fault(CREATE, 503, commit=commit)]
    assert_published_once(notion, publish(parent=parent), parent, beside=earlier)


@pytest.mark.parametrize(
    "faults",
    [
        lambda: [Fault(APPEND, 500, after=1, times=99)],
        lambda: [Fault(APPEND, 429, after=3, times=99)],
        lambda: [Fault(APPEND, 500, True), Fault("GET /v1/blocks/0", 500, times=99)],
        lambda: [Fault(CREATE, 500, True), Fault("GET /v1/blocks", 500, after=1, times=99)],
    ],
)
def test_the_same_command_continues_an_upload(notion, publish, faults):
    notion.faults = faults()
    stopped = publish(LONG)
    assert (stopped.status, len(stopped.records)) == (1, 1)
    notion.faults = []
    assert_published_once(notion, publish(LONG))


def test_blocks_stored_late_are_removed_after_an_outage(notion, publish):
    notion.faults = [Fault(APPEND, 503, "late"), Fault(APPEND, 500, after=1, times=99)]
    assert publish(LONG).status == 1
    notion.faults = []
    assert_published_once(notion, publish(LONG))


@pytest.mark.parametrize("second", [True, False, "late", 7])
def test_two_doubts_in_a_row_are_not_taken_for_an_edit(notion, publish, second):
    notion.faults = [Fault(APPEND, 503, "late"), Fault(APPEND, 503, second, after=1)]
    assert_published_once(notion, publish(LONG))


def test_a_late_copy_is_not_taken_for_blocks_that_look_like_it(notion, publish):
    tables = "".join(f"<table><tr><th>a<th>b<tr><td>{n}<td>x</table>" for n in range(102))
    notion.faults = [Fault(APPEND, 503, "late", delay=1), Fault(APPEND, 503, True, after=1)]
    assert_published_once(notion, publish(tables))


@pytest.mark.parametrize("parent", [PAGE_ID, SOURCE_ID])
def test_a_page_created_late_is_removed(notion, publish, parent):
    earlier = [notion.add_page(parent, TITLE)]
    notion.faults = [Fault(CREATE, 503, "late")]
    assert_published_once(notion, publish(parent=parent), parent, beside=earlier)


def test_copies_that_cannot_be_removed_are_a_warning(notion, publish):
    notion.may_delete, notion.faults = False, [Fault(APPEND, 503, "late")]
    run = publish()
    assert (run.status, run.err.count("cannot remove 2 block(s) that arrived twice")) == (0, 1)


GOOD, BAD, BAD_IMAGE = (f"https://cdn.example/{name}" for name in ("good", "bad", "bad.png"))
MIXED = (
    "<ul><li>deep" * 5
    + "</li></ul>" * 5
    + "".join(f"<p>Line {n}.</p><hr><p>Again.</p>" for n in range(3))
    + f"<p><a href='{GOOD}'>Good</a> and <a href='{BAD}'>bad</a></p><p>Again.</p>"
    + "".join(f"<table><tr><th>a<th>b{f'<tr><td>{n}<td>x' * n}</table>" for n in range(1, 7))
    + "<p>Again.</p>" * 6
)


def random_fault(chance):
    request = chance.choice([APPEND] * 6 + [CREATE, "GET", "DELETE"])
    commits = {"GET": [False], APPEND: [False, True, "late", "late", 1, 2]}
    fault = Fault(
        request,
        chance.choice([500, 503, "drop", "html"]),
        chance.choice(commits.get(request, [False, True, "late"])),
        delay=chance.randrange(2),
        after=0 if request == CREATE else chance.randrange(4),
        times=chance.choice([1, 1, 2, 6]),
    )
    return Fault(request, 429, times=2) if chance.random() < 0.1 else fault


@pytest.mark.parametrize("seed", [*range(20), 102, 112, 122])
def test_any_sequence_of_faults_ends_in_one_whole_page(notion, tmp_path, monkeypatch, seed):
    monkeypatch.setenv("NOTION_TOKEN", TOKEN)
    monkeypatch.setattr("smallprint_exits.notion._plan.ARRAY_ITEMS", 4)
    result = smallprint.extract(page(f"<article>{MIXED}</article>"), profile="reference")
    chance, said = random.Random(seed), []
    notion.refused = {BAD} if seed % 2 else set()
    notion.faults = [random_fault(chance) for _ in range(chance.randint(2, 7))]
    options = {"parent": PAGE_ID, "base_url": notion.url, "state_dir": str(tmp_path)}
    for _ in range(12):
        try:
            result.publish("notion", progress=said.append, **options)
            break
        except smallprint.SmallprintError as error:
            assert "attempts" in str(error)
            notion.catch_up(chance.randrange(3))
    else:
        pytest.fail("the upload never ended")
    tree = report(result, "notion")["children"]
    (page_id,) = notion.pages()
    assert notion.tree(page_id) == [
        as_text(one, [f"link {u}" for u in notion.refused]) for one in tree
    ]
    assert sum("warning" in line for line in said) == len(notion.refused)


def words(block):
    items = block[block["type"]]["rich_text"]
    return [(item["text"]["content"], item["text"].get("link", {}).get("url")) for item in items]


def test_a_refused_address_is_sent_as_text_and_the_rest_arrives(notion, publish):
    notion.refused = {BAD, BAD_IMAGE}
    link = f"<p><a href='{GOOD}'>Good</a> and <a href='{BAD}'>bad</a></p>"
    run = publish(f"{LONG}{link}<img src='{BAD_IMAGE}' alt=Chart>{link}<p>Terms apply.</p>")
    assert (run.status, run.records) == (0, [])
    *before, first, image, second, last = notion.tree(notion.pages()[0])
    assert [*before, last] == [*run.tree[:-4], run.tree[-1]]
    assert words(first) == [("Good", GOOD), (" and ", None), ("bad", None), (f" ({BAD})", None)]
    assert words(second) == words(first)
    assert words(image) == [("Chart", None), (f" ({BAD_IMAGE})", None)]
    assert f"refused the link {BAD}, so it was sent as text" in run.err
    assert f"refused the image {BAD_IMAGE}," in run.err


@pytest.mark.parametrize(
    "markup",
    [
        f"<p><a href='{BAD}'>one</a> <a href='{BAD_IMAGE}'>two</a></p>",
        f"<table><tr><th>a<th>b<tr><td>c<td><a href='{BAD}'>d</a></table>",
        f"<ul><li>a<ul><li>b<img src='{BAD_IMAGE}' width=400 height=300></ul></ul>",
        "<p>"
        + "".join(f"<a href='{GOOD}/{n}'>{n}</a> " for n in range(49))
        + f"<a href={BAD}>x</a>.",
    ],
    ids=["two in a block", "cell", "nested", "full block"],
)
def test_a_refused_address_is_found_anywhere(notion, publish, markup):
    notion.refused = {BAD, BAD_IMAGE}
    run = publish(markup)
    assert (run.status, "sent as text" in run.err) == (0, True)
    assert BAD in json.dumps(notion.tree(notion.pages()[0]))


@pytest.mark.parametrize("request_line", [CREATE, APPEND])
def test_the_block_limit_is_named(notion, publish, request_line):
    notion.faults = [Fault(request_line, 403, body={"additional_data": {"block_limit": 1000}})]
    run = publish()
    assert (run.status, "block limit" in run.err, "capabilities" in run.err) == (1, True, False)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_record_continues(version, notion, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTION_TOKEN", TOKEN)
    stored = Path(__file__).parents[2] / f"stored/notion-upload-{version}"
    workspace = json.loads((stored / "workspace.json").read_text("utf-8"))
    notion.blocks, notion.children = workspace["blocks"], workspace["children"]
    result = smallprint.Result.from_json((stored / "result.json").read_text("utf-8"))
    tree = report(result, "notion")["children"]
    # A record's name depends on the server's address, and the stand-in's port varies.
    old, new = (
        _record_name(root, PAGE_ID, "Tides", plan(tree))
        for root in (workspace["base_url"], notion.url)
    )
    shutil.copy(stored / "state" / old, tmp_path / new)
    notion.faults = [Fault(APPEND, 503, "late")]
    result.publish("notion", parent=PAGE_ID, base_url=notion.url, state_dir=str(tmp_path))
    assert [notion.tree(id) for id in notion.pages()] == [tree]
    assert list(tmp_path.iterdir()) == []


def test_an_upload_continues_after_ctrl_c(notion, publish, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(_api.time, "sleep", interrupt)
    notion.faults = [Fault(APPEND, "drop", commit=True)]
    assert publish(LONG).status == 130
    assert_published_once(notion, publish(LONG))


@pytest.fixture
def unfinished(notion, publish):
    notion.faults = [Fault(APPEND, 400, after=1)]
    assert publish(LONG).status == 1
    return notion.pages()[0]


def test_a_deleted_page_is_begun_again(notion, publish, unfinished):
    notion.blocks[unfinished]["in_trash"] = True
    assert_published_once(notion, publish(LONG), beside=[unfinished])


def test_an_edited_page_is_left_alone(notion, publish, unfinished):
    mine = [{"type": "text", "text": {"content": "My own words."}}]
    notion.add(unfinished, {"type": "paragraph", "paragraph": {"rich_text": mine}})
    before = notion.tree(unfinished)
    assert "edited" in publish(LONG).err
    assert_published_once(notion, publish(LONG, "--restart"), beside=[unfinished])
    assert notion.tree(unfinished) == before


def test_other_content_does_not_continue_an_upload(notion, publish, unfinished):
    run = publish(SHORT)
    assert notion.tree(notion.pages()[1]) == run.tree


@pytest.mark.parametrize("record", ["{", "[]", '{"version": 99}', '{"stored": {"page": 1}}'])
def test_a_damaged_record_is_named(publish, unfinished, tmp_path, record):
    (path,) = tmp_path.glob("state/*")
    path.write_text(record)
    run = publish(LONG)
    assert run.status == 1
    assert path.name in run.err


def test_an_unwritable_state_folder_is_only_a_warning(notion, publish, tmp_path):
    (tmp_path / "state").write_text("")
    run = publish()
    assert_published_once(notion, run)
    assert run.err.count("cannot be continued") == 1


def test_a_closed_port_is_explained(publish):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        run = publish(SHORT, "--base-url", f"http://127.0.0.1:{reserved.getsockname()[1]}")
    assert run.status == 1
    assert "error: the connection to http://127.0.0.1" in run.err


def test_the_base_url_may_end_in_the_version(notion, publish):
    assert_published_once(notion, publish(SHORT, "--base-url", f"{notion.url}/v1/"))


@pytest.mark.parametrize(
    ("token", "status"), [("", 2), ("ntn_a\nb", 2), ("ntn_é", 2), ("ntn_x", 1)]
)
def test_a_bad_token_is_explained_and_not_shown(publish, monkeypatch, token, status):
    monkeypatch.setenv("NOTION_TOKEN", token)
    run = publish()
    assert run.status == status
    assert "NOTION_TOKEN" in run.err
    assert "ntn_" not in run.err


def test_a_dry_run_needs_no_token_or_extra(notion, publish, monkeypatch):
    monkeypatch.delenv("NOTION_TOKEN")
    monkeypatch.setitem(sys.modules, "filelock", None)
    run = publish("<p>a</p>" * 100, "--dry-run")  # and the title as a heading
    assert (run.status, notion.requests, run.records) == (0, [], [])
    assert run.out == "dry run: would send 101 block(s) in 3 requests\n"


@pytest.mark.parametrize(
    "flags",
    [
        ("--parent", "https://site.example/no-id"),
        ("--parent", TOKEN),
        ("--base-url", "site.example"),
        ("--base-url", "http://site.example"),
        ("--timeout", "0"),
    ],
)
def test_wrong_flags_are_refused(publish, flags):
    run = publish(SHORT, "--dry-run", *flags)
    assert run.status == 2
    assert flags[0].lstrip("-") in run.err


def test_a_missing_extra_is_explained(publish, monkeypatch):
    monkeypatch.setitem(sys.modules, "filelock", None)
    run = publish()
    assert run.status == 1
    assert "pip install '.[notion]'" in run.err


def test_a_held_page_is_not_published(notion, publish):
    assert (publish(SHORT, "--scope", "//nothing").status, notion.requests) == (3, [])
