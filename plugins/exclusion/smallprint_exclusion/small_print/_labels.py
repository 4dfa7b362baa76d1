"""The headings that announce small print, such as "Disclaimer"."""

from __future__ import annotations

from smallprint import NoticeKind

_BY_KIND: dict[NoticeKind, str] = {
    "disclosure": """disclosure, disclosures, affiliate disclosure, advertiser disclosure,
        advertising disclosure, editorial disclosure, full disclosure, affiliate disclaimer,
        conflict of interest, conflicts of interest, competing interests, offenlegung,
        transparenzhinweis, 利益相关, 利益声明, 利益聲明, 利益冲突, 广告声明""",
    "limitation": """disclaimer, disclaimers, legal disclaimer, medical disclaimer, risk warning,
        important disclosures, limitation, limitations, caveat, caveats, restrictions, exclusions,
        fine print, small print, the fine print, the small print, offer terms, haftungsausschluss,
        risikohinweis, avertissement, descargo de responsabilidad, avvertenze, isenção de
        responsabilidade, zastrzeżenia, отказ от ответственности, 免责声明, 免責聲明,
        免责条款, 特别声明, 郑重声明, 重要声明, 声明,
        风险提示, 風險提示, 免責事項, 注意事項, 유의사항, 면책 조항""",
    "correction": """correction, corrections, clarification, erratum, errata, retraction, editor's
        note, editor’s note, korrektur, berichtigung, rectificatif, fe de errores, rettifica,
        rectificatie, sprostowanie, исправление, 更正, 勘误, 勘誤, 更正声明, 訂正, 정정""",
    "licence": "版权声明, 版權聲明, 版权说明, 转载声明, 许可协议",
}
_KINDS = {
    " ".join(label.split()): kind
    for kind, labels in _BY_KIND.items()
    for label in labels.split(",")
}
LONGEST_LABEL = max(map(len, _KINDS)) + 3


def label_kind(text: str) -> NoticeKind | None:
    """The kind that the text announces, if it is nothing but a label."""
    return _KINDS.get(text.strip(" :：*【】[]").lower())
