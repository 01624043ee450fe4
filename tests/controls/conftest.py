from tests.chat.conftest import helper, keypad, phone, shelf  # noqa: F401
