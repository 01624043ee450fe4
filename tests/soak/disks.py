"""Small disks of our own, to fill or to cut the power of. Mounting one takes root on Linux."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def mounted(source, *options):
    folder = Path(tempfile.mkdtemp(prefix="kirana-disk-", dir="/tmp"))
    subprocess.run(["mount", *options, source, folder], check=True)
    try:
        folder.chmod(0o755)
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
        folder.rmdir()


def small_disk():
    return mounted("tmpfs", "-t", "tmpfs", "-o", "size=400m")


def new_image(path):
    subprocess.run(["mkfs.ext4", "-q", path, "48M"], check=True, stdout=subprocess.DEVNULL)


def image_disk(path):
    """The image holds only what has been flushed, so a copy of it is the disk after a power cut."""
    return mounted(path, "-o", "loop,commit=600")


def cut_power(image, copy):
    shutil.copyfile(image, copy)
