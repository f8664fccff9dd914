"""An earnings release, and the 8-K to which it is exhibit 99.1. Neither is tagged."""

from invented import prose
from invented.ledger import Books, Figures, money, usual_revenue
from invented.markup import Figure, Page, bold, millions, paragraphs, table
from invented.schedule import Quarter
from invented.spec import FIRST_YEAR, Company, read
from invented.tables import IN_MILLIONS, Tables, headers, period_of

REVENUE_RANGE, MARGIN_RANGE, EPS_RANGE = 0.012, 0.005, 0.05  # each way; the margin's is in points


def cover(company: Company, books: Books, quarter: Quarter) -> str:
    page = Page(company, "8-K")
    return page.html(paragraphs(read("release.toml")["cover"], prose.fields(Tables(page, books, quarter))))


def html(company: Company, books: Books, quarter: Quarter) -> str:
    wording, page = read("release.toml"), Page(company, "earnings release")
    tables = Tables(page, books, quarter)
    fields, now = prose.fields(tables), _adjusted(company, books.flows([quarter], tables.day))
    kind = "earnings" if now["net_income"] > 0 else "loss"
    fields |= {"per_share": kind, "adjusted_eps": f"${abs(now['adjusted_eps']):.2f}"}
    return page.html(
        "".join(
            [
                paragraphs("Exhibit 99.1", {}),
                bold(wording["title"].format(**fields | {"ordinal": prose.ORDINALS[quarter.number].title()})),
                paragraphs(wording["results"], fields),
                bold("Outlook") + _outlook(tables, wording["outlook"]),
                bold(f"About {company.name}") + paragraphs(wording["about"], fields),
                tables.statements(),
                bold("Segment Results") + IN_MILLIONS + tables.segments(),
                bold("Reconciliation of GAAP to Non-GAAP Results") + _reconciliation(tables),
            ]
        )
    )


def _adjusted(company: Company, flows: Figures) -> Figures:
    """The companies leave out stock compensation, and the tax that it saves."""
    tax = -money(flows["stock_compensation"] * company.plan.tax_rate)
    income = flows["net_income"] + flows["stock_compensation"] + tax
    return flows | {
        "saved": tax,
        "adjusted": income,
        "adjusted_eps": round(100 * income / flows["diluted_shares"]) / 100,
    }


def _reconciliation(tables: Tables) -> str:
    columns = {
        period_of(span): _adjusted(tables.company, tables.books.flows(span, tables.day)) for span in tables.spans
    }
    rows = headers(tables.spans)
    for name, label in read("release.toml")["reconciliation"].items():
        unit = "USD/shares" if "eps" in name else "USD"
        figures = [Figure(name, each[name], period, unit) for period, each in columns.items()]
        rows.append(tables.row(label, figures, name in ("net_income", "adjusted")))
    return "<p>(In millions, except per share amounts)</p>\n" + table(rows)


def _outlook(tables: Tables, wording: dict[str, str]) -> str:
    """It is the plan's, so a result differs from it by chance. A loss is not guided."""
    plan, books = tables.company.plan, tables.books
    following = books.quarters[books.quarters.index(tables.quarter) + 1]
    year, now = following.year - FIRST_YEAR, books.flows([tables.quarter], tables.day)
    usual = usual_revenue(plan, following)
    revenue, margin = usual * plan.seasons[following.number - 1], plan.gross_margin[year]
    costs = usual * (plan.research[year] + plan.selling[year]) + now["interest"]
    eps = (revenue * (margin + plan.stock_compensation) - costs) * (1 - plan.tax_rate) / now["diluted_shares"]
    fields: dict[str, object] = {
        "name": tables.company.name,
        "quarter": f"{prose.ORDINALS[following.number]} quarter of fiscal {following.year}",
        "revenue": [millions(revenue * (1 + way * REVENUE_RANGE)) for way in (-1, 1)],
        "margin": [f"{margin + way * MARGIN_RANGE:.1%}" for way in (-1, 1)],
        "eps": [f"${eps * (1 + way * EPS_RANGE):.2f}" for way in (-1, 1)],
    }
    return paragraphs(" ".join(each for name, each in wording.items() if name != "eps" or eps > 0), fields)
