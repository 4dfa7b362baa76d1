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

# Also in the text: the words of a line's label. These may have a place in `TEXT` as well.
LABELS = {
    "action": "add cart basket bag wishlist compare quick view select choose click learn started"
    " demo notify report helpful quantity qty show load skip jump close back top warenkorb"
    " merkzettel drucken ajouter panier imprimer añadir carrito imprimir 加入 物车 立即 查看 点击"
    " 咨询 通知 返回 关闭 展开 数量 カー",
    "stock": "stock sold unavailable available availability preorder ausverkauft lieferbar"
    " verfügbar épuisé disponible agotado 库存 有货 现货 缺货 售罄 在庫",
    "price": "price rrp msrp save vat month mo year billed free preis uvp mwst prix precio prezzo"
    " 价格 售价 原价 现价 每月 免费 税込",
    "delivery": "delivery shipping ships returns refund warranty guarantee versand lieferung"
    " rückgabe garantie livraison retours envío garantía 配送 运费 包邮 发货 退货 退换 保修 质保",
    "rating": "rating rated stars review reviews verified bewertung bewertungen avis opiniones"
    " 评分 评价 好评",
    "variant": "colour color size sku brand model material weight farbe größe couleur taille"
    " talla 颜色 尺码 规格 型号 品牌 材质",
    "contact": "address phone tel telephone hours monday mon friday fri saturday sat street road"
    " adresse telefon öffnungszeiten horaires teléfono 地址 电话 营业 周一",
    "recipe": "ingredients prep cook servings serves yield minutes mins calories zutaten portionen"
    " ingrédients préparation cuisson ingredientes ingredienti 用料 食材 材料 做法 步骤 分钟",
    "rank": "joined member posts messages reputation karma likes thanks registriert beiträge"
    " inscrit 积分 帖子 等级 威望 金币 主题 只看",
    "date": "ago yesterday am pm jan feb mar apr jun jul aug sep oct nov dec january february"
    " march april june july august september october november december wrote said 表于 昨天 天前",
    "sources": "sources references citations bibliography footnotes quellen fuentes références"
    " 参考 文献 出典",
    "stories": "related also read miss lesen auch thema lire aussi lea lee también leggi anche leia"
    " também lees ook czytaj zobacz читайте также 相关 延伸 阅读 推荐 関連",
    "newsletter": "newsletter newsletters inbox subscribe unsubscribe abonnieren abonnez boletín"
    " suscríbete 订阅 邮件",
    "consent": "cookie cookies consent accept akzeptieren zustimmen accepter aceptar 同意 接受",
    "paywall": "subscriber subscribers subscription continue full unlock abonnenten weiterlesen"
    " abonnés suscriptores 全文 付费 会员",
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


MARKUP_CUES, TEXT_CUES, LABEL_CUES = Cues(MARKUP), Cues(TEXT), Cues(LABELS)
