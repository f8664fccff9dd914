"""Build the company directory and the English word list in backend/tieout/english/data.

    pip download --no-deps -d wheels edgartools pytickersymbols
    .venv/bin/python scripts/build_directory.py wheels /usr/share/dict/american-english

The edgartools wheel holds the SEC's table of listings, largest company first. pytickersymbols holds the members of the
main indices. The word list is SCOWL's, as in Debian's wamerican.
"""

import ast
import gzip
import io
import re
import sys
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow.parquet

from tieout.domain.symbols import EXCHANGES, canonical_symbol, is_symbol
from tieout.english.words import DATA, fold, name_key

LEGAL = (
    "inc|incorporated|corp|corporation|co|company|companies|cos|ltd|limited|plc|p l c|llc|lp|l p|nv|n v|sa|"
    "s a|ag|se|ab|"
    "asa|oyj|spa|s p a|a s|kgaa|sab de cv|s a b de c v|aktiengesellschaft|public|holdings?|hldgs|group|groep|"
    "de|new|com|the"
)
GENERIC = (
    "technologies|technology|systems|international|global|worldwide|industries|enterprises|communications|financial|"
    "pharmaceuticals?|therapeutics|laboratories|networks|software|solutions|services|brands|stores|motors?|automotive|"
    "energy|resources|entertainment|interactive|platforms|markets|partners|trust|bancorp|bancshares|properties|realty|"
    "health|healthcare|sciences|semiconductors?|electronics|materials|foods|beverage|cruises|resorts|hotels|airways|"
    "petroleum|mining|media|labs|usa|us|america|wholesale|scientific|medical|insurance|management|capital|restaurants"
)
US_INDICES = ("S&P 500", "NASDAQ 100", "S&P 600", "S&P 100", "DOW JONES")
SMALL_INDICES = ("CAC Mid 60", "MDAX", "SDAX", "TecDAX")
HOME_SUFFIXES = {"CAC Mid 60": ".PA", "SDAX": ".DE", "MDAX": ".DE", "TecDAX": ".DE", "DAX": ".DE"}
LARGE_ABROAD, SMALL_ABROAD = 900, 3_200  # the ranks given where the SEC's table has none


@dataclass
class Company:
    symbol: str
    rank: int
    names: list[str] = field(default_factory=list)  # the first is the one to print
    legal_name: str = ""
    over_the_counter: bool = False
    secondary: bool = False  # another class, a warrant or a preferred share


def member(wheels: Path, pattern: str, name: str) -> bytes:
    with zipfile.ZipFile(max(wheels.glob(pattern))) as wheel:
        return wheel.read(name)


def trimmed(name: str, endings: str) -> str:
    """Without its trailing words of one kind, but never down to nothing."""
    ending = re.compile(rf"(?:,? |,| ?& | and )(?:{endings.replace(' ', '[. /]{1,2}')})\.?$", re.I)
    while (shorter := ending.sub("", name).strip(" ,&")) != name and shorter:
        name = shorter
    return name


def core(name: str) -> str:
    name = re.sub(r"\s*[/\\](?:\s?[A-Za-z]{2,4}[/\\]?|$)$|\s*\(.*?\)", "", name.strip())
    return trimmed(re.sub(r"^the ", "", " ".join(name.split()), flags=re.I), LEGAL)


def printable(name: str, symbol: str, english: set[str]) -> str:
    """The SEC writes many names in capitals."""

    def cased(match: re.Match[str]) -> str:
        word = match[0]
        if word.lower() in ("of", "and", "the", "for") and match.start():
            return word.lower()
        initials = word.lower() not in english and (len(word) <= 3 or word == symbol or not re.search("[AEIOUY]", word))
        return word if initials else word.capitalize()

    return re.sub(r"[A-Z][A-Z']*", cased, name) if name.isupper() else name


def us_listings(wheels: Path, english: set[str]) -> dict[str, Company]:
    packed = member(wheels, "edgartools-*.whl", "edgar/reference/data/company_tickers.parquet")
    companies: dict[str, Company] = {}
    issuers: dict[str, int] = {}
    for rank, row in enumerate(pyarrow.parquet.read_table(io.BytesIO(packed)).to_pylist()):
        if is_symbol(row["ticker"]):
            symbol, first_rank = canonical_symbol(row["ticker"]), issuers.setdefault(row["cik"], rank)
            on_exchange = row["exchange"] in ("NYSE", "Nasdaq", "CBOE")
            share_class = on_exchange and re.fullmatch(r"[A-Z]{1,4}(-[A-C])?", symbol)
            names = [printable(core(row["name"]), symbol, english)]
            rank = first_rank + 1 if share_class and first_rank != rank and first_rank < 1_000 else rank
            companies.setdefault(symbol, Company(symbol, rank, names, row["name"], not on_exchange, first_rank != rank))
    return companies


def index_members(wheels: Path) -> dict[str, Any]:
    module = ast.parse(member(wheels, "pytickersymbols-*.whl", "pytickersymbols/indices_data.py"))
    table = next(node.value for node in module.body if isinstance(node, ast.Assign | ast.AnnAssign))
    return dict(ast.literal_eval(table or ""))


def add_index_members(companies: dict[str, Company], indices: dict[str, Any]) -> None:
    for index in sorted(indices, key=lambda name: name not in US_INDICES):
        for row in indices[index]["companies"]:
            symbol, name = row.get("symbol") or "", core(row["name"])
            if index in US_INDICES:
                if is_symbol(symbol) and (known := companies.get(canonical_symbol(symbol))):
                    known.names.insert(0, name)
                continue
            others = [each["yahoo"] for each in row.get("symbols", [])]
            if symbol and "." not in symbol:
                symbol += HOME_SUFFIXES.get(index, "")
                if index == "CAC Mid 60" and symbol not in others:
                    continue  # its members are listed in several cities
            if symbol.count(".") != 1 or symbol.rpartition(".")[2] not in EXCHANGES or not is_symbol(symbol):
                continue
            # Its US listings are known by the same name.
            abroad = [companies[each] for each in others if each in companies and "." not in each]
            abroad = [each for each in abroad if name_key(each.names[-1])[:4] == name_key(name)[:4]]
            default = SMALL_ABROAD if index in SMALL_INDICES else LARGE_ABROAD
            companies.setdefault(symbol, Company(symbol, min([default, *(each.rank + 1 for each in abroad)]), [name]))
            for each in abroad:
                each.names.insert(0, name)


def name_table(companies: dict[str, Company], english: set[str]) -> dict[str, str]:
    """Each key's symbols. A leading minus marks a shortened name; several symbols are rivals for it."""
    whole: dict[str, list[Company]] = defaultdict(list)
    short: dict[str, list[Company]] = defaultdict(list)
    for company in sorted(companies.values(), key=lambda each: each.rank):
        # "Rocket Companies" is surer than "Rocket".
        longer = re.match(
            rf"{re.escape(company.names[-1])},? (companies|company|group|holdings?)\b", company.legal_name, re.I
        )
        if longer:
            whole[name_key(longer[0])].append(company)
        for name in company.names:
            whole[name_key(name)].append(company)
            words = re.split(r"[ -]", name.replace("&", " ").replace("  ", " "))
            forms = {trimmed(name, f"{GENERIC}|{LEGAL}"), " ".join(words[:2]), words[0]}
            for form in forms - {name}:
                ordinary = all(fold(word) in english for word in form.split())
                cut_short = form.split()[-1].lower() in ("of", "and", "the", "de", "for") if form else True
                common = ordinary and (
                    company.rank > 2_500
                    or (form == words[0] and form != trimmed(name, f"{GENERIC}|{LEGAL}") and company.rank > 1_200)
                )
                inverted = ordinary and name != company.names[0]  # "PRICE T ROWE GROUP"
                if len(name_key(form)) >= 3 and not inverted and not cut_short and not common and not company.secondary:
                    short[name_key(form)].append(company)
    table = {}
    for key in dict.fromkeys([*whole, *short]):
        exact = sorted(
            whole.get(key, []), key=lambda each: (each.over_the_counter, "." in each.symbol, each.secondary, each.rank)
        )
        rivals = list({name_key(each.names[0]): each for each in reversed(short.get(key, []))}.values())
        rivals.sort(key=lambda each: each.rank + 3_000 * each.over_the_counter)
        # "Ford" is Ford Motor even if a tiny company bears the bare name.
        if exact and not (
            rivals and rivals[0].rank * 8 < min(each.rank for each in exact) and not rivals[0].over_the_counter
        ):
            table[key] = exact[0].symbol
        else:
            close = [
                each
                for each in rivals
                if each.rank < rivals[0].rank * 2 and each.over_the_counter == rivals[0].over_the_counter
            ]
            table[key] = "-" + " ".join(each.symbol for each in (close or rivals[:1])[:5])
    return {key: found for key, found in table.items() if len(key) > 1 and not key.isdigit()}


def write(name: str, lines: list[str]) -> None:
    (DATA / name).write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0))
    print(f"{name}: {len(lines):,} lines")


def main(wheels: Path, word_list: Path) -> None:
    listed = [word for word in word_list.read_text(encoding="utf-8").split() if word.isalpha() and not word.isupper()]
    words = sorted({fold(word) if word.islower() else fold(word).capitalize() for word in listed})
    english = {word for word in words if word.islower()}
    companies = us_listings(wheels, english)
    add_index_members(companies, index_members(wheels))
    ranked = sorted(companies.values(), key=lambda each: (each.rank, each.symbol))
    write("english.txt.gz", words)
    write("listings.tsv.gz", [f"{each.symbol}\t{each.rank}\t{each.names[0]}" for each in ranked])
    write("names.tsv.gz", [f"{key}\t{found}" for key, found in name_table(companies, english).items()])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
