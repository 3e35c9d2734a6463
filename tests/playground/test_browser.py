"""The page, in Chromium."""

import re

import pytest
from serving import playground
from support import BRAIN, HEAD, need, need_module

from linreg_pure import textbook

webdriver = need_module("selenium.webdriver")
Keys = webdriver.Keys


class Page:
    def __init__(self, browser, port):
        self.browser = browser
        browser.get(f"http://127.0.0.1:{port}/")

    def all(self, selector):
        """Return these elements, once the page has drawn the server's latest answer."""
        waiting = need_module("selenium.webdriver.support.wait").WebDriverWait(
            self.browser, 20, 0.02
        )
        waiting.until(lambda b: b.find_elements("css selector", "body[aria-busy=false]"))
        return self.browser.find_elements("css selector", selector)

    def __getitem__(self, selector):
        return self.all(selector)[0]

    def points(self):
        labels = [each.get_attribute("aria-label") for each in self.all(".point")]
        return [
            tuple(map(float, re.search(r"x (\S+), y ([^,]+)", text).groups())) for text in labels
        ]

    def slope(self):
        return self["#line-equation"].text.split(" ", 3)[3].replace(" ", "").removesuffix("*x")

    def act(self):
        return webdriver.ActionChains(self.browser, duration=10)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = need("chromium")
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1200,900"):
        options.add_argument(flag)
    options.add_argument("--disable-background-networking")
    options.add_argument("--no-proxy-server")
    with webdriver.Chrome(options, webdriver.ChromeService(need("chromedriver"))) as browser:
        yield browser


@pytest.fixture
def page(browser):
    with playground() as (_, port):
        yield Page(browser, port)
        assert browser.get_log("browser") == []


def true_slope(page):
    return f"{textbook.closed_form(*zip(*page.points()))[1]:+.6g}"


def test_dragging_a_point_changes_the_slope(page):
    assert page.slope() == "+0.0973794" and len(page.all(".square")) == 10
    page.act().click_and_hold(page.all(".point")[9]).move_by_offset(-20, 90).release().perform()
    x, y = page.points()[9]
    assert x < HEAD[9] and y < BRAIN[9] and page.slope() == true_slope(page) != "+0.0973794"


def test_adding_and_removing_by_mouse(page):
    page.act().move_to_element_with_offset(page["#points"], -150, -150).click().perform()
    assert len(page.points()) == 11 and page.slope() == true_slope(page)
    page.act().double_click(page.all(".point")[4]).perform()
    assert len(page.points()) == 10 and (HEAD[4], BRAIN[4]) not in page.points()


def test_by_keyboard_down_to_one_point(page):
    page["#remove"].send_keys(Keys.TAB)
    page.act().send_keys(Keys.PAGE_DOWN, Keys.UP, Keys.UP).perform()
    x, y = page.points()[1]
    assert x == HEAD[1] and y > BRAIN[1] and page.slope() == true_slope(page)
    page.act().send_keys(Keys.DELETE * 9).perform()
    assert "one point" in page["#line-message"].text and len(page.points()) == 1


def test_stepping_a_descent(page):
    page["#show-descent"].click()
    page["#momentum"].send_keys(Keys.RIGHT * 10)
    for _ in range(3):
        page["#step"].click()
    theta, _ = textbook.gradient_descent(textbook.standardize(HEAD)[0], BRAIN, 0.2, 3, momentum=0.5)
    assert [each.text for each in page.all("#descent-measures dd")][:3] == [
        "3",
        *(f"{t:.6g}" for t in theta),
    ]
    assert "steps=3, momentum=0.5" in page["#code"].text
    page["#standardize"].click()
    assert "diverges" in page["#descent-message"].text
    page["#reset"].click()
    assert page["#descent-measures dd"].text == "0"


def test_a_files_names_stay_text_and_a_narrow_window_does_not_scroll(browser, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    (tmp_path / "<b>.csv").write_text(f"{name},b,c\n1,5,2\n2,,4\n3,1,7\n")
    with playground(tmp_path / "<b>.csv") as (_, port):
        page = Page(browser, port)
        assert page.points() == [(1, 2), (2, 4), (3, 7)] and not page.all("img, b")
        assert name in page["#points"].text and page["#sample option"].text == "<b>.csv"
        page["#y-column"].send_keys("b")
        assert page.points() == [(1, 5), (3, 1)]
        narrow = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", narrow)
        for view in ("#show-descent", "#show-line"):
            page[view].click()
            assert browser.execute_script("return document.documentElement.scrollWidth") <= 340
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
