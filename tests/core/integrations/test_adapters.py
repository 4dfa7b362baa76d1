"""The adapters, against the real libraries. Nothing here may open a connection."""

import pickle
import re
import socket

import pytest

from pages import ROOT, page
from smallprint import ConfigError, InputError, Snapshot

SAMPLE = ROOT / "examples/article.html"
NOTE = "First year only, billed annually."


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def refuse(*arguments):
        pytest.fail("an adapter opened a connection")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    for name in ("HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"):
        monkeypatch.setenv(name, "1")


@pytest.fixture
def loader():
    pytest.importorskip("langchain_core")
    from smallprint.integrations.langchain import SmallprintLoader

    return SmallprintLoader


def test_langchain_retrieves_a_claim_with_its_caveat(loader):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
    ids = store.add_documents(loader(SAMPLE, max_bytes=300).load())
    assert store.add_documents(loader(SAMPLE, max_bytes=300).load()) == ids
    found = store.similarity_search("price", k=50)
    assert len(found) == len(ids) > 2
    [priced] = [document for document in found if "| Team |" in document.page_content]
    assert NOTE in priced.page_content and "sponsored by Quillbox" in priced.page_content
    assert priced.metadata["source"] == str(SAMPLE)
    assert {type(value) for value in priced.metadata.values()} == {str, int}


def test_a_folder_gives_each_page_once_and_names_a_bad_one(loader, tmp_path, caplog):
    for name in ("a.html", "copy.html"):
        (tmp_path / name).write_bytes(SAMPLE.read_bytes())
    (tmp_path / "empty.html").touch()
    (tmp_path / "shell.html").write_text(page("<script>start()</script>"))
    with pytest.raises(InputError, match=r"empty\.html: .*skip_failed"):
        loader(tmp_path).load()
    documents = loader(tmp_path, skip_failed=True).load()
    assert [d.id for d in documents] == [d.id for d in loader(SAMPLE).load()]
    assert "empty.html failed" in caplog.text and "shell.html is held" in caplog.text


def test_a_missing_file_and_a_wrong_option_are_refused(loader, tmp_path):
    with pytest.raises((InputError, ConfigError), match="absent"):
        loader(tmp_path / "absent.html").load()
    with pytest.raises(ConfigError, match="go together"):
        loader(SAMPLE, max_tokens=100)


def test_llama_index_takes_the_metadata_and_shows_the_caveat():
    pytest.importorskip("llama_index.core")
    from llama_index.core import MockEmbedding, VectorStoreIndex
    from llama_index.core.node_parser import TokenTextSplitter
    from llama_index.core.schema import MetadataMode
    from llama_index.core.vector_stores.utils import node_to_metadata_dict

    from smallprint.integrations.llama_index import SmallprintReader

    url = f"https://site.example/{'a/' * 2000}"
    snapshot = Snapshot.from_bytes(SAMPLE.read_bytes(), url)
    documents = SmallprintReader(max_bytes=300).load_data(snapshot, extra_info={"team": "a"})
    assert all(node_to_metadata_dict(d, flat_metadata=True)["url"] == url for d in documents)
    splitter = TokenTextSplitter(chunk_size=256, chunk_overlap=0, tokenizer=list)
    assert splitter.get_nodes_from_documents(documents)
    index = VectorStoreIndex(documents, embed_model=MockEmbedding(embed_dim=8))
    found = index.as_retriever(similarity_top_k=50).retrieve("price")
    assert {node.node_id for node in found} == {document.id_ for document in documents}
    [priced] = [node for node in found if "| Team |" in node.get_content()]
    assert NOTE in priced.get_content(MetadataMode.LLM)


def priced(price):
    return page(f"<main><h1>Plans</h1><p>The plan costs {price} a month, with support.</p></main>")


def prices(texts):
    return sorted(price for text in texts for price in re.findall(r"\$\d+", text))


@pytest.fixture(params=["by path", "by URL"])
def save(request, tmp_path):
    """Saves a page again. One that has a URL gets another file name each time."""

    def save(name, price):
        if request.param == "by path":
            file, comment = tmp_path / f"{name}.html", ""
        else:
            file = tmp_path / f"{name}{price}.html"
            comment = f"<!-- saved from url=(0022)https://shop.example/{name} -->"
        file.write_text(comment + priced(price))
        return file

    return save


def test_langchain_refreshes_a_page(loader, save):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.indexing import InMemoryRecordManager, index
    from langchain_core.vectorstores import InMemoryVectorStore

    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
    records = InMemoryRecordManager("pages")
    options = {"cleanup": "scoped_full", "source_id_key": "page_id", "key_encoder": "sha256"}
    index(loader([save("a", "$10"), save("b", "$20")]), records, store, **options)
    index(loader(save("a", "$11")), records, store, **options)
    found = store.similarity_search("price", k=50)
    assert prices(document.page_content for document in found) == ["$11", "$20"]


def test_a_loader_made_from_a_generator_loads_again(loader):
    pages = loader(Snapshot.from_bytes(priced(price)) for price in ("$10", "$20"))
    next(pages.lazy_load())
    for _ in range(2):
        assert prices(document.page_content for document in pages.load()) == ["$10", "$20"]


@pytest.fixture
def reader():
    pytest.importorskip("llama_index.core")
    from smallprint.integrations.llama_index import SmallprintReader

    return SmallprintReader()


def test_llama_index_refreshes_a_page(reader, save):
    from llama_index.core import MockEmbedding, VectorStoreIndex

    nodes = reader.load_data([save("a", "$10"), save("b", "$20")])
    index = VectorStoreIndex(nodes, embed_model=MockEmbedding(embed_dim=8))
    nodes = reader.load_data(save("a", "$11"))
    for page_id in {node.ref_doc_id for node in nodes}:
        index.delete_ref_doc(page_id, delete_from_docstore=True)
    index.insert_nodes(nodes)
    found = index.as_retriever(similarity_top_k=50).retrieve("price")
    assert prices(node.get_content() for node in found) == ["$11", "$20"]


def test_llama_index_ingests_only_the_pages_that_changed(reader, save):
    from llama_index.core import MockEmbedding
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.storage.docstore import SimpleDocumentStore
    from llama_index.core.vector_stores import SimpleVectorStore

    from smallprint.integrations.llama_index import SmallprintChunks

    store = SimpleVectorStore()
    steps = [SmallprintChunks(), MockEmbedding(embed_dim=8)]
    pipeline = IngestionPipeline(
        transformations=steps, docstore=SimpleDocumentStore(), vector_store=store
    )

    def ingest(*pages):
        nodes = pipeline.run(documents=reader.load_pages([save(*each) for each in pages]))
        return prices(node.get_content() for node in nodes)

    assert ingest(("a", "$10"), ("b", "$20")) == ["$10", "$20"]
    assert ingest(("a", "$10<!-- saved again -->"), ("b", "$20")) == []
    assert ingest(("a", "$11"), ("b", "$20")) == ["$11"]
    assert len(store.data.embedding_dict) == 2


@pytest.mark.parametrize("protocol", ["file", "memory"])
def test_llama_index_reads_files_and_their_copies_from_any_file_system(reader, protocol, tmp_path):
    import fsspec
    from llama_index.core import SimpleDirectoryReader

    fs = fsspec.filesystem(protocol)
    for name in ("a[1].html", "copy.html"):
        fs.pipe_file(f"{tmp_path}/{name}", priced("$10").encode())
    folder = SimpleDirectoryReader(
        str(tmp_path), fs=fs, file_extractor={".html": reader}, raise_on_error=True
    )
    first, second = folder.load_data()
    assert prices([first.text, second.text]) == ["$10", "$10"]
    assert first.id_ != second.id_
    assert first.ref_doc_id.removeprefix("memory://") == f"{tmp_path}/a[1].html"
    assert [one.id_ for one in folder.load_data()] == [first.id_, second.id_]
    assert len(reader.load_data(tmp_path, fs=fs)) == 1


def test_datatrove_resolves_links_against_each_pages_url():
    pytest.importorskip("datatrove")
    from datatrove.data import Document

    from smallprint.integrations.datatrove import SmallprintExtractor

    html = priced('<a href="terms">$10</a>')
    pages = [Document(html, "1", metadata={"url": "https://shop.example/plans/"})]
    [document] = SmallprintExtractor("markdown", timeout=60).run(pages)
    assert "(https://shop.example/plans/terms)" in document.text


def test_datatrove_extracts_pages_and_drops_what_has_no_content():
    pytest.importorskip("datatrove")
    from datatrove.data import Document

    from smallprint.integrations.datatrove import SmallprintExtractor

    texts = ["", "%PDF-1.7\0\0", page("<script>start()</script>"), SAMPLE.read_text("utf-8")]
    pages = [Document(text, str(number)) for number, text in enumerate(texts)]
    extractor = pickle.loads(pickle.dumps(SmallprintExtractor("text", timeout=60)))
    [document] = extractor.run(pages)
    assert document.id == "3" and NOTE in document.text and "<p>" not in document.text
    with pytest.raises(ConfigError, match="unknown exit"):
        SmallprintExtractor("txt")
