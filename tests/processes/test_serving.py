"""What only real processes show: the webhook, health, logs, fair shares, stopping, and the Compose file's commands."""

import re
import shlex
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlsplit

import httpx
import pytest
import yaml

from agentbot.tasks import SHARE, THREADS
from tests.fakes.model import last
from tests.fakes.telegram import SECRET_HEADER, TOKEN, Rejected
from tests.machine import MANAGE, USER, exchange
from tests.processes.conftest import eventually, health, on_servers, table
from tests.servers import free_port
from tests.soak.__main__ import open_for_business, soak
from tests.soak.havoc import Havoc
from tests.street import telegram_id

CREDIT = last("khata", name="Ramesh", do="credit", amount=500)
COMPOSE = yaml.safe_load((MANAGE.parent / "docker-compose.yml").read_text())
OWNER = telegram_id(0)


class SlowModel:
    """Answers only when it is released."""

    def __init__(self, model, answer):
        self.released = threading.Event()
        model.otherwise = lambda request: self.released.wait(90) and answer


def open_street(machine, telegram, model, shops=1, members=1):
    port = free_port()
    machine.connect(telegram, model)
    machine.env["KIRANA_PUBLIC_URL"] = f"http://127.0.0.1:{port}"
    machine.python("tests.street", shops, members)
    machine.serve(port)
    eventually(lambda: health(port) == 200)
    return port


def test_a_webhook_answers_before_the_model_does_and_its_resends_make_one_turn(machine, telegram, model):
    port, slow = open_street(machine, telegram, model), SlowModel(model, CREDIT)
    machine.run("webhook", "on")
    update = {"update_id": 1, "message": telegram.message(OWNER, text="500 on Ramesh")}
    post = partial(httpx.post, json=update, headers={SECRET_HEADER: telegram.secret}, trust_env=False, timeout=30)
    with ThreadPoolExecutor(6) as threads:
        assert {answer.status_code for answer in threads.map(post, [telegram.webhook] * 6)} == {200}
    slow.released.set()
    telegram.say(OWNER, "/paid Ramesh 100")
    telegram.wait_for(lambda: len(telegram.sent) == 2)
    assert (len(model.requests), "now owes ₹400" in telegram.sent[1].text, health(port)) == (1, True, 200)

    telegram.secret = "not ours any more"
    telegram.say(OWNER, "/paid Ramesh 50")
    eventually(lambda: health(port, "telegram") == 503)
    assert "403" in machine.run("webhook")
    machine.run("webhook", "off")
    telegram.wait_for(lambda: "now owes ₹350" in telegram.sent[-1].text)
    eventually(lambda: health(port) == 200)


def test_endless_conflicts_fail_the_health_check_and_remove_no_webhook(machine, telegram, model):
    port = open_street(machine, telegram, model)
    telegram.webhook = "https://live.example.com/hook"
    eventually(lambda: health(port) == 503)
    assert "Failing: telegram." in machine.run("health", ok=False)
    assert (telegram.webhook, telegram.calls["deleteWebhook"]) == ("https://live.example.com/hook", 0)
    telegram.webhook, telegram.troubles["getUpdates"] = "", [Rejected(404, "Not Found")]
    telegram.say(OWNER, "/credit Ramesh 5")
    telegram.wait_for(lambda: telegram.sent)
    eventually(lambda: health(port) == 200)


def test_the_log_follows_an_update_and_holds_no_secret(machine, telegram, model):
    key, port = "a-provider-key-0123456789", free_port()
    machine.env |= {"KIRANA_LOG_LEVEL": "DEBUG", "OPENAI_API_KEY": key, "KIRANA_PUBLIC_URL": f"http://127.0.0.1:{port}"}
    machine.connect(telegram, model)
    machine.run("seed")
    machine.serve(port)
    exchange(telegram, invite := re.search("^/start .*", machine.run("invite"), re.MULTILINE)[0])
    machine.run("webhook", "on")
    model.script[:] = [(500, {"error": {"message": f"Your key {key} broke us"}}), CREDIT]
    telegram.troubles["sendMessage"] = [Rejected(401, f"Unauthorized: {TOKEN}")]
    telegram.send_file(USER, "voice", b"500 on Ramesh")
    telegram.wait_for(lambda: "owes ₹500" in telegram.sent[-1].text)
    link = re.search(r"http\S+", exchange(telegram, "/admin").text)[0]
    assert httpx.post(link, trust_env=False).status_code == 403

    trail = eventually(lambda: "update=2 Reply 2 sent" in machine.log and re.findall(r"update=2 (\w+)", machine.log))
    steps = ["Stored", "Turn", "gpt", "Call", "Answered", "Reply"]
    assert set(steps) <= set(trail)
    password = urlsplit(machine.env["DATABASE_URL"]).password or TOKEN
    secrets = [TOKEN.partition(":")[2], key, invite[7:], telegram.secret, link.split("/")[-2], password]
    assert ("/file/bot" in machine.log, [secret for secret in secrets if secret in machine.log]) == (True, [])


def test_a_stop_finishes_the_turn_in_hand_and_sends_its_reply(machine, telegram, model):
    open_street(machine, telegram, model)
    slow = SlowModel(model, CREDIT)
    telegram.say(OWNER, "500 on Ramesh")
    eventually(lambda: model.requests)
    for process in machine.running:
        process.terminate()
    eventually(lambda: machine.log.count("Stopping") == len(machine.running))
    slow.released.set()
    assert {process.wait(60) for process in machine.running} == {0}
    assert (["owes ₹500" in sent.text for sent in telegram.sent], "Traceback" in machine.log) == ([True], False)


def test_a_busy_shop_leaves_threads_for_the_others(machine, telegram, model):
    crowd = THREADS["turns"] + 2
    open_street(machine, telegram, model, shops=2, members=crowd)
    slow = SlowModel(model, last("stock", items=["sugar"]))
    for member in range(crowd):
        telegram.say(telegram_id(0, member), "sugar?")
    eventually(lambda: len(model.requests) >= SHARE["turns"])
    telegram.say(telegram_id(1), "/credit Ramesh 5")
    telegram.wait_for(lambda: telegram.sent, 20)
    assert (telegram.sent[0].chat, len(model.requests)) == (telegram_id(1), SHARE["turns"])
    slow.released.set()
    telegram.wait_for(lambda: len(telegram.sent) == crowd + 1)


def test_a_few_kills_lose_and_double_nothing(machine, telegram, model):
    traffic = open_for_business(machine, telegram, model, seed=1, workers=2)
    soak(Havoc(machine, telegram, traffic, seed=1), kills=3, mishaps=[])
    assert (len(traffic.said) > 3, list(traffic.faults(machine))) == (True, [])
    traffic.said.append(traffic.said[0]._replace(amount=99))  # the check itself must be able to fail
    assert "lost Counter({" in next(traffic.faults_in_books(machine, traffic.said[0].shop))


@pytest.mark.sqlite_only
def test_the_server_set_up_passes_djangos_deploy_check_in_a_private_folder(machine):
    (home := machine.home / "data").mkdir(mode=0o755)
    machine.env["KIRANA_PUBLIC_URL"] = "https://shop.example.com"
    assert "no issues" in machine.run("check", "--deploy", "--fail-level", "WARNING")
    assert stat.S_IMODE(home.stat().st_mode) == 0o700

    machine.run("create_shop", "Corner Store")
    machine.start("up", "--port", str(port := free_port()))
    eventually(lambda: health(port, "database") == 200)
    get = partial(httpx.get, f"http://127.0.0.1:{port}/admin/login/", trust_env=False)
    assert "max-age" in get().headers["Strict-Transport-Security"]
    assert get(headers={"X-Forwarded-Proto": "http"}).headers["Location"] == "https://shop.example.com/admin/login/"


@pytest.mark.sqlite_only
def test_in_a_folder_that_everyone_shares_each_file_is_private(machine):
    (home := machine.home / "data").mkdir()
    home.chmod(0o1777)
    machine.run("create_shop", "Corner Store")
    assert stat.S_IMODE(home.stat().st_mode) == 0o1777
    assert {file.name: file.stat().st_mode & 0o077 for file in home.glob("*.sqlite3")} == {"kirana.sqlite3": 0}


@pytest.mark.sqlite_only
def test_the_compose_file_publishes_only_the_admin_and_watches_every_service():
    services = COMPOSE["services"]
    assert {name: each["ports"] for name, each in services.items() if "ports" in each} == {
        "web": ["127.0.0.1:8000:8000"]
    }
    lasting = [each for name, each in services.items() if name != "migrate"]
    assert all(each["healthcheck"]["test"] and each["restart"] == "unless-stopped" for each in lasting)
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")


@on_servers
def test_the_compose_files_own_commands_serve_a_shop(machine, telegram):
    """Only the admin's address is changed, to a free one on loopback."""
    port = str(free_port())
    ours = {name: service for name, service in COMPOSE["services"].items() if "build" in service}

    def local(words):
        program, *words = [word.replace("8000", port).replace("0.0.0.0", "127.0.0.1") for word in words]
        return [sys.executable, *[MANAGE] * (program == "kirana"), *words]

    def passes(service):
        check = local(service["healthcheck"]["test"][1:])
        return subprocess.run(check, env=machine.env | {"no_proxy": "*"}, capture_output=True).returncode == 0

    machine.connect(telegram)
    machine.run(*shlex.split(ours.pop("migrate")["command"])[1:])
    assert not any(passes(ours[name]) for name in ("web", "poller", "beat"))
    machine.run("seed")
    for service in ours.values():
        for _replica in range(service.get("deploy", {}).get("replicas", 1)):
            machine.start(*local(shlex.split(service["command"]))[2:])
    exchange(telegram, re.search("^/start .*", machine.run("invite"), re.MULTILINE)[0])
    exchange(telegram, "/bill 2 maggi"), exchange(telegram, "/tap Cash")
    assert exchange(telegram, "/tap PDF").file.startswith(b"%PDF")
    assert all(eventually(partial(passes, service)) for service in ours.values())
    assert len(table(machine, "invoices.csv")) == 2
