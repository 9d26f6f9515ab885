"""Prints the content of each entry of an archived feed, oldest first. Usage: walk_atom.py URL TOKEN"""

import sys

import feedparser

url, token = sys.argv[1:]
sys.stdout.reconfigure(encoding="utf-8")
entries = []
while url:
    document = feedparser.parse(url, request_headers={"Authorization": "Bearer " + token})
    if document.bozo or document.version != "atom10":
        sys.exit(f"{url} is not Atom: {document.get('bozo_exception')}")
    entries += document.entries
    url = next((link.href for link in document.feed.links if link.rel == "prev-archive"), None)

for entry in reversed(entries):
    print(entry.content[0].value)
