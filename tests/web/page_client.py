"""Running `frenicle serve` on 127.0.0.1, and asking it things as the page does."""

import json
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

LONG_COUNT = {"family": "blocks", "size": "11"}
"""A count that takes many minutes."""


@dataclass
class Server:
    process: subprocess.Popen
    address: str

    @property
    def port(self):
        return urlsplit(self.address).port

    @contextmanager
    def request(self, method, path, body=None, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request(method, path, body, {"Content-Type": "application/json", **headers})
            with connection.getresponse() as response:
                yield response

    def asking(self, job, **fields):
        return self.request("POST", f"/ask/{job}", json.dumps(fields))

    def ask(self, job, **fields):
        with self.asking(job, **fields) as response:
            return merged(response)


def merged(lines):
    return {name: part for line in lines for name, part in json.loads(line).items()}


@contextmanager
def serving():
    line = [sys.executable, "-m", "frenicle", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process, process.stdout.readline().strip())
        finally:
            process.terminate()
