"""Finds clutter that reads like content: consent panels, prompts and links to other stories."""

from __future__ import annotations

import re

import numpy as np

from smallprint import lazy_pattern
from smallprint_scope.learned._arrays import ROUNDING, Array, append, indices
from smallprint_scope.learned._inputs import Inputs
from smallprint_scope.learned._outline import Outline

_CONSENT = lazy_pattern(
    r"consent|gdpr|onetrust|cmplz|cookiebot|didomi|usercentrics|cookies?[-_]?(?:banner|bar|box"
    r"|dialog|disclaimer|hinweis|law|message|modal|noti[cf]|overlay|panel|pop|pref|wall|warning)"
)
_CONSENT_ANSWER = lazy_pattern(
    r"\b(?:accept|agree|allow|got it|ok|akzeptier|zustimm|einverstanden|acept|accett|aceit)"
    r"|同意|接受|允许|知道了",
    re.IGNORECASE,
)
# The whole of a link or a button that acts on the page, and says nothing of its subject.
_ACTION = lazy_pattern(
    r"\W*(?:(?:read|open) in (?:the )?app|share(?: this(?: \w+)?| on \w+)?"
    r"|(?:subscribe|sign up|register)(?: now| here)?|unsubscribe|leave a (?:comment|reply)"
    r"|print(?: this)?(?: page| recipe| article)?|(?:back|return|go) to (?:the )?(?:top|home)"
    r"|(?:skip|jump) to (?:main )?(?:content|recipe)|teilen"
    r"|drucken|nach oben|zurück(?: zur (?:startseite|übersicht))?|jetzt (?:registrieren|abonnieren)"
    r"|partager|imprimer|compartir|imprimir|分享到?|打印(?:本[页文])?"
    r"|返回(?:顶部|首页|列表)|关闭(?:窗口|本页))\W*",
    re.IGNORECASE,
)
# "See also" and "Further reading" are absent: in a manual or an encyclopedia they are content.
_OTHER_STORIES = lazy_pattern(
    r"\W*(?:read (?:also|more|next)|also read|related(?: (?:articles?|stor(?:y|ies)|posts?|news))?"
    r"|you (?:may|might) also (?:like|enjoy)|don.t miss|most (?:read|popular)|more on this(?: \w+)?"
    r"|lesen sie (?:dazu )?auch[\w ]{0,30}|(?:das könnte (?:sie|dich) )?auch interess(?:ant|ieren)"
    r"|(?:mehr|weitere \w+) zum thema[\w. ]{0,20}|mehr themen|weiterlesen|schon gelesen"
    r"|ähnliche (?:artikel|beiträge)|(?:[àa] )?(?:lire|voir) (?:aussi|également)|sur le même sujet"
    r"|lea|(?:lea|lee|vea) (?:también|más|además)|(?:también )?[lt]e (?:puede|podría) interesar"
    r"|leggi anche|leia (?:também|mais)|lees ook|(?:czytaj|zobacz) (?:też|także|również)"
    r"|читайте также|(?:相[关關]|推[荐薦]|延伸)(?:[阅閱][读讀]|文章|新[闻聞]|推荐)|関連記事)"
    r"\s*(?:[:：|>»】]|\W*$)",
    re.IGNORECASE,
)
_INVITATION = (
    lazy_pattern(r"sign up|subscribe|anmelden|abonn|suscr[ií]b|订阅", re.IGNORECASE),
    lazy_pattern(r"newsletter|inbox|mailing list|boletín|邮件|通讯", re.IGNORECASE),
)
_SURE = 0.97
_PANEL_LEVELS = 8
_LONGEST_ACTION, _LONGEST_TEASER = 8, 40  # words


def consent_panels(outline: Outline, inputs: Inputs, chances: Array) -> Array:
    """The lines of each element that is named for consent, speaks of cookies and asks for a yes."""
    page, found, judged = outline.page, np.zeros(outline.size, bool), {0}
    suspects = indices((inputs.facts["text_cue.legal"] > 0) & (chances > 0.02))
    for line in suspects.tolist():
        if "cookie" not in outline.texts[line].lower():
            continue
        row = int(outline.blocks[line])
        for _ in range(_PANEL_LEVELS):
            if row in judged:
                break
            judged.add(row)
            names = f"{page.nodes.classes[row]} {page.attribute(row, 'id')}".lower()
            lines = slice(outline.firsts[row], outline.stops[row])
            if _CONSENT.search(names) and _asks_consent(outline, inputs, lines):
                found[lines] = True
            row = page.nodes.parents[row]
    return found


def _asks_consent(outline: Outline, inputs: Inputs, lines: slice) -> bool:
    """A page's own policy on cookies has its headline inside, or nothing to press."""
    facts = inputs.facts
    if lines.stop - lines.start == outline.size or (facts["is_title"][lines] > 0.4).any():
        return False
    controls = (facts["styles.label"][lines] > ROUNDING) | (facts["linked"][lines] > 0.5)
    texts = (outline.texts[lines.start + line] for line in indices(controls))
    return any(_CONSENT_ANSWER.search(text) for text in texts)


def prompts(outline: Outline, inputs: Inputs, chances: Array, kept: Array) -> Array:
    """The kept lines that only ask the reader to do something, or to read another story."""
    facts, texts, found = inputs.facts, outline.texts, np.zeros(outline.size, bool)
    linked = facts["linked"] > 0.4
    control = (facts["linked"] > 0.9) | (facts["styles.label"] > 0.9)
    for line in indices(kept & control & (inputs.words <= _LONGEST_ACTION)).tolist():
        # In a manual, "Print" or "Share" can be the linked name of a section or an entry.
        in_code = facts["styles.code"][line] > ROUNDING
        named = inputs.ranks[line] or facts["block.li"][line] or in_code
        found[line] = not named and bool(_ACTION.fullmatch(texts[line]))
    doubtful = kept & (chances < _SURE) & (facts["text_cue.account"] > 0)
    for line in indices(doubtful & (inputs.words <= _LONGEST_TEASER)).tolist():
        found[line] |= all(part.search(texts[line]) for part in _INVITATION)
    before_link = append(linked[1:] | ~kept[1:], True)
    suspects = kept & (linked | before_link) & (inputs.words <= _LONGEST_TEASER)
    for line in indices(suspects).tolist():
        if not (label := _OTHER_STORIES.match(texts[line])):
            continue
        if label.end() < len(texts[line]):
            found[line] |= linked[line]
            continue
        stop = line + 1
        while stop < inputs.stops[inputs.containers[line]] and linked[stop]:
            stop += 1
        found[line:stop] = True
    return found
