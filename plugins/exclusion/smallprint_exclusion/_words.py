"""Reduces text to the plain form in which wording is compared."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from operator import add

from smallprint import lazy_pattern

# Han and kana, which are written without spaces.
_DENSE_RUN = lazy_pattern("([\u3041-\u30fa\u30fc\u3400-\u9fff]+)")
_BEYOND_ASCII = lazy_pattern(r"[^\0-\x7f]+")
_SIGN = lazy_pattern(r"[^\w.:']")
_PUNCTUATION = {"’": "'", "。": ". ", "】": ":", "™": " ", "…": " "}
_COMMON_SIGNS = dict.fromkeys("“”‘–—©®·•»", " ") | _PUNCTUATION
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b":\0" else ord(" ") for byte in range(256)
)
# Each pair is a traditional character and its simplified form. Only those in the wording matter.
_VARIANTS = (
    "與与專专業业丟丢嚴严個个為为爲为舉举麼么樂乐習习書书買买於于產产僅仅倉仓們们價价會会傳传餘余"
    "傭佣儲储兌兑關关內内冊册寫写衝冲決决準准擊击劃划畫划創创刪删別别製制辦办務务動动區区醫医協协"
    "單单廠厂歷历參参發发變变疊叠臺台號号後后啟启員员諮咨囑嘱圍围圖图場场塊块聲声處处備备復复複复"
    "頭头娛娱學学實实審审賓宾對对導导將将屬属佈布師师帶带並并廣广應应廢废開开異异棄弃歸归錄录態态"
    "愼慎戶户掃扫護护報报擔担攔拦換换據据攝摄數数斷断無无舊旧時时暫暂機机權权條条來来構构標标欄栏"
    "樣样檔档檢检歡欢殘残沒没註注測测瀏浏潤润溫温點点狀状環环現现療疗盜盗著着碼码礎础確确積积稱称"
    "筆笔類类係系絡系繫系級级線线終终經经綁绑結结絕绝統统繼继績绩續续維维綜综編编網网聯联節节範范"
    "藥药獲获營营補补見见觀观規规視视覽览計计訂订認认讓让議议訊讯記记許许論论設设訪访證证評评識识"
    "診诊譯译試试詢询該该誤误說说請请讀读調调謝谢謹谨負负財财責责帳账賬账貨货購购貼贴費费資资賺赚"
    "贊赞贈赠轉转軟软載载較较輔辅輸输過过還还進进違违適适選选遞递鄭郑採采釋释連链鏈链銷销鎖锁錯错"
    "鏡镜門门問问間间閱阅際际陸陆險险隨随隱隐頁页項项須须預预頻频題题風风飯饭驗验"
)
_FOLDED = str.maketrans(dict(zip(_VARIANTS[::2], _VARIANTS[1::2], strict=True)) | _PUNCTUATION)


def _fold(run: re.Match[str]) -> str:
    if run[0] in _COMMON_SIGNS:
        return _COMMON_SIGNS[run[0]]
    text = unicodedata.normalize("NFKC", run[0].translate(_FOLDED)).lower()
    return " ".join(_DENSE_RUN.split(_SIGN.sub(" ", text)))


def split_words(text: str) -> list[str]:
    """A text's lower-case words, with `:` and a sentence's `.` as words too.

    A run of dense characters is one word. Working on bytes is quicker than a pattern.
    """
    data = (text if text.isascii() else _BEYOND_ASCII.sub(_fold, text)).encode().lower()
    data = data.replace(b"n't", b" not").replace(b"cannot", b"ca not").replace(b":", b" : ")
    data = data.replace(b". ", b" \0 ").translate(_SEPARATORS).replace(b"\0", b".")
    return data.decode().split()


def plain(text: str) -> str:
    """The words of any text, each between spaces."""
    return spaced(split_words(" ".join(text.split())))


def spaced(words: Sequence[str]) -> str:
    return f" {' '.join(words)} "


def keys(words: Sequence[str], dense: bool) -> frozenset[str]:
    """What a phrase can be looked up by: words and, in dense scripts, pairs of characters."""
    if not dense:
        return frozenset(words)
    text = spaced(words)
    return frozenset([*words, *map(add, text, text[1:])])


def word_count(text: str) -> int:
    """Roughly the number of words, where two dense characters make one."""
    dense = 0 if text.isascii() else sum(map(len, _DENSE_RUN.findall(text)))
    return text.count(" ") + max(dense // 2, 1)


def is_dense(text: str) -> bool:
    return not text.isascii() and _DENSE_RUN.search(text) is not None
