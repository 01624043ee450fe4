"""Every setting has a default that works on one machine. docs/settings.md lists them."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import environ
from platformdirs import user_data_path

from kirana.admin_settings import *  # noqa: F403
from kirana.home import prepare_home, secret_key

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parent

for folder in (Path.cwd(), ROOT):
    if (folder / ".env").is_file():
        environ.Env.read_env(folder / ".env")
# `NAME=` with no value means "not set".
env = environ.Env()
env.ENVIRON = {name: value for name, value in os.environ.items() if value}


def number(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(env.str(name, str(default)))) < 1e9:
            return value
    raise ValueError(f"{name} must be a number, and not a negative one")


KIRANA_HOME = prepare_home(Path(env.str("KIRANA_HOME", str(user_data_path("kirana")))))
KIRANA_PUBLIC_URL = env.str("KIRANA_PUBLIC_URL", "").rstrip("/")
TELEGRAM_BOT_TOKEN = env.str("TELEGRAM_BOT_TOKEN", "")
TELEGRAM_API_URL = env.str("TELEGRAM_API_URL", "https://api.telegram.org").rstrip("/")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
KIRANA_MODEL = env.str("KIRANA_MODEL", "gpt-6-luna")
KIRANA_MODEL_TIMEOUT = number("KIRANA_MODEL_TIMEOUT", 30)
KIRANA_REASONING_EFFORT = env.str("KIRANA_REASONING_EFFORT", "")
KIRANA_FALLBACK_URL = env.str("KIRANA_FALLBACK_URL", "")
KIRANA_FALLBACK_KEY = env.str("KIRANA_FALLBACK_KEY", "")
KIRANA_FALLBACK_MODEL = env.str("KIRANA_FALLBACK_MODEL", "gpt-5.6-luna")
KIRANA_SPEECH_URL = env.str("KIRANA_SPEECH_URL", "")
KIRANA_SPEECH_KEY = env.str("KIRANA_SPEECH_KEY", "")
KIRANA_SPEECH_MODEL = env.str("KIRANA_SPEECH_MODEL", "gpt-transcribe")
KIRANA_DAILY_CALLS = number("KIRANA_DAILY_CALLS", 2000)
KIRANA_MESSAGES_A_MINUTE = number("KIRANA_MESSAGES_A_MINUTE", 200)
KIRANA_SENDS_A_SECOND = number("KIRANA_SENDS_A_SECOND", 30)
KIRANA_KEEP_DAYS = number("KIRANA_KEEP_DAYS", 90)
KIRANA_LOG_LEVEL = env.str("KIRANA_LOG_LEVEL", "").upper()
REDIS_URL = env.str("REDIS_URL", "")

EMAIL_URL = env.str("EMAIL_URL", "")
if EMAIL_URL:
    mail = env.email("EMAIL_URL")
    if not mail.get("EMAIL_HOST"):
        raise ValueError("EMAIL_URL must look like smtp+tls://user:password@host:587")
    mailer = {
        "host": mail["EMAIL_HOST"],
        "port": mail["EMAIL_PORT"],
        "username": mail["EMAIL_HOST_USER"],
        "password": mail["EMAIL_HOST_PASSWORD"],
        "use_tls": mail.get("EMAIL_USE_TLS"),
        "use_ssl": mail.get("EMAIL_USE_SSL"),
        "timeout": 30,
    }
    MAILERS = {"default": {"OPTIONS": mailer}}
    sender = mail["EMAIL_HOST_USER"] or ""
    DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", sender if "@" in sender else "kirana@localhost")

SECRET_KEY = env.str("KIRANA_SECRET_KEY", "") or secret_key(KIRANA_HOME)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if KIRANA_PUBLIC_URL:
    public = urlsplit(KIRANA_PUBLIC_URL)
    if public.scheme not in ("http", "https") or not public.hostname:
        raise ValueError("KIRANA_PUBLIC_URL must look like https://shop.example.com")
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{public.scheme}://{public.netloc}"]
    if public.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        # A request counts as secure unless the proxy says otherwise, so believing this header lets nobody further in.
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_SSL_HOST = public.netloc
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
        # HSTS for subdomains, and its preload list, would bind sites that are not ours.
        SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

if env.str("DATABASE_URL", ""):
    database = env.db("DATABASE_URL")
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(KIRANA_HOME / "kirana.sqlite3")}
if database.get("ENGINE") == "django.db.backends.sqlite3":
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # Each commit reaches the disk before the owner hears of it. On macOS, that takes fullfsync.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
    }
elif database.get("ENGINE") == "django.db.backends.postgresql":
    # A server that has gone silent is noticed within half a minute.
    patience = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
    # Only what runs inside store.prepared is prepared, on its second use.
    database["OPTIONS"] = patience | {"prepare_threshold": 1} | database.get("OPTIONS", {})
    database["CONN_HEALTH_CHECKS"] = True
else:
    raise ValueError("DATABASE_URL must look like postgres://user:password@host/name")
DATABASES = {"default": database}

INSTALLED_APPS = [
    # These two leave the admin's pages unloaded until kirana.urls asks, so that commands start sooner.
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "store",
    "khata",
    "billing",
    "agentbot",
    "kirana",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "kirana.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "store.templatetags.trade"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # no collectstatic step

LANGUAGE_CODE = "en"
# Hinglish is not "hi-latn", which would borrow Django's own Devanagari month names.
LANGUAGES = [("en", "English"), ("hi", "हिन्दी"), ("hin-latn", "Hinglish"), ("ta", "தமிழ்")]
TIME_ZONE = "Asia/Kolkata"
USE_TZ = True

# The database holds all pending work, so the broker needs no acknowledgements, results or durability.
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"ack_emulation": False, "socket_timeout": 10, "socket_connect_timeout": 3, "max_retries": 0}
    if REDIS_URL
    else {"polling_interval": 0.005}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_ROUTES = {
    f"agentbot.tasks.{name}": {"queue": queue}
    for queue, names in {
        "turns": ["take_turns"],
        "sending": ["send_replies"],
        "documents": ["send_document", "keep_appointments", "back_up", "prune"],
        "sweep": ["sweep"],
    }.items()
    for name in names
}
# Celery would reopen the database around every task. A SQLite connection cannot go stale, so it is kept.
CELERY_DB_REUSE_MAX = 1_000_000 if "sqlite" in database["ENGINE"] else None
CELERY_TIMEZONE = TIME_ZONE
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULE = {
    name: {"task": f"agentbot.tasks.{name}", "schedule": seconds, "options": {"expires": 5 * seconds}}
    for name, seconds in (("sweep", 1), ("keep_appointments", 5), ("back_up", 30), ("prune", 300))
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "kirana.logs.Redacting",
            "format": "%(asctime)s [%(process)d] %(levelname)s %(about)s%(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {"waitress.queue": {"level": "ERROR"}},
    "root": {"handlers": ["stderr"], "level": KIRANA_LOG_LEVEL or "WARNING"},
}
