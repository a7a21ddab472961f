"""Downloads, from a hub of our own on this machine."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
import transformers as tf

from probing.models import hub
from probing.models.estimate import Forecast
from probing.models.needs import AllWords
from probing.models.source import Source
from probing.models.text import Text
from probing.models.view import TRAINED
from probing.settings import Encoding
from semlink.io.errors import InputError
from tests.probing.tiny_models import tiny_model

COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    """It has the models `lab/open`, `lab/gated` and `lab/cut`, whose weights break off."""

    def do_GET(self):
        path, files = self.path.partition("?")[0], self.server.files
        _, name, *rest = path.removeprefix("/api/models").removeprefix("/").split("/")
        if name not in ("open", "gated", "cut"):
            return self.answer(b"{}", 404, {"X-Error-Code": "RepoNotFound"})
        if rest[1:] and rest[1] not in ("main", COMMIT):
            return self.answer(b"{}", 404, {"X-Error-Code": "RevisionNotFound"})
        if rest[:1] == ["tree"]:
            tree = [{"type": "file", "path": file, "size": len(body), "oid": tag(body)} for file, body in files.items()]
            return self.answer(json.dumps(tree).encode())
        if path.startswith("/api"):
            return self.answer(json.dumps({"id": f"lab/{name}", "sha": COMMIT}).encode())
        if name == "gated":
            return self.answer(b"{}", 403, {"X-Error-Code": "GatedRepo"})
        self.server.asked.add(rest[2])
        body = files[rest[2]]
        is_cut = name == "cut" and rest[2].endswith("safetensors") and self.command == "GET"
        return self.answer(body[:100] if is_cut else body, headers={"X-Repo-Commit": COMMIT, "ETag": tag(body)})

    do_HEAD = do_GET

    def answer(self, body, status=200, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def tag(body):
    return hashlib.sha1(body).hexdigest()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    model, tokenizer = tiny_model("gpt2")
    model.save_pretrained(folder, max_shard_size="100KB")
    tokenizer.save_pretrained(folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()} | {"pytorch_model.bin": b"the same again"}


@pytest.fixture
def server(files, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.asked = files, set()
        address = f"http://127.0.0.1:{server.server_port}"
        settings = {"ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": False}
        settings["HUGGINGFACE_CO_URL_TEMPLATE"] = address + "/{repo_id}/resolve/{revision}/{filename}"
        settings |= {"HF_HUB_DISABLE_IMPLICIT_TOKEN": True, "HF_HUB_DISABLE_TELEMETRY": True}
        for name, value in settings.items():
            monkeypatch.setattr(huggingface_hub.constants, name, value)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_the_estimate_fetches_no_weights_and_the_download_loads_none(server, files, tmp_path, monkeypatch):
    shards = {name for name in files if name.endswith(".safetensors")}
    forecast = Forecast(Source("lab/open", Encoding(), tmp_path / "stores", "cpu"))
    estimate = forecast.estimate({TRAINED: [AllWords([Text.of(["a", "dog"])])]})
    assert len(shards) > 1
    assert (estimate.download, estimate.disk) == (sum(len(files[name]) for name in shards), 2 * 320)
    assert not shards & server.asked
    assert hub.cached_snapshot("lab/open") is None

    with monkeypatch.context() as patch:
        patch.setattr(tf.PreTrainedModel, "from_pretrained", None)
        assert hub.download("lab/open") == hub.cached_snapshot("lab/open")
    assert "pytorch_model.bin" not in server.asked
    assert Source("lab/open", Encoding(), tmp_path / "stores", "cpu").facts == forecast.facts


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("lab/gated", "is gated.*hf auth login"),
        ("lab/cut", "was cut.*run again"),
        ("lab/opne", "no such model.*Correct the name"),
        ("lab/open@step9", "no such revision"),
    ],
)
def test_a_failed_download_names_its_cause(server, name, cause):
    with pytest.raises(InputError, match=cause):
        hub.download(name)
    assert hub.cached_snapshot(name) is None
