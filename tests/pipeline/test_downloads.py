import csv
import hashlib
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pipeline.build.digests import Digests
from pipeline.study import downloads
from pipeline.study.downloads import Pin, download, pins
from semlink.io.errors import InputError

CONTENT = b"a corpus\n" * 20_000


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def server(monkeypatch):
    """Answers each request with the next of `replies`: content, or (content, the length that it promises)."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = served.replies.pop(0) if served.replies else None
            if reply is None:
                return self.send_error(503)
            content, length = reply if isinstance(reply, tuple) else (reply, len(reply))
            self.send_response(200)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    monkeypatch.setattr(downloads, "_PAUSES", (0, 0.001, 0.002))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.replies, served.url = [], f"http://127.0.0.1:{served.server_port}/file"
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


def visible(folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_a_download_survives_an_outage_and_a_cut(server, tmp_path):
    server.replies = [None, (CONTENT[:999], len(CONTENT)), CONTENT]
    download(Pin(server.url, sha256(CONTENT)), tmp_path / "a" / "file")
    assert (tmp_path / "a" / "file").read_bytes() == CONTENT
    assert visible(tmp_path) == ["file"]


@pytest.mark.parametrize("reply", [None, CONTENT + b"!", (CONTENT[:999], len(CONTENT))], ids=["down", "other", "cut"])
def test_a_failed_download_leaves_nothing_and_gives_the_address_and_path(server, tmp_path, reply):
    server.replies = [reply] * 3
    with pytest.raises(InputError) as caught:
        download(Pin(server.url, sha256(CONTENT)), tmp_path / "file")
    assert f"{server.url} yourself and save it as {tmp_path / 'file'}" in str(caught.value)
    assert visible(tmp_path) == []


def test_an_archive_is_checked_by_its_members_and_never_unpacked(server, tmp_path):
    packed = io.BytesIO()
    members = {"r/frames/b.xml": b"2", "r/frames/a.xml": b"1", "r/old/frames/c.xml": b"3", "../outside.txt": b"4"}
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = 1
            archive.addfile(member, io.BytesIO(content))
    server.replies = [packed.getvalue()]
    download(Pin(server.url, sha256(b"12"), "r/frames/*.xml"), tmp_path / "data" / "frames.tar.gz")
    assert visible(tmp_path) == ["frames.tar.gz"]


def test_a_stage_fetches_an_absent_source_once(server, fresh, monkeypatch):
    content = (fresh.root / "my data/semlink/instances.okay").read_bytes()
    monkeypatch.setattr(downloads, "pins", lambda: {"semlink-1.2.2c/1.2.2c.okay": Pin(server.url, sha256(content))})
    server.replies = [content]
    fresh.edit('instances = "my data/semlink/instances.okay"', "")
    assert fresh.build("ParseMaps").keys() == {"ParseMaps"}
    assert not fresh.build("ParseMaps")


def pin_instances(fresh, monkeypatch):
    """The study's instances become those of the data folder, which are pinned."""
    content = (fresh.root / "my data/semlink/instances.okay").read_bytes()
    monkeypatch.setattr(downloads, "pins", lambda: {"semlink-1.2.2c/1.2.2c.okay": Pin("the-address", sha256(content))})
    fresh.edit('instances = "my data/semlink/instances.okay"', "")
    return content


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_source_that_differs_from_its_pin_is_an_error_unless_the_study_names_it(fresh, monkeypatch, is_linked):
    content, folder = pin_instances(fresh, monkeypatch), fresh.root / "data/semlink-1.2.2c"
    path = fresh.write("elsewhere/1.2.2c.okay" if is_linked else "data/semlink-1.2.2c/1.2.2c.okay", "")
    if is_linked:
        folder.parent.mkdir()
        folder.symlink_to(path.parent)
    path.write_bytes(content)
    assert fresh.build("ParseMaps")
    path.write_bytes(content.partition(b"\n")[2])
    with pytest.raises(InputError, match=r"1.2.2c.okay: this is not the published file.*the-address"):
        fresh.stage("ParseMaps")
    fresh.edit("[semlink]", '[semlink]\ninstances = "data/semlink-1.2.2c/1.2.2c.okay"')
    assert "794 instances" in fresh.build("ParseMaps")["ParseMaps"]


def test_what_a_base_study_names_is_held_to_its_pin(small):
    small.write("mine.toml", 'base = "open"')
    small.write("data/up-english-ewt/en_ewt-up-dev.conllu", "half a download")
    for study in ("open", str(small.study)):
        with pytest.raises(InputError, match=r"en_ewt-up-dev.conllu: this is not the published file"):
            small.stage("ParseCorpus", study=study)


def test_an_archive_that_is_there_is_checked_by_its_members_once(tmp_path, monkeypatch):
    def pack(content):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.xml", content)

    def is_published():
        return downloads.published(path, tmp_path, Digests(tmp_path / "notes"))

    path = tmp_path / "frames.zip"
    monkeypatch.setattr(downloads, "pins", lambda: {path.name: Pin("", sha256(b"right"), "*.xml")})
    path.write_text("no archive")
    assert not is_published()
    pack("wrong")
    assert not is_published()
    pack("right")
    assert is_published()
    monkeypatch.setattr(downloads, "read_members", None)
    assert is_published()


def test_the_pins_fit_the_real_files(shared_data):
    with (shared_data / "sources.tsv").open() as file:
        origins = {row["path"]: row["url"] for row in csv.DictReader(file, delimiter="\t")}
    for path, pin in pins().items():
        assert (origins[path], downloads._checksum(shared_data / path, pin)) == (pin.url, pin.sha256)
