"""What counts as a symbol."""

import pytest

import tieout
from tieout.domain.symbols import canonical_symbol


@pytest.mark.parametrize("text", ["../x", "A/B/C", "AAPL?x=1", "A B", "", ".", "ſPY", "A" * 30, "AAPL\nX"])  # noqa: RUF001
def test_what_is_not_a_symbol_never_reaches_a_path_or_a_url(text):
    with pytest.raises(tieout.TieoutError, match="is not a symbol"):
        canonical_symbol(text)
