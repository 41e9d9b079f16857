"""No library reports on the shop, whatever the machine has set for other programs."""

import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

# It stops before onnxruntime loads, if that would be with its telemetry on.
LIBRARY = """
import os, sys
def check(event, args):
    if event == "import" and args[0] == "onnxruntime" and os.getenv("ORT_DISABLE_TELEMETRY") != "1":
        os._exit(3)
sys.addaudithook(check)
from db.search.encoder import load_encoder
from huggingface_hub import constants
assert load_encoder() and constants.HF_HUB_DISABLE_TELEMETRY
"""


def test_the_encoder_leaves_no_device_id_and_no_events(encoder, tmp_path):
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HUB_CACHE": HF_HUB_CACHE}
    wanted = {"ORT_DISABLE_TELEMETRY": "0", "HF_HUB_DISABLE_TELEMETRY": "0", "CI": ""}
    subprocess.run([sys.executable, "-c", LIBRARY], env=os.environ | home | wanted, check=True)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def langsmith():
    """A stand-in's settings, and what it is sent."""
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"{}")

        do_GET = do_PATCH = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield {"LANGSMITH_ENDPOINT": url, "LANGSMITH_API_KEY": "none"}, sent
        server.shutdown()


def test_only_the_shops_own_env_file_switches_tracing_on(cli, langsmith):
    machine, sent = langsmith
    machine |= dict.fromkeys(
        ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"), "true"
    )
    assert "shipped" in cli("demo", stdin="where is order 1001?\n", **machine).stdout
    assert not sent
    Path(".env").write_text("LANGSMITH_TRACING=true\n")
    cli("demo", stdin="where is order 1001?\n", **machine)
    assert any(sent)
