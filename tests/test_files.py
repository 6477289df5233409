import lzma
import tracemalloc

import pytest

from morphdemo import UserError, limits
from morphdemo.formats import files

TEXT = "Мама мыла раму.\r\nВсё.\r\n"


def saved(tmp_path, data, name="a.txt"):
    (tmp_path / name).write_bytes(data)
    return tmp_path / name


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (TEXT.encode(), None),
        (TEXT.encode("utf-8-sig"), None),
        (TEXT.encode("utf-16"), None),
        (("\ufeff" + TEXT).encode("utf-16-be"), None),
        (TEXT.encode("utf-16"), "windows-1251"),
        (TEXT.encode("utf-16-le"), "utf-16le"),
        (TEXT.encode("cp1251"), "Windows-1251"),
        (TEXT.encode("cp855"), "cp855"),
        (TEXT.encode("mac-cyrillic"), "x-mac-cyrillic"),
    ],
)
def test_a_marked_or_named_encoding_is_read_and_written_back(tmp_path, data, named):
    path = saved(tmp_path, data)
    assert list(files.read_lines(path, named)) == ["Мама мыла раму.", "Всё."]
    assert files.encode_like(files.read_text(path, named), data, named) == data


@pytest.mark.parametrize(
    ("data", "named", "message"),
    [
        (TEXT.encode("cp1251"), None, "a.txt is not text in the UTF-8 encoding. Name its encoding"),
        ("plain".encode("utf-16-le"), None, "not text in the UTF-8 encoding"),
        (b"\x81", "windows-1252", "not text in the windows-1252 encoding"),
        (b"a", "klingon", "klingon is not the name of an encoding"),
        (b"a", "zlib", "zlib is not the name of an encoding"),
    ],
)
def test_text_is_never_garbled(tmp_path, data, named, message):
    with pytest.raises(UserError, match=message):
        list(files.read_lines(saved(tmp_path, data), named))


@pytest.mark.parametrize("length", [2**16 - 1, 2**16, 2**16 + 1, 2**17, 200_000])
@pytest.mark.parametrize("ending", ["", "\r", "\r\nb", "\n\nb\n"])
def test_a_long_line_is_put_together_again(tmp_path, length, ending):
    text = "a" * length + ending
    assert list(files.read_lines(saved(tmp_path, text.encode()))) == files.split_lines(text)


@pytest.mark.parametrize("read", [files.read_bytes, lambda path: list(files.read_lines(path))])
def test_a_small_archive_of_a_huge_line_is_refused_early(tmp_path, monkeypatch, read):
    monkeypatch.setattr(limits, "WHOLE_FILE_MB", 1)
    monkeypatch.setattr(limits, "LINE_LETTERS", 10**6)
    path = saved(tmp_path, lzma.compress(b"a" * 30 * 10**6, preset=0), "a.xz")
    tracemalloc.start()
    with pytest.raises(UserError, match="limit"):
        read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * 10**6
