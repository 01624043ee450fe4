import gzip
import io
import struct
import zipfile
import zlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from PIL import Image

from agentbot import uploads
from agentbot.backup import archive
from agentbot.telegram import sender
from khata import importing
from kirana import processes
from store.errors import Refused
from store.importing import sheets, workbook
from store.models import Member
from store.pictures import open_picture
from tests.admin.conftest import signed_in
from tests.chat.conftest import Phone
from tests.importing.conftest import workbook as saved_workbook
from tests.limits.table import MB, STATED
from tests.trespass.street import picture


@pytest.fixture
def phone(owner, telegram, model):
    Member.objects.create(shop=owner.shop, name="Boss", role="owner", telegram_id=111, language_is_fixed=True)
    model.otherwise = "Heard."
    return Phone(telegram, 111, model)


def sent_with(phone, kind, content, **stated):
    """Whatever size Telegram states for it."""

    def send():
        file = phone.telegram.send_file(phone.user, kind, content)["message"][kind]
        (file[0] if kind == "photo" else file).update(stated)

    return phone.after(send)


def test_a_long_voice_note_is_refused(phone):
    most = STATED["Seconds in a voice note"]
    assert "Heard." in phone.send("voice", b"hello", seconds=most)
    assert "the limit is two minutes" in phone.send("voice", b"hello", seconds=most + 1)


@pytest.mark.parametrize(
    ("kind", "limit"), [("voice", "MB in a voice note"), ("photo", "MB in a picture"), ("document", "MB in a file")]
)
def test_a_large_file_is_refused_without_being_fetched(phone, telegram, kind, limit):
    most, content = STATED[limit], picture() if kind == "photo" else b"name,price\nTea,10\n"
    assert "⚠️" not in sent_with(phone, kind, content, file_size=most * MB)
    telegram.troubles["getFile"] = ["lost"]  # used up by the first fetch
    assert f"the limit is {most} MB" in sent_with(phone, kind, content, file_size=most * MB + 1)
    assert telegram.troubles["getFile"] == ["lost"]


def test_a_file_whose_size_was_not_stated_is_measured(phone):
    most = STATED["MB in a voice note"]
    assert f"the limit is {most} MB" in sent_with(phone, "voice", b"x" * (most * MB + 1), file_size=None)


def test_the_admin_and_the_commands_take_a_file_of_the_same_size(owner, tmp_path):
    most, browser = STATED["MB in a file"], signed_in(owner)
    for size, refused in ((most * MB, False), (most * MB + 1, True)):
        page = browser.post("/admin/import/", {"file": SimpleUploadedFile("list.csv", b" " * size)})
        assert (f"the limit is {most} MB" in page.text) == refused
        (file := tmp_path / "list.csv").write_bytes(b" " * size)
        with pytest.raises(CommandError, match=f"the limits are {most} MB" if refused else "is empty"):
            call_command("import_products", file)
    assert owner.member.uploads.count() == 1


def test_the_web_server_and_the_sender_take_the_largest_file():
    assert STATED["MB in a file"] * MB < STATED["MB in a request to the web server"] * MB == processes.MAX_BODY
    assert STATED["MB in a file sent to Telegram"] * MB == sender.MAX_FILE_BYTES


def test_a_members_oldest_files_make_way(owner, staff, monkeypatch):
    assert STATED["MB of files kept for a member"] == uploads.KEPT_MEGABYTES
    monkeypatch.setattr(uploads, "KEPT_MEGABYTES", 1)
    uploads.keep(staff.member, "theirs", b"x" * MB)
    for name, size, kept in (("a", 1, "a"), ("b", MB - 1, "ab"), ("c", 1, "bc"), ("d", MB, "d")):
        uploads.keep(owner.member, name, b"\0" * size)
        assert "".join(owner.member.uploads.order_by("pk").values_list("name", flat=True)) == kept
    assert staff.member.uploads.count() == 1


def claiming(width, height):
    """A small PNG whose header says that it is this large."""
    content = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_picture_with_too_many_pixels_is_refused_by_its_header(phone):
    most, file = STATED["Megapixels in a picture"], io.BytesIO()
    Image.new("L", (5000, most * 200)).save(file, "JPEG")
    assert open_picture(file.getvalue(), 100).width >= 100
    for size in ((5000, most * 200 + 1), (10_000, 10_000), (2**31 - 1, 2**31 - 1)):
        assert f"the limit is {most} megapixels" in phone.send("photo", claiming(*size), caption="/logo")


@pytest.mark.parametrize("size", [(70_000, 1), (1, 70_000), (1, 1)])
def test_a_picture_of_any_shape_gets_a_considered_reply(phone, size):
    Image.new("L", size).save(file := io.BytesIO(), "PNG")
    assert "Heard." in phone.send("photo", file.getvalue(), caption="this")


def rows_read(content):
    return len(sheets.read_sheets(io.BytesIO(content), len)[0].rows)


def unpacking_to(size):
    file = io.BytesIO(saved_workbook(Items=[["name"], ["Tea"]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/more.xml", bytes(size - sum(part.file_size for part in book.infolist())))
    return file.getvalue()


@pytest.mark.parametrize(
    ("limit", "scale", "made"),
    [
        ("MB in an unpacked workbook", MB, unpacking_to),
        ("Rows in a list", 1, lambda rows: b"a,1\n" * (rows + sheets.TOP_ROWS)),
        ("Cells in a list", 1, lambda cells: (b"," * 999 + b"\n") * (cells // 1000) + b"a" * (cells % 1000)),
    ],
)
def test_a_list_that_is_small_on_disk_and_vast_inside_is_refused(limit, scale, made):
    assert rows_read(made(STATED[limit] * scale)) > 1
    with pytest.raises(Refused, match=f"too large.*{STATED[limit]:,}"):
        rows_read(made(STATED[limit] * scale + 1))


def test_a_list_holds_only_so_many_people_and_a_cell_so_many_letters(owner):
    def read(text):
        return importing.read_sheet(owner, "list", text.encode(), kind="customers").entries.entries

    most = STATED["People in a list"]
    people = "name,balance\n" + "Asha,1\n" + "Total,1\n" * (most + sheets.TOP_ROWS - 2)
    assert len(read(people)) == 1
    with pytest.raises(Refused, match=f"the limit is {most:,} people"):
        read(people + "Babu,1\n")
    most = STATED["Letters in a cell"]
    assert len(read(f"name,balance\nA{' ' * (most - 2)}B,1\n")) == 1
    with pytest.raises(Refused, match=f"over {most} letters"):
        read(f"name,balance\nA{' ' * (most - 1)}B,1\n")


def test_a_workbook_that_outlasts_its_time_is_refused(monkeypatch):
    assert STATED["MB of memory to read a workbook"] * MB == workbook.MAX_MEMORY
    assert STATED["Seconds to read a workbook"] == sheets.MAX_SECONDS
    monkeypatch.setattr(sheets, "MAX_SECONDS", 0)
    with pytest.raises(Refused, match="too large"):
        rows_read(saved_workbook(Items=[["name"], ["Tea"]]))


def test_a_backup_that_unpacks_to_far_more_than_books_do_is_refused(owner, tmp_path):
    assert STATED["Times its size that a backup unpacks to"] == archive.MAX_RATIO
    call_command("backup", file := tmp_path / "shop.kirana")
    first_line = gzip.decompress(file.read_bytes()).partition(b"\n")[0]
    file.write_bytes(gzip.compress(first_line + b"\n" + (b" " * MB + b"\n") * 12))
    with pytest.raises(CommandError, match="unpacks to far more"):
        call_command("restore", file)
