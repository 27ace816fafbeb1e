"""Words by which people name what is not a measurement. Values must confirm each one."""

import re
import unicodedata


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# Column names, searched.
_THINGS = (
    "customer|client|user|member|order|item|product|store|shop|branch|sample|patient|student"
    "|employee|account|serial|row|case|invoice|subject|participant|respondent|店舗?|商品|顧客|社員"
)
IDENTIFIER = _words(
    r"^(sku|zip|fips|s/n|項番|店番|品番|通番|level_0)$|(^|[^a-z])id$|^id[ _.]"
    r"|(?-i:[a-z](ID|Id|Code))$|(?<!of)(^|[ _.]|zip|post|bar)code$|(番号|コード|連番|符号)$"
    rf"|({_THINGS}|phone|zip)[ _.]?(id|cd|no\.?|number|num)$"
)
# NO and Cd are also chemicals, Jan a month, and number a count.
MAYBE_IDENTIFIER = _words(
    rf"^({_THINGS}|nr\.?|num|number|index|idx|key|obs|seq|jan|phone|tel|行)$"
    r"|(^|[^a-z])(no\.?|cd|#)$|(?-i:[a-z]No)$"
)
CLASS = _words(
    r"^(class|cluster|group|category|type|label|target|species|cultivar"
    r"|クラス|クラスター?|グループ|群|区分|種別|分類)$"
)
# Quantities by which a table is often sorted in steps of 1, and names that end in a unit.
QUANTITY = _words(
    r"(^|[^a-z])(age|dose|dosage|conc|concentration|temp|temperature|depth|height|weight|length"
    r"|distance|size|ph|price|hours|years|days|experience|score)($|[^a-z])"
    r"|年齢|[量数度率額]$|距離|身長|体重|価格|[(\[][^()]{1,6}[)\]]$"
)
YEAR = _words(
    r"^((fiscal|survey|calendar|school)[ _.]?)?(year|yr|fy)$|^(jahr|année|año|ano|西暦|暦年)$"
    r"|^(調査|対象|会計|集計|決算)?(年|年度|年次)(\(西暦\))?$|時間軸"
)
DATE = _words(r"(^|[ _.])(date|datetime|timestamp|ts|epoch)$|^date[ _.]|(ed_at|日付|年月日|日時)$")
PERIOD = _words(r"^(time|period|month|ym|ymd)$|yyyy|(年月|日|月度)$")
CALENDAR_UNITS = {
    _words(r"^(month|月|月度)$"): 12,
    _words(r"^(day|日)$"): 31,
    _words(r"^(quarter|qtr|四半期)$"): 4,
    _words(r"^(week|週)$"): 53,
}
RANK = _words(r"順位(\W*\d+\W*)?$|(^|[ _.])rank$")
FLAG = _words(r"(品質|なし)情報$|^(flag|フラグ)$|(quality|qc|qa|品質).?(flag|フラグ)|[ _]qc$")

# Labels of rows under the header that describe the columns, searched.
CODE_ROW = _words(
    r"^(item|series|variable|項目|品目|変数)?(codes?|コード|符号|連番)$|^(year|年度|年次)$"
    r"|^(lo[dq]|detectionlimits?|limitofdetection|(検出|定量)(限界|下限)値?)$"
)
# What the corner of a header calls the labels under it, matched whole.
CORNER = _words(rf"({_THINGS}|試料|検体|サンプル)?(id|name|名)?")
DESCRIPTOR = _words(r"(コード|符号|連番|単位|調査年|時点|codes?)$|ウ[エェ]イト|^(unit|weight)s?$")

# Labels of rows that summarise other rows, matched whole and without spaces.
SUMMARY = _words(
    r"計|総数|総額|男女計|全国計?|全[体店社]計?|全店舗|.*(合計|総計|小計|平均値?)"
    r"|標準偏差|中央値|最[大小]値?|(grand|sub-?)?totals?|sum|summe|gesamt|overall|all|national"
    r"|(national|overall)?(average|mean)|avg|median|minimum|maximum|std|stdev|standarddeviation"
    r"|mittelwert|durchschnitt|moyenne|promedio"
)
# Of those, the ones that are seldom the name of a category, even where they recur.
WHOLE = _words(r"全国|全体|総数|totals?")
# Colgate Total is a product and 東日本計 a subtotal: these count only where the rows add up.
MAYBE_SUMMARY = _words(r".*((?<![時設会家温重度圧数])計|totals?)|total.*")
# Max is also a name: these count only beside a row that is plainly a summary.
STATISTIC = _words(
    r"max|min|s\.?d\.?|std\.? ?dev\.?|sem?|%? ?(rsd|cv)|var|variance|count|n|range"
    r"|stabw|écart-type|分散|件数|最[高低]|構成比|比率|割合|シェア|増減[率額]?|達成率|伸び率"
    r"|対?(前[年月期]|昨年)(度|同[月期])?(実績|比|差)?|(予算|目標|計画)[比差]?"
    r"|share|yoy|(% ?)?change|% ?of ?total|(last|prior|previous) ?year"
)
_STATISTIC_AS_TYPED = _words(rf"({STATISTIC.pattern}) ?([(（].*[)）])?")
_HINT = re.compile(
    r"[計数額国体全均差値大小散高低]|tot|sum|ges|all|nat|av|me|imum|st[da]|mitt|schn|moy|year"
)


def folded(text: str) -> str:
    """A form in which differently typed spellings of one name are equal."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def bare_label(text: str) -> str:
    """A row label without spaces, brackets or a bracketed remark: 【合　計】 is 合計."""
    label = folded(text)
    return re.sub(r"(?<=.)\(.*\)$", "", label).strip("【】[]()<>:.*")


def summary_like(texts: list[str]) -> list[int]:
    """The places of the labels that may name a summary."""
    lowered = "\n".join(texts).lower()
    if min(map(len, texts), default=9) > 8 and not _HINT.search(lowered):
        return []  # a quick way past a column of ids
    return [
        at
        for at, text in enumerate(lowered.split("\n"))
        if _STATISTIC_AS_TYPED.fullmatch(text)
        or (_HINT.search(text) and _may_summarise(bare_label(text)))
    ]


def _may_summarise(label: str) -> bool:
    return bool(SUMMARY.fullmatch(label) or MAYBE_SUMMARY.fullmatch(label))


def is_code_like(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{0,3}[-_]?\d+", text))
