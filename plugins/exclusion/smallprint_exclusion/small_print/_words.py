"""Reduces text to the plain form in which wording is compared."""

from __future__ import annotations

import re
import unicodedata
from operator import add

_DENSE_RANGES = "\u3041-\u30fa\u30fc\u3400-\u9fff"
DENSE = re.compile(f"[{_DENSE_RANGES}]")
"""A character of a script that is written without spaces."""

_TOKEN = re.compile(rf"[{_DENSE_RANGES}]+|[^\W_{_DENSE_RANGES}]+|:|\.(?= )")
_TYPOGRAPHY = re.compile("[\u2010-\u2027\u00a9\u00ab\u00ae\u00b7\u00bb\u2122]")
_ASCII_SEPARATORS = bytes(
    byte if chr(byte).isalnum() or byte in b":\n" else ord(" ") for byte in range(256)
)
# Each pair is a traditional character and its simplified form. Only those in the wording matter.
_VARIANTS = (
    "與与專专業业嚴严個个為为爲为舉举樂乐習习書书買买於于產产僅仅倉仓們们價价會会傳传餘余傭佣儲储"
    "兌兑關关內内冊册寫写衝冲準准擊击劃划畫划創创刪删別别製制動动區区醫医協协單单廠厂歷历參参發发"
    "佈布變变疊叠臺台號号後后啟启員员諮咨囑嘱圍围圖图場场聲声處处備备復复複复頭头娛娱學学實实審审"
    "賓宾對对導导將将屬属師师貼贴帶带並并廣广應应廢废開开異异棄弃歸归錄录愼慎戶户掃扫護护報报擔担"
    "換换據据攝摄數数斷断無无舊旧時时機机權权條条來来構构標标樣样檔档歡欢沒没註注測测瀏浏潤润溫温"
    "點点現现療疗盜盗著着碼码礎础確确稱称筆笔係系繫系級级終终經经結结絕绝繼继績绩續续維维綜综編编"
    "網网聯联絡系節节範范藥药獲获營营補补見见觀观視视覽览計计訂订議议訊讯許许論论設设證证評评識识"
    "診诊譯译試试詢询該该誤误說说請请讀读調调謝谢謹谨負负財财責责賬账帳账貨货購购費费資资賺赚贊赞"
    "贈赠轉转軟软載载較较輔辅過过進进違违適适選选遞递鄭郑採采釋释鏈链連链銷销鎖锁錯错鏡镜門门間间"
    "閱阅際际陸陆險险隨随頁页項项須须預预頻频題题風风飯饭驗验"
)
_SIMPLIFIED = str.maketrans(_VARIANTS[::2], _VARIANTS[1::2])


def plain(text: str) -> str:
    """Lower-case words between single spaces, with `:` and a sentence's `.` as words too."""
    if not text.isascii():
        text = _TYPOGRAPHY.sub(" ", text.replace("’", "'"))
    text = text.lower().replace("n't", " not").replace("cannot", "ca not")
    if text.isascii():
        spaced = text.replace(". ", " \n ").encode().translate(_ASCII_SEPARATORS).decode()
        words = spaced.replace(":", " : ").replace("\n", ".").split()
    else:
        text = unicodedata.normalize("NFKC", text).replace("。", ". ").replace("】", ":")
        words = _TOKEN.findall(text.translate(_SIMPLIFIED) if DENSE.search(text) else text)
    return f" {' '.join(words)} "


def keys(plain_text: str) -> frozenset[str]:
    """What a phrase can be looked up by: words and, in dense scripts, pairs of characters."""
    words = plain_text.split()
    if not plain_text.isascii() and DENSE.search(plain_text):
        words += map(add, plain_text, plain_text[1:])
    return frozenset(words)


def length(plain_text: str) -> int:
    """The number of words, where two dense characters make one."""
    count = plain_text.count(" ") - 1 - plain_text.count(":") - plain_text.count(".")
    if plain_text.isascii():
        return count
    return count + len(DENSE.findall(plain_text)) // 2
