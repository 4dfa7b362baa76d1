"""s3fs against moto, on loopback and with dummy credentials."""

import json
import logging
import os
from contextlib import closing
from itertools import count

import pytest

from archives import by_record, page, response
from batches import run
from smallprint import Limits, SmallprintError
from smallprint.batch._folder import Folder
from smallprint.batch._listing import Listing
from smallprint.batch._storage import Storage

s3fs = pytest.importorskip("s3fs")

pytestmark = pytest.mark.usefixtures("in_process")
_NUMBERS = count()


@pytest.fixture(scope="module")
def s3():
    import fsspec.config

    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_ACCESS_KEY_ID", "testing")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "testing")
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        patch.setenv("no_proxy", "127.0.0.1")
        server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", 0, False)
        server.start()
        endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        settings = {"key": "testing", "secret": "testing", "endpoint_url": endpoint}
        patch.setitem(fsspec.config.conf, "s3", settings)
        yield s3fs.S3FileSystem(**settings, use_listings_cache=False)
        server.stop()


@pytest.fixture
def bucket(s3):
    s3.mkdir(name := f"bucket-{next(_NUMBERS)}")
    return name


def put(s3, bucket, markers):
    for name, marker in markers.items():
        s3.pipe_file(f"{bucket}/{name}", page(marker))


def batch(inputs, out, **settings):
    """The pool is in this process, so the scheduler is only named."""
    return run(inputs, out, scheduler="tcp://127.0.0.1:1", **settings)


def entries(s3, out):
    lines = s3.cat_file(f"{out}/manifest.jsonl").splitlines()
    return {entry["name"]: entry["status"] for entry in map(json.loads, lines)}


def test_a_mistyped_bucket_is_not_created(s3, bucket):
    put(s3, bucket, {"a.html": "alpha"})
    with pytest.raises(SmallprintError, match=r"s3://mistyped/out.*bucket does not exist"):
        batch(f"s3://{bucket}", "s3://mistyped/out")
    assert not s3.exists("mistyped")


@pytest.mark.parametrize("given", ["in [1]", "in [1]/*.html", "in [1]/a[2].html", "i[n] */*.html"])
def test_brackets_in_a_path_that_exists_are_no_wildcards(s3, bucket, given):
    put(s3, bucket, {"in [1]/a[2].html": "alpha"})
    inputs, out = f"s3://{bucket}/{given}", f"s3://{bucket}/out [x]"
    assert batch(inputs, out).done == 1
    (written,) = [name for name in s3.find(out) if name.endswith("/a[2].md")]
    assert b"alpha" in s3.cat_file(written)
    assert batch(inputs, out).reused == 1


@pytest.mark.parametrize("given", ["", "/**/*.html"])
def test_resources_and_outputs_are_not_pages(s3, bucket, given):
    put(
        s3, bucket, {"a.html": 1, "a_files/deep/frame.html": 2, "b_files/b.html": 3, ".c/c.html": 4}
    )
    s3.pipe_file(f"{bucket}/folder/", b"")
    for _ in range(2):
        batch(f"s3://{bucket}{given}", f"s3://{bucket}/out")
        assert entries(s3, f"{bucket}/out") == {"a.html": "done", "b_files/b.html": "done"}


def test_a_page_costs_one_read_and_one_write(s3, bucket, caplog):
    def requests(folder):
        caplog.clear()
        with caplog.at_level(logging.DEBUG, "s3fs"):
            batch(f"s3://{bucket}/{folder}", f"s3://{bucket}/{folder}-out")
        return sum(message.startswith("CALL: ") for message in caplog.messages)

    put(s3, bucket, {"few/0.html": 0} | {f"many/{n}.html": n for n in range(6)})
    assert requests("many") - requests("few") == 2 * 5
    assert requests("many") == requests("few")


def test_lists_archives_and_moves_work_there(s3, bucket):
    put(s3, bucket, {"in/a.html": "alpha", "in/b.html": "beta"})
    s3.pipe_file(f"{bucket}/in/crawl.warc.gz", by_record(map(response, range(3))))
    s3.pipe_file(f"{bucket}/pages.csv", b"in/a.html,https://shop.example/a")
    out = f"s3://{bucket}/out"
    batch([f"s3://{bucket}/in", f"s3://{bucket}/pages.csv"], out, shards=True)
    s3.mv(f"{bucket}/in/crawl.warc.gz", f"{bucket}/in/renamed.warc.gz")
    s3.mv(f"{bucket}/in/b.html", f"{bucket}/in/c.html")
    s3.rm_file(f"{bucket}/in/a.html")
    batch(f"s3://{bucket}/in", out, shards=True)
    shards = b"".join(map(s3.cat_file, s3.find(f"{out}/shards")))
    pages = sorted((line["name"], line["url"]) for line in map(json.loads, shards.splitlines()))
    assert pages == [
        ("a.html", "https://shop.example/a"),
        ("c.html", None),
        *(("renamed.warc.gz", f"https://example.org/{n}") for n in range(3)),
    ]


def test_a_write_that_fails_leaves_no_object(s3, bucket):
    def pieces():
        yield b"half"
        raise OSError("the input failed")

    with pytest.raises(SmallprintError):
        Folder(f"s3://{bucket}").write("shard.jsonl", pieces())
    assert s3.find(bucket) == []


def test_an_edited_object_is_kept_and_an_unedited_one_replaced(s3, bucket):
    put(s3, bucket, {"in/a.html": "alpha", "in/b.html": "alpha"})
    batch(f"s3://{bucket}/in", f"s3://{bucket}/out")
    edited = s3.cat_file(f"{bucket}/out/a.md").replace(b"ferry", b"barge")
    s3.pipe_file(f"{bucket}/out/a.md", edited)
    put(s3, bucket, {"in/a.html": "beta", "in/b.html": "beta"})
    spared = batch(f"s3://{bucket}/in", f"s3://{bucket}/out").spared
    assert (list(spared), s3.cat_file(f"{bucket}/out/a.md")) == (["a.md"], edited)
    for name in (spared["a.md"], "b.md"):
        assert b"beta" in s3.cat_file(f"{bucket}/out/{name}")


@pytest.mark.parametrize("given", ["in", "in/*.html", "in/**/*.html", "in/a.html"])
def test_a_page_is_read_with_its_resource_folder(s3, bucket, given):
    s3.pipe_file(f"{bucket}/in/a.html", page('<img src="a_files/map.png">'))
    s3.pipe_file(f"{bucket}/in/a_files/map.png", b"a map")
    inputs, out = f"s3://{bucket}/{given}", f"s3://{bucket}/out"
    with closing(Listing([inputs], Storage(), remote_allowed=True)) as listing:
        (found,) = listing
    assert found.load(Storage(), Limits()).images["a_files/map.png"] == ("image/png", b"a map")
    assert [batch(inputs, out).reused for _ in range(2)] == [0, 1]
    s3.pipe_file(f"{bucket}/in/a_files/map.png", b"a cat")
    assert batch(inputs, out).reused == 0
