"""Private addresses are refused. Only the pure rule ever sees an address outside loopback."""

import pytest

import smallprint
from smallprint.fetching._guard import Guard
from web import PIXEL, STRIKE, Site, answer, css, offer, redirect

NOT_GLOBAL = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254
    100.64.0.1 192.0.2.1 198.18.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1
    fd00:ec2::254 2001:db8::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:a9fe:a9fe
    ::ffff:100.64.0.1""".split()


def admits(guard, address, port):
    try:
        guard.check(address, port)
    except smallprint.InputError:
        return False
    return True


def test_the_rule_admits_only_global_addresses():
    assert [address for address in NOT_GLOBAL if admits(Guard(), address, 80)] == []
    for address in ("11.0.0.1", "172.32.0.1", "2a00::1", "::ffff:11.0.0.1"):
        assert admits(Guard(), address, 80)


@pytest.mark.parametrize(
    ("host", "admitted"),
    [
        ("localhost", {"127.0.0.1", "::1", "::ffff:127.0.0.1"}),
        ("0.0.0.0", {"0.0.0.0", "127.0.0.1", "::1", "::ffff:127.0.0.1"}),
        ("10.1.2.3", {"10.1.2.3"}),
        ("fc00::1", {"fc00::1"}),
        ("wiki.intranet", set()),
        ("app.localhost", set()),
    ],
)
def test_the_rule_excepts_only_what_was_typed_at_its_port(host, admitted):
    guard = Guard.for_typed(host, 8000)
    assert {address for address in NOT_GLOBAL if admits(guard, address, 8000)} == admitted
    assert not any(admits(guard, address, 8001) for address in NOT_GLOBAL)


def test_python_has_no_exception(site, kept):
    with pytest.raises(smallprint.InputError, match="allow_private"):
        smallprint.fetch(site.url)
    assert (site.connections, kept()) == (0, [])


def test_a_name_that_leads_to_a_private_address_needs_the_flag(site, names, fails, run):
    names["wiki.test"] = ["127.0.0.1"]
    site.routes["/"] = offer()
    url = f"http://wiki.test:{site.server_port}/"
    assert "--allow-private" in fails(url)
    assert site.connections == 0
    assert run(url, "--allow-private")[0] == 0
    assert run(f"HTTP://LocalHost:{site.server_port}")[0] == 0


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1"])
def test_a_redirect_to_another_port_is_refused(site, other, fails, host):
    site.routes["/"] = redirect(f"http://{host}:{other.server_port}/")
    assert f"private address (127.0.0.1, port {other.server_port})" in fails(site.url)
    assert other.connections == 0


def test_resources_at_another_port_are_refused(site, other, run):
    picture = f"<p><img src='{other.url}/p.gif' alt='Chart'></p>"
    site.routes = {
        "/": offer(f"{other.url}/a.css", "moved.css", "imports.css", body=picture),
        "/moved.css": redirect(f"{other.url}/a.css"),
        "/imports.css": css(f"@import '{other.url}/b.css';"),
    }
    other.routes = {"/a.css": css(STRIKE), "/b.css": css(""), "/p.gif": answer(PIXEL, "image/gif")}
    status, _, err = run("save", site.url, "--images")
    assert (status, err.count("private address"), other.connections) == (0, 4, 0)
    assert "warning" not in run("save", site.url, "--images", "--allow-private")[2]


def test_one_typed_url_opens_nothing_for_another(site, other, run):
    site.routes["/"], other.routes["/"] = redirect(other.url), offer()
    assert "1 saved and 1 failed" in run("save", other.url, site.url)[2]
    assert other.paths == ["/robots.txt", "/"]


def test_a_name_that_changes_its_address_is_judged_by_the_connection(site, names, fails):
    try:
        twin = Site("127.0.0.2", site.server_port)
    except OSError:
        pytest.skip("this system has one loopback address")
    with twin:
        names["localhost"] = ["127.0.0.1", "127.0.0.2"]
        assert "private address (127.0.0.2" in fails(f"http://localhost:{site.server_port}/")
        assert twin.requests == []


def test_behind_a_proxy_the_name_is_checked_first(site, other, names, fails, monkeypatch):
    monkeypatch.setenv("http_proxy", other.url)
    names["wiki.test"] = ["127.0.0.1"]
    assert "private address" in fails(f"http://wiki.test:{site.server_port}/")
    assert "cannot be looked up" in fails(f"http://unknown.test:{site.server_port}/")
    assert other.connections == 0
