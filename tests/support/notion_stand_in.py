"""A loopback stand-in for the part of Notion's API that the publisher uses.

It enforces the documented limits, with none of the product's code, and injects faults.
"""

import json
import re
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "ntn_stand1nT0ken"
PAGE_ID = "11111111-2222-4333-8444-555555555555"
SOURCE_ID = "aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee"
DATABASE_ID = "99999999-8888-4777-8666-abcdefabcdef"

CONTAINERS = {"paragraph", "bulleted_list_item", "numbered_list_item", "to_do", "quote"}
CONTAINERS |= {"toggle", "callout", "table"}
LEAVES = {"heading_1", "heading_2", "heading_3", "heading_4", "code", "equation", "divider"}
LEAVES |= {"table_row", "image", "video", "audio", "embed"}
CODES = {
    400: "validation_error",
    401: "unauthorized",
    403: "restricted_resource",
    404: "object_not_found",
    409: "conflict_error",
    429: "rate_limited",
    500: "internal_server_error",
    503: "service_unavailable",
}


class Rejection(Exception):
    def __init__(self, status, message, expected=False):
        self.status, self.message = status, message
        self.expected = expected
        """Whether a client that keeps the documented limits can meet it."""


def require(condition, message):
    if not condition:
        raise Rejection(400, message)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def check_url(url):
    require(re.fullmatch(r"https?://\S+", url) and units(url) <= 2000, "invalid URL")


def check_rich_text(items):
    require(len(items) <= 100, "over 100 rich-text items")
    for item in items:
        if item["type"] == "equation":
            require(0 < units(item["equation"]["expression"]) <= 1000, "equation length")
            continue
        require(0 < units(item["text"]["content"]) <= 2000, "text length")
        if "link" in item["text"]:
            check_url(item["text"]["link"]["url"])


def check_block(block, parent):
    """The limits that hold however the block is sent."""
    kind = block["type"]
    body = block[kind]
    require(kind in CONTAINERS | LEAVES, f"unknown type {kind}")
    require(parent["type"] in CONTAINERS | {"child_page"}, "this parent takes no children")
    require((kind == "table_row") == (parent["type"] == "table"), "rows belong in tables")
    for items in (body.get("rich_text", []), body.get("caption", []), *body.get("cells", [])):
        check_rich_text(items)
    if url := body.get("url") or body.get("external", {}).get("url"):
        check_url(url)
    if kind == "equation":
        require(units(body["expression"]) <= 1000, "equation length")
    if kind == "table":
        require(body.get("children") and body["table_width"] <= 100, "empty or too wide")
    if kind == "table_row":
        require(len(body["cells"]) == parent["table"]["table_width"], "ragged row")


def check_tree(blocks, parent=None):
    for block in blocks:
        check_block(block, parent or {"type": "child_page"})
        check_tree(block[block["type"]].get("children", []), block)


def check_request(blocks, parent, tier=1):
    """Returns the number of blocks."""
    require(0 < len(blocks) <= 100, "children must have 1 to 100 items")
    require(tier <= 3, "nested too deeply")
    total = len(blocks)
    for block in blocks:
        check_block(block, parent)
        if "children" in block[block["type"]]:
            total += check_request(block[block["type"]]["children"], block, tier + 1)
    require(total <= 1000, "over 1,000 blocks")
    return total


@dataclass
class Fault:
    """Strikes `times` requests that start like `request`, after letting `after` through."""

    request: str
    answer: object
    """A status, or "drop" to close the connection, "hang" to say nothing, or "html"."""
    commit: object = False
    """True, a number of blocks to store, or "late" to store them before a later write."""
    delay: int = field(default=0, kw_only=True)
    """How many writes overtake a late one."""
    after: int = 0
    times: int = 1
    headers: dict = field(default_factory=dict)
    body: dict = field(default_factory=dict)


class StandIn:
    def __init__(self):
        self.blocks = {PAGE_ID: {"id": PAGE_ID, "type": "child_page", "child_page": {"title": ""}}}
        self.children = {PAGE_ID: [], SOURCE_ID: []}
        self.sources = [{"id": SOURCE_ID, "name": "Articles"}]
        self.faults, self.requests, self.violations, self.late = [], [], [], []
        self.may_read = self.may_delete = True
        self.refused = set()
        """Addresses that pass every documented rule, and are refused all the same."""
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.stand_in = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def pages(self, parent=PAGE_ID):
        return [id for id in self.children[parent] if self.blocks[id]["type"] == "child_page"]

    def tree(self, id):
        """What is stored under a page or a block, in the form of a request."""
        tree = []
        for block in map(self.blocks.get, self.children[id]):
            kind, nested = block["type"], self.tree(block["id"])
            body = block[kind] | ({"children": nested} if nested else {})
            tree.append({"object": "block", "type": kind, kind: body})
        return tree

    def add(self, parent, block):
        id, kind = str(uuid.UUID(int=len(self.blocks))), block["type"]
        body = {key: value for key, value in block[kind].items() if key != "children"}
        self.blocks[id] = {"object": "block", "id": id, "type": kind, kind: body}
        self.children[id] = []
        self.children[parent].append(id)
        for child in block[kind].get("children", []):
            self.add(id, child)
        return self.blocks[id]

    def add_page(self, parent, title):
        return self.add(parent, {"type": "child_page", "child_page": {"title": title}})["id"]

    def take_fault(self, request):
        for fault in self.faults:
            if request.startswith(fault.request) and fault.times:
                if not fault.after:
                    fault.times -= 1
                    return fault
                fault.after -= 1
        return None

    def carry_out(self, method, path, body):
        if not self.may_read and (method == "GET" or path.endswith("/query")):
            raise Rejection(403, "Insufficient permissions for this endpoint.")
        if method != "GET" and not path.endswith("/query"):
            self.catch_up()
        return self.perform(method, path, body)

    def catch_up(self, writes=1):
        """Carry out the late requests that are due."""
        late, self.late = self.late, []
        for delay, *request in late:
            if delay >= writes:
                self.late.append((delay - writes, *request))
            else:
                with suppress(Rejection):
                    self.perform(*request)

    def perform(self, method, path, body):
        _, version, *parts = path.split("/")
        require(version == "v1", "invalid request URL")
        if len(parts) > 1:
            parts[1] = as_id(parts[1])
        match method, *parts:
            case "POST", "pages":
                return self.create_page(body)
            case "GET", "pages", id if id in self.blocks:
                return self.page(id)
            case "GET", "databases", id if id == DATABASE_ID:
                return {"object": "database", "id": id, "data_sources": self.sources}
            case "GET", "data_sources", id if id == SOURCE_ID:
                return {
                    "id": id,
                    "properties": {"Tags": {"type": "select"}, "名称": {"type": "title"}},
                }
            case "POST", "data_sources", id, "query" if id == SOURCE_ID:
                require(body["filter"]["property"] == "名称", "unknown property")
                title = {"title": body["filter"]["title"]["equals"]}
                rows = [row for row in self.pages(id) if self.blocks[row]["child_page"] == title]
                return paginate([self.page(row) for row in rows], body)
            case "GET", "blocks", id, "children" if id in self.blocks:
                return paginate([self.blocks[child] for child in self.children[id]], body)
            case "PATCH", "blocks", id, "children" if id in self.blocks:
                check_request(body["children"], self.blocks[id])
                if any(json.dumps({"url": url})[1:-1] in json.dumps(body) for url in self.refused):
                    raise Rejection(400, "Content creation Failed. Invalid URL.", expected=True)
                return {"results": [self.add(id, block) for block in body["children"]]}
            case "DELETE", "blocks", id if id in self.blocks:
                if not self.may_delete:
                    raise Rejection(403, "Insufficient permissions for this endpoint.")
                if self.blocks[id].get("in_trash"):
                    raise Rejection(400, "Can't edit block that is archived.", expected=True)
                next(ids for ids in self.children.values() if id in ids).remove(id)
                self.blocks[id]["in_trash"] = True
                return self.blocks[id]
        raise Rejection(404, f"Could not find {path}.")

    def create_page(self, body):
        kind = body["parent"]["type"]
        parent = as_id(body["parent"][kind])
        if (kind, parent) not in (("page_id", PAGE_ID), ("data_source_id", SOURCE_ID)):
            raise Rejection(404, f"Could not find the {kind} {parent}.")
        ((name, value),) = body["properties"].items()
        require(name == "title" or (name, parent) == ("名称", SOURCE_ID), "unknown property")
        check_rich_text(value["title"])
        title = "".join(item["text"]["content"] for item in value["title"])
        return self.page(self.add_page(parent, title))

    def page(self, id):
        title = [{"plain_text": self.blocks[id]["child_page"]["title"]}]
        return {
            "object": "page",
            "id": id,
            "url": f"https://www.notion.so/{id.replace('-', '')}",
            "in_trash": self.blocks[id].get("in_trash", False),
            "properties": {"名称": {"type": "title", "title": title}},
        }


def as_id(text):
    try:
        return str(uuid.UUID(text))
    except ValueError:
        raise Rejection(400, f"{text} should be a valid uuid") from None


def paginate(items, window):
    start, size = int(window.get("start_cursor", 0)), int(window.get("page_size", 100))
    require(size <= 100, "page_size")
    more = start + size < len(items)
    cursor = str(start + size) if more else None
    return {"results": items[start : start + size], "has_more": more, "next_cursor": cursor}


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        notion, url = self.server.stand_in, urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(raw) if raw else dict(parse_qsl(url.query))
        request = f"{self.command} {url.path}"
        notion.requests.append(request)
        try:
            if (authorization := self.headers["Authorization"]) != f"Bearer {TOKEN}":
                raise Rejection(401, f"{authorization} is invalid.")
            require(self.headers["Notion-Version"], "no version")
            require(len(raw) <= 500_000, "over 500 KB")
            if fault := notion.take_fault(request):
                self.fail(fault, url.path, body)
            else:
                self.answer(200, notion.carry_out(self.command, url.path, body))
        except Rejection as rejection:
            if rejection.status == 400 and not rejection.expected:
                notion.violations.append(f"{request}: {rejection.message}")
            error = {"code": CODES[rejection.status], "message": rejection.message}
            self.answer(rejection.status, error)

    do_GET = do_POST = do_PATCH = do_DELETE = serve

    def fail(self, fault, path, body):
        notion = self.server.stand_in
        if fault.commit == "late":
            notion.late.append((fault.delay, self.command, path, body))
        elif fault.commit is True:
            notion.carry_out(self.command, path, body)
        elif fault.commit:
            notion.carry_out(self.command, path, {"children": body["children"][: fault.commit]})
        if fault.answer == "hang":
            notion.closing.wait()
        elif fault.answer == "html":
            self.answer(200, None)
        elif fault.answer != "drop":
            error = {"code": CODES.get(fault.answer, "other"), "message": "Injected."}
            self.answer(fault.answer, error | fault.body, fault.headers)

    def answer(self, status, value, headers=None):
        data = b"<html>Sign in</html>" if value is None else json.dumps(value).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, text in {"Content-Length": len(data), **(headers or {})}.items():
                self.send_header(name, str(text))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass
