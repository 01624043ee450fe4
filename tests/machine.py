"""An installation in a folder of its own, run as real processes."""

import os
import subprocess
import sys
from pathlib import Path

from tests.fakes.telegram import TOKEN

MANAGE = Path(__file__).parent.parent / "manage.py"
USER = 7
# Nothing of the developer's own shop, bot or model may be reached.
# An empty value means "not set", and a .env file never overrides one.
CLEAN = dict.fromkeys(
    [
        "DATABASE_URL",
        "REDIS_URL",
        "TELEGRAM_BOT_TOKEN",
        "TELEGRAM_API_URL",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        "KIRANA_MODEL",
        "KIRANA_MODEL_TIMEOUT",
        "KIRANA_REASONING_EFFORT",
        "KIRANA_PUBLIC_URL",
        "EMAIL_URL",
        *(f"KIRANA_{use}_{part}" for use in ("FALLBACK", "SPEECH") for part in ("URL", "KEY", "MODEL")),
        "KIRANA_DAILY_CALLS",
        "KIRANA_MESSAGES_A_MINUTE",
        "KIRANA_SENDS_A_SECOND",
        "KIRANA_KEEP_DAYS",
        "KIRANA_LOG_LEVEL",
    ],
    "",
)


class Machine:
    def __init__(self, home, **settings):
        self.home, self.running = home, []
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.env = inherited | CLEAN | {"KIRANA_HOME": str(home / "data")} | settings

    def connect(self, telegram=None, model=None):
        if telegram:
            self.env |= {"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_API_URL": telegram.url}
        if model:
            self.env |= {"OPENAI_BASE_URL": f"{model.url}/v1"}

    def run(self, *words, input="", ok=True):
        command = [sys.executable, MANAGE, *words]
        done = subprocess.run(
            command, env=self.env, cwd=self.home, input=input, capture_output=True, text=True, timeout=200
        )
        assert (done.returncode == 0) == ok, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout if ok else done.stderr

    def python(self, module, *words):
        """Run one of the checkout's own modules with this installation's settings."""
        command = [sys.executable, "-m", module, *map(str, words)]
        return subprocess.run(
            command, env=self.env, cwd=MANAGE.parent, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    @property
    def log(self):
        return (self.home / "log").read_text()

    def start(self, *words):
        with (self.home / "log").open("a") as log:
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
            process = subprocess.Popen(
                [sys.executable, MANAGE, *words], env=self.env, cwd=self.home, text=True, **pipes
            )
        self.running.append(process)
        return process

    def serve(self, port=0, workers=1):
        """On servers, the admin is started only if it is given a port."""
        web = [["web", "--port", str(port)]] * bool(port)
        apart = [["poll"], *[["worker"]] * workers, ["beat"], *web]
        for command in apart if self.env.get("REDIS_URL") else [["up", "--port", str(port)]]:
            self.start(*command)

    def kill(self, *processes):
        for process in processes or list(self.running):
            self.running.remove(process)
            process.kill()
            process.wait()
            process.stdout.close()


def exchange(telegram, text):
    """Send a message, or tap a button given as `/tap LABEL`, and wait for the first reply."""
    seen = len(telegram.to(USER))
    if text.startswith("/tap "):
        telegram.tap(USER, text.removeprefix("/tap "))
    else:
        telegram.say(USER, text)
    telegram.wait_for(lambda: len(telegram.to(USER)) > seen, 120)
    return telegram.to(USER)[seen]
