"""Finding an 8-K's earnings release."""

from datetime import date

import pytest

from support.acme import index_page
from support.data import RECORDINGS, needs_recordings
from support.sec import CONTACT, write_files
from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.sources.sec import EdgarFolder, EdgarOnline, Filing
from tieout.sources.sec.client import new_pacer
from tieout.sources.storage import Storage

NEWS = Filing(7, "8-K", date(2024, 4, 20), None, "0000000007-24-000001", "main.htm")
FOLDER = "filings/7/000000000724000001"


@pytest.fixture
def exhibit_in(sec, tmp_path):
    def find(page):
        sec.files = {f"{FOLDER}/{NEWS.accession}-index.htm": page}
        edgar = EdgarOnline(Storage(tmp_path), CONTACT, site_url=sec.url, pacer=new_pacer(0, ()))
        return edgar.exhibit(NEWS).primary_document

    return find


def test_the_first_exhibit_99_is_known_by_its_type_and_the_index_is_fetched_once(sec, exhibit_in):
    page = index_page(("8-K", "main.htm"), ("EX-10.1", "a99.htm"), ("EX-99.2", "b.htm"), ("EX-99.1", "c.htm"))
    assert exhibit_in(page) == exhibit_in(page) == "c.htm" and len(sec.requests) == 1


@needs_recordings
def test_the_secs_own_index_page(exhibit_in):
    page = (RECORDINGS / "edgar-extras" / "ADBE_0000796343-23-000044-index.html").read_bytes()
    assert exhibit_in(page) == "adbeex991q123.htm"


@pytest.mark.parametrize(
    "row", [("EX-10.1", "a.htm"), ("EX-99.1", "a.pdf"), ("EX-99.1", ".htm"), ("EX-99.1", "a b.htm")]
)
def test_an_8k_with_no_exhibit_that_can_be_read_says_so(exhibit_in, row):
    with pytest.raises(MissingData, match="No earnings release"):
        exhibit_in(index_page(("8-K", "main.htm"), row))


def test_a_page_that_is_no_index_is_not_kept_as_one_without_exhibits(exhibit_in):
    with pytest.raises(SourceUnavailable):
        exhibit_in(b"<html><body>Down for maintenance</body></html>")
    assert exhibit_in(index_page(("EX-99", "a.htm"))) == "a.htm"


def test_in_a_folder_a_file_named_for_exhibit_99_comes_before_a_contract(tmp_path):
    write_files(tmp_path, {f"{FOLDER}/{name}.htm": b"" for name in ("main", "dex101", "dex991", "dex992")})
    assert EdgarFolder(tmp_path).exhibit(NEWS).primary_document == "dex991.htm"
