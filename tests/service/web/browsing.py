"""A browser without a script: it keeps cookies, reads forms out of pages and sends them."""

import html
import re
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin

import httpx

TERMS = re.compile(r'<button type="button" class="term"[^>]*>(.*?)</button>')  # they read as words
MEANINGS = re.compile(
    r'<div class="meaning".*?</div>|<details class="fold" id="glossary">.*?</details>'
    r'|<div class="note" id="unsent".*?</div>.*?</div>',
    re.S,
)


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response, self.status, self.url, self.html = (
            response,
            response.status_code,
            str(response.url),
            TERMS.sub(r"\1", response.text),
        )
        self.forms, self.buttons, self.options, self.tags, self.links = {}, {}, {}, [], []
        self.actions, self.controls = {}, {}
        self._form = self._control = self._words = None
        self.feed(self.html)

    @property
    def text(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", MEANINGS.sub("", self.html))).split())

    @property
    def marked(self):
        """The names of the controls that are marked as at fault."""
        return [given.get("name") for _, given in self.tags if "aria-invalid" in given]

    def value(self, form, name):
        return dict(self.forms[form])[name]

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.append((tag, given))
        if tag in ("input", "select", "textarea") and "name" in given and given.get("type") != "hidden":
            self.controls.setdefault(self._form, {}).setdefault(given["name"], given | {"tag": tag})
        if tag == "form":
            self._form = given.get("id")
            self.forms[self._form], self.buttons[self._form] = [], []
            self.actions[self._form] = urljoin(self.url, given.get("action", "")).partition("#")[0]
        elif tag == "a" and "href" in given:
            self.links.append(urljoin(self.url, given["href"]).partition("#")[0])
        elif tag == "input" and (given["type"] != "checkbox" or "checked" in given):
            self.forms[self._form].append([given["name"], given.get("value") or ""])
        elif tag in ("select", "textarea") and "name" in given:
            self.forms[self._form].append(control := [given["name"], None if tag == "select" else ""])
            self._control, self._words = control, control if tag == "textarea" else None
        elif tag == "option":
            self._words = [given["value"], ""]
            self.options.setdefault((self._form, self._control[0]), []).append(self._words)
            if "selected" in given or self._control[1] is None:
                self._control[1] = given["value"]
        elif tag == "button" and self._form:
            self.buttons[self._form].append(button := [given, ""])
            self._words = button

    def handle_endtag(self, tag):
        if tag == "textarea" and self._words:
            self._words[1] = self._words[1].removeprefix("\n")
        if tag in ("textarea", "option", "button"):
            self._words = None
        if tag == "form":
            self._form = None

    def handle_data(self, data):
        if self._words:
            self._words[1] += data

    def filled(self, form, typed=None, press=None):
        """What the form would send. An option is chosen by its words, and a button by a part of its own."""
        typed = typed or {}
        pairs = [(name, value or "") for name, value in self.forms[form] if name not in typed]
        for name, value in typed.items():
            options = {words: value for value, words in self.options.get((form, name), ())}
            pairs += [
                (name, options.get(each, each)) for each in (value if isinstance(value, list) else [value])
            ]
        if press:
            button = next(given for given, words in self.buttons[form] if press in " ".join(words.split()))
            pairs += [(button["name"], button["value"])] if "name" in button else []
        return pairs


class Browser:
    def __init__(self, server, *seats):
        self.http = httpx.Client(
            base_url=server.url, follow_redirects=True, trust_env=False, verify=False, timeout=30
        )
        for seat in seats:
            self.open(f"/join/{seat.token}")

    def open(self, path):
        self.page = Page(self.http.get(path, headers={"Accept": "text/html"}))
        return self.page

    def post(self, url, pairs, **headers):
        headers = {"Content-Type": "application/x-www-form-urlencoded", **headers}
        return Page(self.http.post(url, content=urlencode(pairs), headers=headers))

    def send(self, form, typed=None, press=None, file=None):
        pairs = self.page.filled(form, typed, press)
        if file:
            data = {name: value for name, value in pairs if name != "file"}
            self.page = Page(self.http.post(self.page.url, data=data, files={"file": file}))
        else:
            self.page = self.post(self.page.actions[form], pairs)
        return self.page

    def do(self, *args, **more):
        """Sends a form that must not be refused."""
        page = self.send(*args, **more)
        assert page.status == 200, page.text
        return page

    def everywhere(self, most=2):
        """Every page that links lead to from home, with so many of each numbered kind."""
        found, kinds = [str(self.http.base_url.join("/"))], []
        for url in found:
            kinds.append(kind := re.sub(r"(=|rolls/)[0-9.]+|content/.*|[?](id|start)=.*", "", url))
            if kinds.count(kind) <= most:
                yield (page := self.open(url))
                found += [
                    link
                    for link in dict.fromkeys(page.links)
                    if link not in found and link.startswith(found[0])
                ]
