"""Running the commands thesis, watch and diff in this process, on a store of the test's own."""

import json

from tieout.cli.main import main


class Commands:
    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *words, status=0):
        assert main([str(word) for word in words]) == status
        return self._capsys.readouterr()

    def json(self, *words, status=0):
        return json.loads(self(*words, "--json", status=status).out)
