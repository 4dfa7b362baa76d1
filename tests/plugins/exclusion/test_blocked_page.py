import pytest

import smallprint
from smallprint import Decisions

MENU = "<header><nav>" + "".join(f"<a href='/{n}'>Section {n}</a> " for n in range(8)) + "</nav>"
MENU += "</header>"
FOOTER = "<footer><a href='/p'>Privacy</a> <a href='/j'>Jobs</a><p>© 2026 Quay Post</p></footer>"
NOINDEX = "<meta name='robots' content='noindex'>"
LOGIN = "<form><input type='email'><input type='password'><button>OK</button></form>"
TEASERS = "".join(
    f"<article><h3><a href='/s{n}'>The harbour wall, part {n}</a></h3>"
    "<p>Masons have begun to lift the stones that the winter storms threw down.</p></article>"
    for n in range(8)
)
PROSE = (
    "<p>We followed the trouble through three proxies and two caches before we found the rule that"
    " caused it. It had been written for another site, years ago, and nobody had read it since.</p>"
)


def bare(title, body, head=""):
    return f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def site(title, heading, *paragraphs, more="", head=""):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return bare(title, f"{MENU}<main><h1>{heading}</h1>{text}{more}</main>{FOOTER}", head)


HELD = {
    "bot-check": [
        bare(
            "Attention Required! | Edgeward",
            "<h1>Sorry, you have been blocked</h1><h2>You are unable to access quay.example</h2>"
            "<h2>Why have I been blocked?</h2><p>This website uses a security service to protect"
            " itself from online attacks. Something that you just did set it off.</p>"
            "<p>You can write to the site's owner and say what you were doing.</p>",
            NOINDEX,
        ),
        bare(
            "Quaymart",
            "<h4>Type the characters you see in this picture</h4><p>We only need to be sure"
            " that you're not a robot.</p><form action='/validateCaptcha'><input></form>",
        ),
        bare(
            "https://search.example/?q=tides",
            "<div class='g-recaptcha'></div><b>About this page</b><p>We have noticed unusual"
            " traffic from your network. This page checks that a person is sending the requests,"
            " and not a program.</p><p>IP address: 192.0.2.7</p>",
        ),
        bare("quay.example", "<p>Please enable JS and disable any ad blocker</p><script></script>"),
        bare("Just a moment...", "<script src='/challenge.js'></script>"),
        site("Quay Shop", "Before we continue...", "Press &amp; hold to confirm you are a human."),
        site("Quay Shop", "Help us keep the shop safe", "Please complete the CAPTCHA below."),
        site(
            "Hafenbote", "Sicherheitsabfrage", "Bitte bestätigen Sie, dass Sie kein Roboter sind."
        ),
        site("Le Quai", "lequai.example", "Nous vérifions que vous êtes humain. Patientez."),
        site("Un momento…", "muelle.example", "Verifica que eres un ser humano para seguir."),
        site("Il Molo", "Controllo in corso", "Conferma di non essere un robot per proseguire."),
        site("O Cais", "Só mais um passo", "Confirme que você não é um robô."),
        site("De Kade", "Even geduld", "We controleren of je een mens bent."),
        site("Nabrzeże", "Jeszcze chwila", "Potwierdź, że nie jesteś robotem."),
        site("Ой!", "Подтвердите, что запросы отправляли вы, а не робот", "Нам очень жаль."),
        bare("安全验证", "<div>网络不给力，请稍后重试</div><button>返回首页</button>"),
        bare("青溪網", "<p>系統偵測到您的網路存在異常，請拖動滑塊完成驗證。</p>"),
        site("港町新聞", "アクセスの確認", "ロボットではないことを確認してください。"),
        site("포구일보", "보안 절차", "사람인지 확인하는 중입니다. 몇 초 정도 걸릴 수 있습니다."),
    ],
    "error-page": [
        bare("502 Bad Gateway", "<center><h1>502 Bad Gateway</h1></center><hr>nginx/1.24.0"),
        bare("403 Forbidden", ""),
        bare("Error", "<pre>Cannot GET /tides</pre>"),
        bare(
            "Access Denied",
            '<h1>Access Denied</h1>You don\'t have permission to access "http://quay.example/" on'
            " this server.<p>Reference #18.4c1d.1700000000</p>",
        ),
        bare("", "<h1>404</h1><h2>This page could not be found.</h2>"),
        bare("503 Service Unavailable", "<h1>Error 503 Backend fetch failed</h1><p>XID: 3</p>"),
        bare("429 Too Many Requests", "<p>You have sent too many requests. Slow down.</p>"),
        site("Quay Post", "Well, this is awkward", "We can’t find the page you’re looking for."),
        site("Quay Post", "Lost at sea?", "Sorry, that page doesn't exist."),
        site(
            "Page not found – Quay Post",
            "Gone fishing",
            "Our gulls seem to have made off with it. Try a search, or head back to the home page.",
        ),
        site(
            "Page Not Found | Quay Post",
            "Oops! That page can’t be found.",
            "It looks like nothing was found at this location. Perhaps one of these will do?",
            more=TEASERS,
            head=NOINDEX,
        ),
        site("Quay Post", "We'll be back soon", "The site is down for scheduled maintenance."),
        site("Quay Post", "Sorry", "Our website is currently unavailable in your country."),
        site("Fehler 404 | Hafenbote", "Hoppla!", "Die gesuchte Seite gibt es leider nicht mehr."),
        site("Le Quai", "Oups !", "La page que vous cherchez n’existe pas ou a été déplacée."),
        site("Error 404", "¡Vaya!", "No hemos podido encontrar la página que buscas."),
        site("Il Molo", "Ops!", "La pagina che stai cercando non esiste."),
        site("O Cais", "Ops!", "A página que você procura não foi encontrada."),
        site("De Kade", "Oeps", "Deze pagina bestaat niet (meer)."),
        site("Błąd 404", "Ups!", "Strona o podanym adresie nie istnieje."),
        site("Причал", "Ошибка 404", "Такой страницы не существует или она была удалена."),
        site("404页面_青溪网", "哎呀", "您访问的页面不存在，5秒后自动跳转到首页。"),
        bare("", "<div class='msg'><p>该内容已被发布者删除</p></div>"),
        site("青溪網", "很抱歉", "找不到您要的網頁，請檢查網址是否正確。"),
        site(
            "港町新聞",
            "お探しのページは見つかりませんでした",
            "移動または削除された可能性があります。",
        ),
        site("포구일보", "죄송합니다", "요청하신 페이지를 찾을 수 없습니다."),
    ],
    "sign-in-wall": [
        site("Sign in to Quayhub · Quayhub", "Sign in to Quayhub", "New here?", more=LOGIN),
        site("Quaygram", "Welcome back", "You must log in to continue.", more=LOGIN),
        site(
            "Log in | Quay Forum",
            "Log in",
            "You must be logged-in to do that.",
            "Joining takes a minute, and lets you follow the boats and the people that you like.",
            more=LOGIN,
        ),
        site("Protected: Minutes", "Minutes", "This content is password-protected.", more=LOGIN),
        site("Quay Post", "Members' area", "Please sign in to view this page."),
        site("Hafenbote", "Anmelden", "Bitte melden Sie sich an, um fortzufahren.", more=LOGIN),
        site("Le Quai", "Espace abonnés", "Vous devez être connecté pour accéder à cette page."),
        site("El Muelle", "Hola de nuevo", "Inicia sesión para continuar.", more=LOGIN),
        site("Il Molo", "Area riservata", "Effettua il login per visualizzare il contenuto."),
        site("O Cais", "Área restrita", "Faça login para continuar.", more=LOGIN),
        site("Inloggen - De Kade", "Welkom", "Nog geen account?", more=LOGIN),
        site("Nabrzeże", "Strefa klienta", "Zaloguj się, aby zobaczyć tę stronę."),
        site("Причал", "Закрытый раздел", "Для просмотра этой страницы необходимо авторизоваться."),
        site("提示信息 - 青溪论坛", "提示信息", "抱歉，您需要先登录才能继续本操作", more=LOGIN),
        site("港町新聞", "会員ページ", "このページを表示するにはログインが必要です。"),
        site("포구일보", "회원 전용", "로그인이 필요한 서비스입니다."),
    ],
    "redirect-stub": [
        bare(
            "Redirecting…",
            "<h1>Redirecting…</h1><a href='/new'>Click here if you are not redirected.</a>",
            "<meta http-equiv='refresh' content='0; url=/new'>",
        ),
        bare("/docs/new/", "", "<meta http-equiv='refresh' content='0; url=/docs/new/'>"),
        bare("Tides", "<a href='/t'>Tides</a>", "<meta http-equiv='Refresh' content='0;URL=/t'>"),
        bare("301 Moved", "<h1>Moved Permanently</h1><p>The document has moved <a>here</a>.</p>"),
        bare("", "<p>Sie werden in Kürze weitergeleitet.</p><script>location.href='/n'</script>"),
        bare("青溪网", "<p>页面正在跳转，请稍候……</p>"),
        bare("港町新聞", "<p>5秒後に自動的に新しいサイトへ移動します。</p>"),
    ],
    "placeholder-page": [
        bare("Quay", "<p>...</p>"),
        bare("Quay", "<div id='app'>{{ message }}</div>"),
        bare("Quay", "<div>undefined</div>"),
        bare("Quay", "<p>Loading…</p>"),
        bare("Quay Bakery", "<h1>Coming soon</h1><p>Watch this space.</p>"),
        bare("", "<h1>It works!</h1>"),
        bare("kade.example", "<p>Hier entsteht eine neue Internetpräsenz.</p>"),
        bare("青溪网", "<p>网站正在建设中，敬请期待！</p>"),
    ],
}

BYLINE = "<p class='byline'>By Ilse Marwick, <time>3 May 2026</time></p>"
GIVEN = [
    site("How to fix a 404 Not Found error", "How to fix a 404 Not Found error", more=PROSE * 2),
    site(
        "404 Not Found - HTTP | Quay Docs",
        "404 Not Found",
        "This status code indicates that the requested resource was not found on the server.",
        more=PROSE * 3,
    ),
    site(
        "403 Forbidden - Quay Forum",
        "403 Forbidden",
        "Since the upgrade I get this on every admin page, and the log says nothing about it.",
        "You don't have permission to access /admin on this server.",
        more=BYLINE + "<p>Has anybody else seen it, or should I go back to last month's build?</p>",
    ),
    site(
        "Why sites ask if you are human",
        "Why sites ask if you are human",
        "“Verify you are human” now greets one visitor in ten, a survey has found.",
    ),
    site(
        "Just a Moment | Quay Poems",
        "Just a Moment",
        "The tide stands still between its going out and coming in,",
        "and all the boats lie down a while, and then begin again.",
        more=BYLINE,
    ),
    site("Login | Quay API", "Login", "Send the name and the key to this address.", more=PROSE),
    site("Coming soon | Quay Cinema", "Coming soon", more=TEASERS),
    site("404 | Quay Records", "404", "The band's fourth album was taped in a shed.", more=PROSE),
    site(
        "Ferry cancelled",
        "Ferry cancelled",
        "Today's noon ferry will not sail.",
        more="<p hidden>Something went wrong on our side.</p><p>Log in to comment.</p>" + LOGIN,
    ),
    site(
        "Write to us",
        "Write to us",
        "The harbour office answers every letter within two days, and is open from nine until four"
        " on weekdays. In an emergency, call the coastguard.",
        more="<form><label>I'm not a robot</label><div class='g-recaptcha'></div></form>",
    ),
    site(
        "Scores",
        "Scores",
        "Quay 2, Harbour 1",
        head="<meta http-equiv='refresh' content='30'>"
        "<noscript><meta http-equiv='refresh' content='0; url=/plain'></noscript>",
    ),
    site(
        "网站提示“页面不存在”怎么办",
        "网站提示“页面不存在”怎么办",
        "出现“您访问的页面不存在”时，多半是链接写错了，先核对一遍地址。",
    ),
    site(
        "登录 - 青溪开发文档",
        "登录",
        "调用这个接口可以换取会话密钥。密钥的有效期是两个小时，过期以后需要重新申请，请妥善保存。",
    ),
    site(
        "Fehler 404: Was dahintersteckt",
        "Fehler 404: Was dahintersteckt",
        "Der Fehler bedeutet, dass die Seite nicht gefunden wurde.",
        more=PROSE * 2,
    ),
    bare("Tides", "<p>High water is at noon.</p>"),
    bare("Answer", "<p>42</p>"),
]


@pytest.mark.parametrize(
    ("code", "html"),
    [
        pytest.param(code, html, id=f"{code}-{number}")
        for code, pages in HELD.items()
        for number, html in enumerate(pages)
    ],
)
def test_a_page_without_content_is_held_by_its_cause(code, html):
    result = smallprint.extract(html)
    assert result.held, result.text
    assert result.review[0].code == code
    assert result.render("text").startswith("Held for review: The page ")


@pytest.mark.parametrize("html", GIVEN, ids=range(len(GIVEN)))
def test_a_page_that_only_speaks_of_such_things_is_given(html):
    result = smallprint.extract(html)
    assert not result.held, result.review[0].code


def test_a_reviewers_scope_releases_the_page():
    snapshot = smallprint.Snapshot(site("Quay Post", "Page not found").encode())
    decisions = Decisions(sha256=snapshot.sha256, parser="lxml", reviewer="Ilse", scope="//main")
    result = smallprint.Pipeline().run(snapshot, decisions=decisions)
    assert result.text == "Page not found"
    assert "error-page" in [item.code for item in result.review]


def test_an_application_s_frame_with_nothing_in_it_is_a_script_shell():
    frame = (
        "<h1 hidden>Quay</h1><nav><p>Shop<p>Help<p>Cart</nav><div id=root>{}</div>{}<footer>Jobs"
    )
    assert smallprint.extract(bare("Quay", frame.format("", ""))).review[0].code == "script-shell"
    for inside, beside in (("<p>Open at nine</p>", ""), ("", "<h1>Open at nine</h1>")):
        assert "nine" in smallprint.extract(bare("Quay", frame.format(inside, beside))).text
