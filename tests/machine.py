"""An installation in a folder of its own, run as real processes."""

import os
import subprocess
import sys
from pathlib import Path

from tests.fakes.telegram import TOKEN

MANAGE = Path(__file__).parent.parent / "manage.py"
USER = 7


class Machine:
    def __init__(self, home, **settings):
        self.home, self.running = home, []
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.env = inherited | {"KIRANA_HOME": str(home / "data"), "DATABASE_URL": ""} | settings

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

    def start(self, *words):
        with (self.home / "log").open("a") as log:
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
            process = subprocess.Popen(
                [sys.executable, MANAGE, *words], env=self.env, cwd=self.home, text=True, **pipes
            )
        self.running.append(process)
        return process

    def serve(self):
        for command in [["poll"], ["worker"], ["beat"]] if self.env.get("REDIS_URL") else [["up", "--port", "0"]]:
            self.start(*command)

    def kill(self):
        while self.running:
            process = self.running.pop()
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
