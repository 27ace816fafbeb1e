"""Words by which people name what is not a measurement. Values must confirm each one."""

import re
import unicodedata


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# Column names, searched.
IDENTIFIER = _words(
    r"^(#|no\.?|nr\.?|num|number|index|idx|key|row|obs|case|subject|participant|respondent"
    r"|serial|s/n|seq|sku|zip|fips|jan|phone|tel|項番|店番|品番|通番|行)$"
    r"|(^|[^a-z])(id|no\.?|cd|#)$|^id[ _.]|(?-i:[a-z](ID|Id|No|Code))$"
    r"|(?<!of)(^|[ _.]|zip|post|bar)code$|(番号|コード|連番|符号)$"
    r"|(customer|user|order|item|product|store|sample|patient|student|employee|account|serial"
    r"|row|case|invoice|phone|zip)[ _.]?(id|number|num)$"
)
YEAR = _words(
    r"^((fiscal|survey|calendar|school)[ _.]?)?(year|yr|fy)$|^(jahr|année|año|ano|西暦|暦年)$"
    r"|^(調査|対象|会計|集計|決算)?(年|年度|年次)(\(西暦\))?$|時間軸"
)
DATE = _words(r"(^|[ _.])(date|datetime|timestamp|period|month|ym|ymd)$|yyyy|(日付|年月|日|月度)$")
CALENDAR_UNITS = {
    _words(r"^(month|月|月度)$"): 12,
    _words(r"^(day|日)$"): 31,
    _words(r"^(quarter|qtr|四半期)$"): 4,
    _words(r"^(week|週)$"): 53,
}
RANK = _words(r"順位(\W*\d+\W*)?$|(^|[ _.])rank$")
FLAG = _words(r"(品質|なし)情報$|^(flag|フラグ)$|(quality|qc|qa|品質).?(flag|フラグ)|[ _]qc$")

# Labels of rows under the header that describe the columns, searched.
DESCRIPTOR = _words(
    r"コード|符号|連番|ウ[エェ]イト|単位|^(年度|年次|調査年|時点)$"
    r"|^((item|series|variable) )?(codes?|units?|weights?|year)$"
)

# Labels of rows that summarise other rows, matched whole and without spaces.
SUMMARY = _words(
    r"計|総数|総額|男女計|全国計?|全[体店社]計?|全店舗|.*(合計|総計|小計|平均値?)"
    r"|標準偏差|中央値|最[大小]値?|(grand|sub-?)?totals?|sum|summe|gesamt|overall|all|national"
    r"|(national|overall)?(average|mean)|avg|median|minimum|maximum|std|stdev|standarddeviation"
)
# 時計 is a product and 東日本計 a subtotal: these count only where the rows add up.
MAYBE_SUMMARY = _words(r".*(計|totals?)|total.*")
SUMMARY_HINT = _words(r"[計数額国体全均差値大小]|tot|sum|ges|all|nat|av|me|imum|st(d|andardd?)")


def folded(text: str) -> str:
    """A form in which differently typed spellings of one name are equal."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def bare_label(text: str) -> str:
    """A row label without spaces, brackets or a bracketed remark: 【合　計】 is 合計."""
    label = folded(text)
    return re.sub(r"(?<=.)\(.*\)$", "", label).strip("【】[]()<>:.*")


def is_code_like(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{0,3}[-_]?\d+", text))
