"""The tags, class names and words that tell an article from what surrounds it."""

import re


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCK_TAGS = _names("""address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr li main menu nav ol p pre section summary table tbody td th tr ul""")
PARAGRAPH_TAGS = _names("blockquote dd dl dt h1 h2 h3 h4 h5 h6 li ol p pre ul")
UNSEEN_TAGS = _names("script style noscript template svg select textarea button title dialog datalist rt rp")
FURNITURE_TAGS = _names("nav aside footer menu")
LINKING_TAGS = {"a": "href", "iframe": "src", "embed": "src", "object": "data"}

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
HIDING_CLASSES = _names("hidden hide sr-only visually-hidden screen-reader-text")
# Matched against an element's class, id, role and itemprop, in lower case.
BODY_NAME = re.compile(
    r"(?:^| )(?:articlebody|(?:article|entry|post)[-_]{1,2}(?:content|body|text)|trs_u?editor|wp_articlecontent"
    r"|vsb_content\w*|v_news_content|js_content|ucap-content|zoom)(?= |$)"
)
FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)(?<!tag-)(?<!category-)"
    r"(?:nav(?:bar|igation)?|menu|side(?:bar)?|foot(?:er)?|copyright|(?:bread)?crumbs?|comments?|related|recommend\w*"
    r"|share|sharing|social|cookies?|consent|newsletter|advert\w*|ads?|popup|modal|pager|pagination|complementary"
    r"|contentinfo)(?![a-z])"
)
TITLE_NAME = re.compile(r"tit(?:le)?(?![a-z])|title|headline|biaoti|(?<![a-z])(?:bt|h1|subject)(?![a-z])")
SITE_NAME = re.compile(r"logo|brand|(?:site|blog)[-_]?(?:title|name)")
DATE_NAME = re.compile(r"date|datum|time(?!line)|publish|posted|byline|meta(?![a-z])")

PUBLISHED_LABEL = re.compile(
    r"(?:(?:发布|發布|發佈|发表|發表|发稿|刊登|添加|录入|上传|创建|公开|公開|掲載|投稿)(?:时间|時間|日期|于|於|日)|등록일|작성일|입력"
    r"|published|posted|released|veröffentlicht|erstellt|erschienen|publiziert|geschrieben|publié|publicad[oa]"
    r"|pubblicato|gepubliceerd|opublikowano|опубликовано)"
    r"(?: (?:on|at|am|le|el|em|il|op))?[\W_]{0,4}(?:\w+day,? |\w+tag,? )?$",
    re.IGNORECASE,
)
DATE_LABEL = re.compile(r"(?<![\w])(?:时间|時間|日期|date|datum|fecha|data|stand)[\s:：]{1,3}$", re.IGNORECASE)
MODIFIED_LABEL = re.compile(
    r"更新|修改|updated?|modified|edited|aktualisiert|geändert|bearbeitet|änderung|mise? à jour|modifié|actualizado",
    re.IGNORECASE,
)
OTHER_DATE_LABEL = re.compile(
    r"(?:更新|修改|截止|成文|生成|有效|实施|废止|当前|今天是|现在"
    r"|updated?|modified|edited|deadline|closes|today is|current time"
    r"|aktualisiert|geändert|mis à jour|modifié|actualizado|aggiornato)[^\d]{0,8}$",
    re.IGNORECASE,
)
# What a line beside the headline, or under the text, says about the article.
BYLINE = re.compile(
    r"(?:来源于?|來源|作者|编辑|編輯|责编|供稿|审核|发[布表](?:者|人|时间|日期|机构|部门|单位)|字号|字体|分享到?|上一[篇条页]|下一[篇条页]"
    r"|\b(?:author|source|published|posted|updated|tags?|categor(?:y|ies)|share|previous|next))[\]】]?\s?[:：]"
    r"|^(?:(?:posted|written) )?by \w|^posted (?:on|in)\b|\bmin(?:ute)?s? read\b"
    r"|打印本页|关闭(?:窗口|本页)|[【\[]\s?(?:打印|关闭)|扫一扫|大\s?中\s?小",
    re.IGNORECASE,
)
COUNTER = re.compile(
    r"(?:浏览|瀏覽|点击|點擊|點閱|阅读|閱讀|访问|人气|查看)(?:次数|次數|量|数|數|率)?\s?(?:[:：(（]|\d)|\d\s?(?:次浏览|次阅读|人阅读)"
    r"|\b(?:views?|hits|visitors|reads)\s?:|\d\s?(?:views|hits|reads|comments|likes|aufrufe|vues)\b",
    re.IGNORECASE,
)
IMPRINT = re.compile(r"©|copyright|all rights reserved|版权所有|版權所有|ICP[备证]|公网安备|网站标识码", re.IGNORECASE)
BREADCRUMB = re.compile(r"(?:当前|所在|您的|现在的)位置|you are here|^(?:首页|home)\s?[>›»/-]", re.IGNORECASE)
SENTENCE_END = re.compile(r"[。！？]|[.!?](?=\s|$)")
FILE_LINK = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|wps|et|ofd|od[tsp]|rtf|csv|txt|epub|zip|rar|7z|gz|caj|hwp)(?=$|[?#&)）\s])"
    r"|/(?:download|downfile|attach(?:ment)?)\w*\.(?:jsp|php|aspx?|do|action)\?",
    re.IGNORECASE,
)


def weight_of(text: str) -> int:
    """Length in a measure that is fair across scripts: a Chinese character says about as much as three letters."""
    return len(text.encode())
