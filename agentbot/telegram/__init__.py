import os

# Without this, the library warns each time a duration is read.
os.environ.setdefault("PTB_TIMEDELTA", "1")
