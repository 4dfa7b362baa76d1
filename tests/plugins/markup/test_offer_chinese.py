"""Offers on pages written in the styles of Chinese shops."""

from decimal import Decimal

import pytest

import smallprint

NAME = "青禾 316不锈钢保温杯 500ml 雾霾蓝"
ABOUT = (
    "<div class=detail><h2>商品介绍</h2><p>内胆采用316不锈钢，双层真空，"
    "六小时后水温仍在六十度以上。"
    "杯盖可以整体拆洗，密封圈为食品级硅胶，适合通勤和旅行时使用。</p></div>"
)
MENU = '<div class=top><a href="/ys">预售</a> <a href="/xh">现货</a></div>'
OTHERS = "".join(
    f'<li class=item><a href="/i/{n}"><img src="/{n}.jpg">随行杯{n}号</a>'
    f"<p class=price>¥{n}9.00</p></li>"
    for n in (2, 3, 4)
)


def shop(box, lang="zh-CN", heading=f"<h1>{NAME}</h1>", title=f"{NAME}-青禾商城"):
    return (
        f"<html lang={lang}><title>{title}</title>{MENU}<div class=goods>{heading}{box}</div>"
        f"<ul>{OTHERS}</ul>{ABOUT}"
    )


def row(label, value):
    return f"<dl><dt>{label}</dt><dd>{value}</dd></dl>"


def yuan(number):
    return f"<span><i>¥</i><span>{number}</span></span>"


BUY = "<div><a href='#'>立即购买</a> <a href='#'>加入购物车</a></div>"
STYLES = {
    "a label, offers and instalments": (
        row("商 城 价", f"<span class=p-price>{yuan('129.00')}</span> <a href='#'>降价通知</a>")
        + f"<div>{yuan('119.00')} PLUS会员专享价</div>"
        + row("优惠券", "满99元减10元")
        + row("配送至", "北京朝阳区 <strong>有货</strong> 满59元免运费")
        + row("白条分期", "<a>¥43.65 x 3期</a>")
        + f"{BUY}<a href='#' style='display:none'>到货通知</a>",
        ("129.00", None, "in-stock"),
    ),
    "a price and a promotion": (
        row("价格", yuan("199.00"))
        + row("促销价", yuan("129.00"))
        + row("运费", "浙江金华 至 杭州 快递: 0.00")
        + f"<p>月销量 2000+</p><p>库存235件</p>{BUY}",
        ("129.00", "199.00", "in-stock"),
    ),
    "a price after a coupon": (
        f"<div class=price><span>券后</span>{yuan(109)} <span>优惠前</span>{yuan(129)}</div>{BUY}",
        ("129", None, "in-stock"),
    ),
    "a list price": (
        f"<p>抢购价</p><p>{yuan('39.80')} (6.75折)</p><p>定价 {yuan('59.00')}</p>{BUY}",
        ("39.80", "59.00", "in-stock"),
    ),
    "free delivery": (f"<p class=price>¥59 包邮</p>{BUY}", ("59", None, "in-stock")),
    "a deposit": (
        row("定金", yuan("20.00")) + row("预售价", yuan("129.00")) + "<a href='#'>支付定金</a>",
        ("129.00", None, "preorder"),
    ),
    "a picture for a button": (
        "<ul><li>本店售价：<font>￥129元</font></li><li>市场价格：<font>￥155元</font></li>"
        "<li>商品库存： 12 个</li>"
        "<li><a href='javascript:addToCart(9)'><img src=b.gif></a></li></ul>",
        ("129", "155", "in-stock"),
    ),
    "sold out": (
        "<p class=price>129 元 <del>149 元</del></p><p>该地区暂时缺货</p><a href='#'>到货通知</a>",
        ("129", "149", "out-of-stock"),
    ),
    "withdrawn": ("<p>该商品已下柜，欢迎挑选其他商品！</p>", (None, None, "out-of-stock")),
    "a promise about stock": (
        f"<p class=price>¥129</p><p>缺货必赔</p><p>售完为止</p>{BUY}",
        ("129", None, "in-stock"),
    ),
    "wholesale": (
        "<div class=price>¥11.00 ~ ¥12.50</div><p>2件起批</p><a href='#'>加入进货单</a>",
        ("11.00", None, "in-stock"),
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_mainland_shop(style):
    box, (price, old, state) = STYLES[style]
    result = smallprint.extract(shop(box))
    offer = result.offer
    assert (offer.price, offer.old_price) == (price and Decimal(price), old and Decimal(old))
    assert (offer.name, offer.availability) == (NAME, state)
    assert price is None or (offer.currency == "CNY" and price in result.render())


def test_a_name_that_is_no_heading_under_a_title_full_of_search_words():
    heading = f"<h1><a href='/'>青禾商城</a></h1><div class=sku-name>{NAME}</div>"
    title = f"【青禾QH-500】{NAME}【行情 报价 价格 评测】-青禾商城"
    offer = smallprint.extract(
        shop(row("商城价", yuan(129)) + BUY, heading=heading, title=title)
    ).offer
    assert (offer.name, offer.price) == (NAME, 129)


def test_a_taiwanese_shop():
    box = (
        "<ul><li>市售價 <span>1,990</span>元</li><li>促銷價 <span>1,290</span>元</li></ul>"
        "<p>3期0利率 每期 430 元</p><a href='#'>直接購買</a> <a href='#'>放入購物車</a>"
    )
    offer = smallprint.extract(shop(box, "zh-TW")).offer
    assert (offer.price, offer.old_price, offer.currency) == (1290, 1990, "TWD")


def test_a_list_of_products_has_no_offer():
    assert (
        smallprint.extract(shop("", heading="<h1>保温杯</h1>", title="保温杯-青禾商城")).offer
        is None
    )


def test_one_sold_out_ticket_says_nothing_of_the_others():
    row = "<div class=ticket><div>{}</div><div>¥{} <a class=btn>{}</a></div></div>"
    tickets = [("成人票", 60, "预订"), ("学生票", 30, "预订"), ("夜场票", 45, "已售罄")]
    result = smallprint.extract(
        f"<h1>门票</h1><div>{''.join(row.format(*x) for x in tickets)}</div>"
    )
    assert not (result.offer and result.offer.availability)
    assert "库存" not in result.render("markdown")
