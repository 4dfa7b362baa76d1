"""Words grouped by what they hint at. The model learns each group's worth, so none is a rule.

A group gives a rare word, or a word of another language, the weight of the common ones beside it.
The groups' names are those of features, so trained weights depend on them.
"""

from __future__ import annotations

from collections.abc import Mapping

from smallprint_scope.learned._arrays import Array, integers
from smallprint_scope.learned._tokens import SlotTable, Tokens, slots

# In tag names, classes, ids and roles.
MARKUP = {
    "navigation": "nav navbar navigation menu menubar submenu megamenu dropdown topbar subnav"
    " topnav mainnav sidenav navbox daohang",
    "trail": "breadcrumb breadcrumbs crumb crumbs pagination pager paging prev previous next toc"
    " pagenav skip",
    "header": "header masthead banner head hd",
    "footer": "footer foot contentinfo copyright colophon ft bottom",
    "side": "aside sidebar side complementary rail secondary sider",
    "main": "main primary",
    "article": "article story entry blog news prose markdown rich richtext wysiwyg rte editor"
    " artibody zhengwen",
    "body": "content body text txt cont con",
    "post": "post message topic thread answer question cooked postbody postmessage bbp floor",
    "comment": "comment comments commentlist disqus respond reply replies discussion cmt pinglun",
    "review": "review reviews rating ratings testimonial testimonials yotpo stars",
    "related": "related recommended recommend recommendations recommendation popular trending"
    " recent latest similar more upsell recirc outbrain taboola teaser hot rank also tuijian",
    "sharing": "share sharing social follow like likes vote reactions toolbar actions tools",
    "offer": "newsletter subscribe subscription signup cta promo login signin register donate",
    "advert": "ad ads advert advertisement sponsor sponsored adsbygoogle",
    "overlay": "modal popup dialog overlay cookie cookies consent gdpr drawer popover tooltip"
    " offcanvas onetrust cky cmplz",
    "byline": "author byline bio meta date time timestamp published avatar profile user"
    " signature username userinfo",
    "labels": "tags tag category categories label badge keywords",
    "caption": "caption figcaption credit figure gallery photo",
    "product": "product products price sku pdp",
    "detail": "description desc details detail spec specs specifications features overview summary",
    "card": "card cards tile grid item results listing",
    "slider": "carousel slider swiper slick slide",
    "filter": "filter filters facet facets sort search refinement cart",
    "form": "form select option input field fieldset button btn",
    "fold": "faq faqs accordion tab tabs tabpanel collapse collapsible",
    "unseen": "hidden hide sr visually invisible mobile",
    "quote": "blockquote quote",
    "notes": "footnote footnotes references reference citation sources bibliography endnotes",
    "hero": "hero intro lead excerpt subtitle standfirst dek",
}

# In the text. A Chinese or Japanese cue is two characters long.
TEXT = {
    "grammar": "the of and to is that in it was are with as be this but not der die und das ist"
    " nicht les des est une que el los del 的是 一个 我们 可以 没有 这个 因为 但是 如果 已经 就是"
    " 以及 进行 表示 です ます",
    "writer": "i my me im ich je 我的 我也 我是 我在 感觉 觉得",
    "seller": "we our us wir nous",
    "onward": "related recommended popular trending latest recent similar previous next more also"
    " ähnliche weitere similaires relacionados 相关 推荐 热门 最新 一篇 更多 排行 猜你 热点 精选"
    " 一页 関連",
    "account": "login log sign register subscribe newsletter password email inbox anmelden 登录"
    " 注册 订阅 密码 关注 扫码 维码 下载 户端",
    "sharing": "share facebook twitter linkedin pinterest whatsapp instagram print teilen partager"
    " compartir 分享 微信 微博 收藏 点赞 打印 举报",
    "legal": "copyright rights reserved privacy cookies cookie terms policy disclaimer affiliate"
    " impressum datenschutz 版权 声明 转载 隐私 备案 网安 许可 免责 侵权",
    "talk": "comment comments reply replies quote kommentare commentaires comentarios 评论 回复"
    " 留言 引用 跟帖",
    "stamp": "posted published updated ago author views joined posts min edited 发表 发布 来源 作者"
    " 编辑 责编 浏览 阅读 积分 帖子 楼主",
    "shop": "cart buy shop price sale shipping stock checkout warenkorb panier 购买 购物 价格",
}


class Cues:
    """Looks up the group of each hashed word."""

    def __init__(self, groups: Mapping[str, str]) -> None:
        self.names = tuple(groups)
        split = [words.split() for words in groups.values()]
        tokens = Tokens([word for words in split for word in words])
        self._groups = integers([group for group, words in enumerate(split) for _ in words])
        last_words = tokens.hashes[tokens.counts.cumsum() - 1]
        self._table = SlotTable(slots(last_words))

    def find(self, places: Array) -> tuple[Array, Array]:
        """Which of the words in these slots are cues, and the place of each one's group."""
        words, cues = self._table.find(places)
        return words, self._groups[cues]


MARKUP_CUES, TEXT_CUES = Cues(MARKUP), Cues(TEXT)
