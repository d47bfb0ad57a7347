"""Paged notice lists as a Chinese campus serves them: some 60 KB, mostly menus, styles and scripts, and noisy."""

import asyncio
import re
import ssl
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from random import Random

import trustme

from benchmarks.farm import ROWS, Loop, reply

OLD_NOTICES = 100
OFFICES = ("教务处", "研究生院", "图书馆", "财务处", "人事处", "科研院", "校医院", "后勤集团", "保卫处", "档案馆")
MATTERS = ("奖学金评审", "实验室安全检查", "课程重修报名", "宿舍线路检修", "学位论文抽检", "设备采购", "岗位聘任")
TOPICS = ("机构设置", "规章制度", "办事指南", "下载专区", "师资队伍", "招生就业", "合作交流", "校园文化")
STEPS = ("提交申请材料", "完成网上登记", "核对个人信息", "参加现场答辩", "领取审核意见", "报送汇总表格")

STYLES = "".join(
    f".part{n} .box>a:hover{{margin:{n % 9}px {n % 14}px;color:#{n * 7919 % 0xFFFFFF:06x};line-height:1.{n % 8}}}\n"
    for n in range(230)
)
SCRIPTS = "".join(
    f"function showTab{n}(e){{var t=document.getElementById('tab{n}');if(t){{t.className=e?'on':'off';}}}}\n"
    for n in range(160)
)
MENU = "".join(
    f'<li class="level1"><a href="/col{n}/index.htm">{office}</a><ul class="submenu">'
    + "".join(
        f'<li class="level2"><a href="/col{n}/sub{m}/index.htm" target="_self">{topic}</a></li>'
        for m, topic in enumerate(TOPICS * 3)
    )
    + "</ul></li>"
    for n, office in enumerate(OFFICES)
)
MAINTENANCE = "<html><title>系统维护</title><body><h1>系统维护中</h1><p>网站正在升级，请稍后访问。</p></body></html>"


@dataclass
class Portal:
    """One site. Its noise moves only with `tick`, so that every tool is served the same bytes."""

    name: str
    origin: str = ""
    notices: list[int] = field(default_factory=lambda: list(range(OLD_NOTICES, 0, -1)))  # newest first
    tick: int = 0
    conditional: bool = False  # whether If-None-Match is honoured
    in_maintenance: bool = False
    answers: list[int] = field(default_factory=list)  # the status of each request for the first page

    @property
    def url(self) -> str:
        return f"{self.origin}/notices/index.htm"

    def publish(self) -> str:
        self.notices.insert(0, max(self.notices) + 1)
        return self.title(self.notices[0])

    def title(self, number: int) -> str:
        office, matter = OFFICES[number % len(OFFICES)], MATTERS[number % len(MATTERS)]
        return f"{office}关于做好{self.name}校区第{number}批{matter}工作的通知"

    def list_page(self, page: int) -> str:
        rows = "".join(
            f'<li><a href="../info/{n}.htm" title="{self.title(n)}">{self.title(n)}</a>'
            f'<span class="date">{_day(n)}</span><span class="views">浏览{n * 3 + self.tick * 7}次</span></li>\n'
            for n in self.notices[(page - 1) * ROWS : page * ROWS]
        )
        pages = -(-len(self.notices) // ROWS)
        onward = f'<a href="index_{page + 1}.htm">下一页</a> <a href="index_{pages}.htm">尾页</a>' * (page < pages)
        pager = f'<div class="pager">第{page}/{pages}页 <a href="index.htm">首页</a> {onward}</div>'
        return self._framed("通知公告", f'<h2>通知公告</h2><ul class="news_list">\n{rows}</ul>{pager}')

    def article(self, number: int) -> str:
        random = Random(f"{self.name} {number}")
        text = "".join(
            f"<p>请参加{random.choice(MATTERS)}的人员在{random.randint(2, 30)}个工作日内{random.choice(STEPS)}，"
            f"并到{random.choice(OFFICES)}{random.randint(101, 620)}室{random.choice(STEPS)}，逾期不再受理。</p>\n"
            for _ in range(14)
        )
        head = f'<h1>{self.title(number)}</h1><div class="meta">发布时间：{_day(number)}</div>'
        return self._framed(self.title(number), f'{head}<div class="content">{text}</div>')

    def _framed(self, title: str, content: str) -> str:
        random = Random(f"{self.name} {self.tick}")
        popular = "".join(
            f'<li><a href="../info/{n}.htm">{self.title(n)}</a></li>\n' for n in random.sample(range(1, 60), 6)
        )
        return (
            f'<!DOCTYPE html>\n<html lang="zh"><head><meta charset="utf-8"><title>{title}-示例大学</title>\n'
            f'<meta name="csrf-token" content="{random.getrandbits(128):032x}">\n'
            f"<style>{STYLES}</style><script>{SCRIPTS}</script></head><body>\n"
            f'<div class="header">现在是 {date.today()} 09:{self.tick % 60:02}:{random.randrange(60):02}</div>\n'
            f'<div class="nav"><ul>{MENU}</ul></div>\n'
            f'<div class="left"><h3>热点文章</h3><ul>\n{popular}</ul></div>\n<div class="right">{content}</div>\n'
            f'<div class="footer">版权所有 示例大学 您是第{58210 + self.tick * 13}位访问者</div></body></html>'
        )

    def answer(self, target: str, known_etag: str | None) -> tuple[int, str, str | None]:
        """The status, text and ETag."""
        if self.in_maintenance and target != "/robots.txt":
            return 200, MAINTENANCE, None
        if found := re.fullmatch(r"/notices/index(?:_(\d+))?\.htm", target):
            etag = f'"{self.tick}-{self.notices[0]}-{len(self.notices)}"'
            if self.conditional and known_etag == etag:
                return 304, "", etag
            return 200, self.list_page(int(found[1] or 1)), etag
        if (found := re.fullmatch(r"/info/(\d+)\.htm", target)) and int(found[1]) in self.notices:
            return 200, self.article(int(found[1])), None
        return 404, "", None


def _day(number: int) -> date:
    return date.today() - timedelta(days=max(0, OLD_NOTICES + 1 - number))


def open_portals(loop: Loop, count: int, authority: trustme.CA | None = None) -> list[Portal]:
    """Each is a host of its own, and closes the connection after every reply. With an authority, they speak HTTPS."""
    portals = [Portal(f"s{n}") for n in range(count)]
    for portal in portals:
        portal.origin = loop.serve(partial(_respond, portal), partial(_certify, authority) if authority else None)
    return portals


def _certify(authority: trustme.CA, host: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(context)
    return context


async def _respond(portal: Portal, target: str, headers: dict[str, str], _: bytes, to: asyncio.StreamWriter) -> None:
    status, text, etag = portal.answer(target, headers.get("if-none-match"))
    if portal.origin + target == portal.url:
        portal.answers.append(status)
    reply(to, status, text, etag, close=True)
