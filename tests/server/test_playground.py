"""The playground's real server, and its page in real Chromium."""

import http.client
import json
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from support import ONWORD


@pytest.fixture
def address():
    with subprocess.Popen([*ONWORD, "playground", "--no-open"], stdout=subprocess.PIPE, text=True) as process:
        yield next(word for word in process.stdout.readline().split() if word.startswith("http://127.0.0.1:"))
        process.kill()


def test_it_answers_only_its_own_page(address):
    def post(body, **headers):
        connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        connection.request("POST", "/predict", body, {"Content-Type": "application/json", **headers})
        return connection.getresponse().status

    body = json.dumps({"before": "Please let me "})
    assert post(body, Origin=address.rstrip("/")) == 200
    assert post(body, Origin="https://other.example") == 403
    assert post(body, Host="other.example") == 400
    assert post(body, **{"Content-Type": "text/plain"}) == 415
    assert post('{"before": 5}') == 400
    assert post("", **{"Content-Length": "9000000"}) == 413


def test_typing_in_a_browser(address):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(address)
        text = page.locator("#text")
        expect(page.locator("#status")).to_contain_text("LSTM on")

        markup = "<img src=x onerror=alert(1)> 😀\n\nPlease let me "
        page.keyboard.type(markup + "kn")
        expect(page.locator("#words th").first).to_have_text("know")
        expect(page.locator("#words tr")).to_have_count(5)
        expect(page.locator("#top button")).to_have_count(3)
        expect(page.locator("#before")).to_contain_text("<img src=x")
        expect(page.locator("#ghost")).to_contain_text("ow")
        assert page.locator("img").count() == 0
        page.keyboard.press("Tab")
        assert text.input_value().startswith(markup + "know")

        text.fill("Thank y")
        expect(page.locator("#top button").first).to_have_text("you")
        page.keyboard.press("Alt+1")
        expect(text).to_have_value("Thank you")

        page.get_by_role("button", name="Write on").press("Enter")
        expect(text).not_to_have_value("Thank you")
        assert len(text.input_value().split()) == 32
        assert all(url.startswith(address) for url in requested)
