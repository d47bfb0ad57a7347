"""Stand-ins for chat and push services. Each holds a request to its service's rules, and answers in its format."""

import base64
import hashlib
import hmac
import json
from dataclasses import dataclass
from urllib.parse import parse_qsl

from tests.support.web import Answer

KEY = "k3yK3yk3yK3yk3yK3yk3y0"
SECRET = "SEC0f1e2d3c"


def reply(value, status=200):
    return Answer(json.dumps(value), status, {"Content-Type": "application/json"})


def units(text):
    return len(text.encode("utf-16-le")) // 2


def mac(key, message):
    return base64.b64encode(hmac.new(key.encode(), message.encode(), hashlib.sha256).digest()).decode()


def wecom(seen, shown):
    if seen.query.get("key") != KEY:
        return reply({"errcode": 93000, "errmsg": f"invalid webhook url {seen.target}"})
    text = seen.json[seen.json["msgtype"]]["content"]
    if len(text.encode()) > 2048:
        return reply({"errcode": 40058, "errmsg": "text.content exceed max length 2048"})
    shown(text)
    return reply({"errcode": 0, "errmsg": "ok"})


def dingtalk(seen, shown):
    if seen.query.get("access_token") != KEY:
        return reply({"errcode": 300001, "errmsg": "token is not exist"})
    timestamp = seen.query.get("timestamp", "")
    if len(timestamp) != 13 or seen.query.get("sign") != mac(SECRET, f"{timestamp}\n{SECRET}"):
        return reply({"errcode": 310000, "errmsg": "sign not match"})
    if len(seen.body) > 20_000:
        return reply({"errcode": 460101, "errmsg": "message too long, exceed 20000 bytes"})
    shown(seen.json["text"]["content"])
    return reply({"errcode": 0, "errmsg": "ok"})


def feishu(seen, shown):
    if not seen.path.endswith(KEY):
        return reply({"code": 19001, "msg": "param invalid: incoming webhook access token invalid"})
    if seen.json.get("sign") != mac(f"{seen.json.get('timestamp')}\n{SECRET}", ""):
        return reply({"code": 19021, "msg": "sign match fail"})
    if len(seen.body) > 20_000:
        return reply({"code": 19036, "msg": "The message exceeds the size limit"})
    shown(seen.json["content"]["text"])
    return reply({"code": 0, "msg": "success", "data": {}})


def telegram(seen, shown):
    if seen.path != f"/bot123:{KEY}/sendMessage":
        return reply({"ok": False, "error_code": 401, "description": "Unauthorized"}, 401)
    if seen.json["chat_id"] != "-42":
        return reply({"ok": False, "error_code": 400, "description": "Bad Request: chat not found"}, 400)
    if units(seen.json["text"]) > 4096:
        return reply({"ok": False, "error_code": 400, "description": "Bad Request: message is too long"}, 400)
    shown(seen.json["text"])
    return reply({"ok": True, "result": {"message_id": 1}})


def slack(seen, shown):
    if not seen.path.endswith(KEY):
        return Answer("invalid_token", 403)
    shown(seen.json["text"][:4000])
    return Answer("ok")


def discord(seen, shown):
    if not seen.path.endswith(KEY):
        return reply({"message": "Invalid Webhook Token", "code": 50027}, 401)
    if units(seen.json["content"]) > 2000:
        return reply({"content": ["Must be 2000 or fewer in length."]}, 400)
    shown(seen.json["content"])
    return reply({"id": "1"}) if seen.query.get("wait") == "true" else Answer("", 204)


def ntfy(seen, shown):
    if seen.path != "/" or seen.json["topic"] != KEY or seen.headers["Authorization"] != f"Bearer {SECRET}":
        return reply({"code": 40301, "http": 403, "error": "forbidden"}, 403)
    if len(seen.json["message"].encode()) > 4096:
        return reply({"code": 40014, "http": 400, "error": "attachments not allowed"}, 400)
    shown(f"{seen.json['title']}\n{seen.json['message']}")
    return reply({"id": "abc", "event": "message"})


def bark(seen, shown):
    if seen.path != "/push" or seen.json["device_key"] != KEY:
        return reply({"code": 400, "message": "failed to get device token"}, 400)
    if len(seen.body) > 3900:
        return reply({"code": 500, "message": "push failed: PayloadTooLarge"}, 500)
    shown(f"{seen.json['title']}\n{seen.json['body']}")
    return reply({"code": 200, "message": "success"})


def pushdeer(seen, shown):
    if seen.query["pushkey"] != KEY:
        return reply({"code": 80501, "error": "没有可用的设备"})
    shown(dict(parse_qsl(seen.body.decode()))["text"])
    return reply({"code": 0, "content": {}})


def qmsg(seen, shown):
    if not seen.path.endswith(KEY):
        return reply({"success": False, "reason": "key不存在", "code": 500})
    shown(dict(parse_qsl(seen.body.decode()))["msg"])
    return reply({"success": True, "reason": "操作成功", "code": 0})


@dataclass
class StandIn:
    rules: object
    path: str


STAND_INS = {
    "wecom": StandIn(wecom, f"/cgi-bin/webhook/send?key={KEY}"),
    "dingtalk": StandIn(dingtalk, f"/robot/send?access_token={KEY}"),
    "feishu": StandIn(feishu, f"/open-apis/bot/v2/hook/{KEY}"),
    "telegram": StandIn(telegram, f"/bot123:{KEY}/sendMessage?chat_id=-42"),
    "slack": StandIn(slack, f"/services/T1/B1/{KEY}"),
    "discord": StandIn(discord, f"/api/webhooks/1/{KEY}"),
    "ntfy": StandIn(ntfy, f"/{KEY}"),
    "bark": StandIn(bark, f"/{KEY}/这里改成你自己的推送内容"),
    "pushdeer": StandIn(pushdeer, f"/message/push?pushkey={KEY}"),
    "qmsg": StandIn(qmsg, f"/send/{KEY}"),
}
