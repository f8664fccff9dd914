"""Holdings files as brokers and spreadsheets save them. All numbers are invented."""

import openpyxl
import pytest

from tieout.domain.errors import InvalidRequest
from tieout.sources.files.holdings import read_holdings

# The file, its kind of size, the sizes, and a word from each row that is named as left out.
EXPORTS = {
    'money market fund, pending row and disclaimers': (
        'Account Number,Account Name,Symbol,Description,Quantity,Last Price,Last Price Change,Current Value,T'
        "oday's Gain/Loss Percent,Percent Of Account,Cost Basis Total,Type\n"
        'Z1,Individual,SPAXX**,HELD IN MONEY MARKET,,,,$500.00,,10.00%,,Cash,\n'
        'Z1,Individual,AAPL,APPLE INC,10,$250.00,+$1.00,$2500.00,+0.40%,50.00%,$1500.00,Cash,\n'
        'Z1,Individual,BRKB,BERKSHIRE HATHAWAY INC COM USD0.0033 CLASS B,4.125,$500.00,-$1.00,$2062.50,-0.20%'
        ',40.00%,$900.00,Margin,\nZ1,Individual,Pending Activity,,,,,-$20.00,,,,\n\n'
        '"The data in this spreadsheet is for your use only, and is not for distribution."\n\n'
        '"Date downloaded Mar-13-2026 4:10 p.m ET"\n',
        'shares', {'AAPL': 10, 'BRK-B': 4.125}, ['SPAXX', 'Pending'],
    ),
    'title, dashes and an account total': (
        '"Positions for account Individual ...123 as of 04:10 PM ET, 2026/03/13","","","","","",""\n'
        '"","","","","","",""\n'
        '"Symbol","Description","Qty (Quantity)","Price","Mkt Val (Market Value)","% of Acct (% of Account)",'
        '"Security Type"\n"MSFT","MICROSOFT CORP","1,200","$400.00","$480,000.00","95%","Equity"\n'
        '"BRK/B","BERKSHIRE HATHAWAY CLASS B","20","$500.00","$10,000.00","2%","Equity"\n'
        '"AAPL 06/19/2026 300.00 C","CALL APPLE INC $300 EXP 06/19/26","2","$5.00","$1,000.00","0.2%","Option"\n'
        '"Cash & Cash Investments","--","--","--","$14,000.00","2.8%","Cash and Money Market"\n'
        '"Account Total","--","--","--","$505,000.00","--","--"\n',
        'shares', {'MSFT': 1200, 'BRK-B': 20}, ['300.00 C', 'Cash'],
    ),
    'a table for each account': (
        '"Positions for All-Accounts as of 04:10 PM ET, 03/13/2026"\n\n"Individual ...123"\n'
        '"Symbol","Description","Quantity","Price","Market Value"\n"KO","COCA COLA CO","10","$70.00","$700.00"\n'
        '"Account Total","--","--","--","$700.00"\n\n"Roth IRA ...456"\n'
        '"Symbol","Description","Quantity","Price","Market Value"\n"KO","COCA COLA CO","5","$70.00","$350.00"\n'
        '"JPM","JPMORGAN CHASE & CO","2","$300.00","$600.00"\n"Account Total","--","--","--","$950.00"\n',
        'shares', {'KO': 15, 'JPM': 2}, [],
    ),
    'trades below the holdings': (
        'Account Number,Investment Name,Symbol,Shares,Share Price,Total Value,\n'
        '111,VANGUARD TOTAL STOCK MARKET ETF,VTI,12.5,300,3750,\n'
        '111,VANGUARD FEDERAL MONEY MARKET INVESTOR,VMFXX,900.12,1,900.12,\n111,APPLE INC,AAPL,3,250,750,\n\n\n\n'
        'Account Number,Trade Date,Settlement Date,Transaction Type,Transaction Description,Investment Name,S'
        'ymbol,Shares,Share Price,Principal Amount,\n'
        '111,2026-01-05,2026-01-06,Buy,Buy,APPLE INC,AAPL,1,240,-240,\n'
        '111,2026-01-07,2026-01-08,Sell,Sell,MICROSOFT CORP,MSFT,-2,400,800,\n',
        'shares', {'VTI': 12.5, 'AAPL': 3}, ['VMFXX'],
    ),
    'summary above, CASH and TOTAL below': (
        'Account Summary\nAccount,Net Account Value,Total Gain $,Total Gain %,Cash Purchasing Power\n'
        'Brokerage -1234,5000.00,100.00,2.0,300.00\n\nView Summary - All Positions\nFilters applied:\n'
        'Symbol,Security type(s),Sort by,Sort order,\n,All,Symbol,Asc,\n\n'
        'Symbol,Last Price $,Change $,Change %,Quantity,Price Paid $,Total Gain $,Value $\n'
        'ALL,200.00,1.00,0.5,10.0000,150.00,500.00,2000.00\nNVDA,180.00,1.00,0.5,15.0000,100.00,1200.00,2700.00\n'
        'CASH,,,,,,,300.00,\nTOTAL,,,,,3000.00,1700.00,5000.00,\n\nGenerated at Mar 13 2026 04:10 PM ET\n',
        'shares', {'ALL': 10, 'NVDA': 15}, ['CASH'],
    ),
    'equity as the value': (
        'Name,Symbol,Shares,Price,Average Cost,Total Return,Equity\n'
        'Tesla,TSLA,0.512345,$400.00,$300.00,$51.23,$204.94\n'
        'Pathward Financial,CASH,3,$80.00,$70.00,$30.00,$240.00\n',
        'shares', {'TSLA': 0.512345, 'CASH': 3}, [],
    ),
    'summary rows and their lots': (
        '"ClientAccountID","CurrencyPrimary","AssetClass","Symbol","Description","ISIN","ListingExchange","Qu'
        'antity","MarkPrice","PositionValue","PercentOfNAV","LevelOfDetail"\n'
        '"U1","USD","STK","AAPL","APPLE INC","US0378331005","NASDAQ","30","250","7500","60","SUMMARY"\n'
        '"U1","USD","STK","AAPL","APPLE INC","US0378331005","NASDAQ","10","250","2500","","LOT"\n'
        '"U1","USD","STK","AAPL","APPLE INC","US0378331005","NASDAQ","20","250","5000","","LOT"\n'
        '"U1","EUR","STK","MC","LVMH MOET HENNESSY LOUIS VUI","FR0000121014","SBF","5","600","3000","25","SUM'
        'MARY"\n'
        '"U1","USD","STK","BRK B","BERKSHIRE HATHAWAY INC-CL B","US0846707026","NYSE","4","500","2000","15","'
        'SUMMARY"\n',
        'shares', {'AAPL': 30, 'MC.PA': 5, 'BRK-B': 4}, [],
    ),
    'a statement in sections': (
        'Statement,Header,Field Name,Field Value\nStatement,Data,Title,Activity Statement\n'
        'Mark-to-Market Performance Summary,Header,Asset Category,Symbol,Prior Quantity,Current Quantity,Prio'
        'r Price,Current Price\nMark-to-Market Performance Summary,Data,Stocks,AAPL,5,10,240,250\n'
        'Open Positions,Header,DataDiscriminator,Asset Category,Currency,Symbol,Quantity,Mult,Cost Price,Clos'
        'e Price,Value\nOpen Positions,Data,Summary,Stocks,USD,AAPL,10,1,200,250,2500\n'
        'Open Positions,Data,Summary,Stocks,USD,XOM,20,1,100,120,2400\n'
        'Open Positions,Total,,Stocks,USD,,,,,,4900\n'
        'Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds\n'
        'Trades,Data,Order,Stocks,USD,AAPL,"2026-01-05, 10:00:00",5,240,-1200\n',
        'shares', {'AAPL': 10, 'XOM': 20}, [],
    ),
    'lots and watched symbols': (
        'Symbol,Current Price,Date,Time,Change,Open,High,Low,Volume,Trade Date,Purchase Price,Quantity,Commis'
        'sion,High Limit,Low Limit,Comment\n'
        'AAPL,250.1,2026/03/13,16:00 EDT,1.1,249,251,248,4000000,20240105,180.0,10.0,,,,\n'
        'AAPL,250.1,2026/03/13,16:00 EDT,1.1,249,251,248,4000000,20250105,240.0,5.0,,,,\n'
        'SAP.DE,200.0,2026/03/13,17:35 CET,1.1,199,201,198,100000,20250105,240.0,7.0,,,,\n'
        'MSFT,400.0,2026/03/13,16:00 EDT,1.1,399,401,398,2000000,,,,,,,\n$$CASH_TX,,,,,,,,,20250105,,500.0,,,,\n',
        'shares', {'AAPL': 15, 'SAP.DE': 7}, ['MSFT', 'CASH'],
    ),
    'slices of a pie': (
        '"Slice","Name","Invested value","Value","Result","Owned quantity","Dividends gained"\n'
        '"AAPL","Apple",100,120,20,0.48,"N/A"\n"BA","BAE Systems",100,150,50,7.5,"N/A"\n'
        '"Total","My pie",200,270,70,"-","0"\n',
        'shares', {'AAPL': 0.48, 'BA.L': 7.5}, [],
    ),
    'ISINs and unheaded amounts': (
        'Product,Symbool/ISIN,Aantal,Slotkoers,Lokale waarde,,Waarde in EUR\n'
        'CASH & CASH FUND & FTX CASH (EUR),,,,EUR,"120,50","120,50"\n'
        'ASML HOLDING,NL0010273215,3,"900,00",EUR,"2700,00","2700,00"\n'
        'APPLE INC. - COMMON ST,US0378331005,10,"250,00",USD,"2500,00","2300,00"\n',
        'shares', {'ASML.AS': 3, 'AAPL': 10}, ['CASH'],
    ),
    'London codes priced in pence': (
        'Stocks & Shares ISA, , , ,\nClient Name:,A N Other, , ,\nStock value:,"9,000.00", , ,\n'
        'Total cash:,"100.00", , ,\n\nCode,Stock,Units held,Price (pence),Value (£),Cost (£),Gain/loss (%)\n'
        '"BA.","BAE Systems plc Ordinary 2.5p","100","2,000.00","2,000.00","1,000.00","100"\n'
        '"TSCO","Tesco plc Ordinary 6.333p","1,500","400.00","6,000.00","5,000.00","20"\n'
        '"PRU","Prudential plc Ordinary 5p","100","1,000.00","1,000.00","900.00","11"\n'
        '"","Totals","","","9,000.00","6,900.00","30"\n',
        'shares', {'BA.L': 100, 'TSCO.L': 1500, 'PRU.L': 100}, [],
    ),
    'German depot': (
        '\n"Depotübersicht";"13.03.2026";\n\n'
        '"Stück/Nom.";"Bezeichnung";"WKN";"Typ";"Währung";"Akt. Kurs";"Wert in EUR";"ISIN";\n'
        '"1.200";"DEUTSCHE TELEKOM AG NA O.N.";"555750";"Aktie";"EUR";"30,00";"36.000,00";"DE0005557508";\n'
        '"15";"MERCK KGAA O.N.";"659990";"Aktie";"EUR";"120,00";"1.800,00";"DE0006599905";\n'
        '"4";"MICROSOFT DL-,00000625";"870747";"Aktie";"EUR";"350,00";"1.400,00";"US5949181045";\n\n'
        '"Depotwert";"EUR";"39.200,00";\n',
        'shares', {'DTE.DE': 1200, 'MRK.DE': 15, 'MSFT': 4}, [],
    ),
    'French camel-case headers': (
        'name;isin;quantity;buyingPrice;lastPrice;intradayVariation;amount;amountVariation;variation\n'
        '"TOTALENERGIES";FR0000120271;"40,00";"50,00";"60,00";"0,50";"2 400,00";"400,00";"20,00"\n'
        '"SANOFI";FR0000120578;"10,00";"90,00";"80,00";"0,10";"800,00";"-100,00";"-11,11"\n',
        'shares', {'TTE.PA': 40, 'SAN.PA': 10}, [],
    ),
    'Swedish volume as shares': (
        'Kontonummer;Namn;Kortnamn;Volym;Marknadsvärde;GAV (SEK);Valuta;Land;ISIN;Marknad;Typ\n'
        '1;Volvo B;VOLV B;100;30000,00;250,00;SEK;SE;SE0000115446;XSTO;STOCK\n'
        '1;Apple;AAPL;5;12000,00;1800,00;USD;US;US0378331005;XNAS;STOCK\n',
        'shares', {'VOLV-B.ST': 100, 'AAPL': 5}, [],
    ),
    "a fund's holdings": (
        'Example World ETF\nFund Holdings as of,"Mar 13, 2026"\nShares Outstanding,"1,000,000.00"\nStock,"-"\n'
        'Cash,"-"\n\xa0\n'
        'Ticker,Name,Sector,Asset Class,Market Value,Weight (%),Notional Value,Quantity,Price,Location,Exchan'
        'ge,Currency,FX Rate,Market Currency\n'
        '"NVDA","NVIDIA CORP","Information Technology","Equity","180,000.00","60.00","180,000.00","1,000.00",'
        '"180.00","United States","NASDAQ","USD","1.00","USD"\n'
        '"ALV","ALLIANZ","Financials","Equity","80,000.00","26.67","80,000.00","200.00","400.00","Germany","X'
        'etra","USD","0.9","EUR"\n'
        '"SAN","SANOFI SA","Health Care","Equity","30,000.00","10.00","30,000.00","300.00","100.00","France",'
        '"Nyse Euronext - Euronext Paris","USD","0.9","EUR"\n'
        '"USD","USD CASH","Cash and/or Derivatives","Cash","10,000.00","3.33","10,000.00","10,000.00","100.00'
        '","United States","-","USD","1.00","USD"\n'
        '"ESH6","S&P500 EMINI MAR 26","Cash and/or Derivatives","Futures","0.00","0.00","9,000.00","2.00","6,'
        '000.00","-","Index And Options Market","USD","1.00","USD"\n\xa0\n'
        '"The content here is owned or licensed by the fund, and is for information only."\n',
        'shares', {'NVDA': 1000, 'ALV.DE': 200, 'SAN.PA': 300}, ['USD', 'ESH6'],
    ),
    'percent weights, cash and total': (
        'My portfolio\n\nTicker,Weight\naapl,50%\nJPM,30%\nCash,20%\nTotal,100%\n',
        'weight', {'AAPL': 0.5, 'JPM': 0.3}, ['Cash'],
    ),
    'fractions': (
        'Stock;Allocation\nAAPL;0,125\nMSFT;0,875\nSum;1\n',
        'weight', {'AAPL': 0.125, 'MSFT': 0.875}, [],
    ),
    'company names and currency signs': (
        'Company,Amount invested\nApple,"$5,000"\nCoca-Cola,"$2,500"\nJohnson & Johnson,"$1,000"\n'
        'Apple Orchard Partners LLC,$700\nGrand Total,"$9,200"\n',
        'value', {'AAPL': 5000, 'KO': 2500, 'JNJ': 1000}, ['Orchard'],
    ),
    'no header': (
        'AAPL,60%\nMSFT,40%\n',
        'weight', {'AAPL': 0.6, 'MSFT': 0.4}, [],
    ),
    'exchange prefixes': (
        'Ticker,# of shares,Cost\nNASDAQ:AAPL,10,5\nLON:BA,20,5\nETR:MRK,3,5\nMSFT US Equity,2,5\n',
        'shares', {'AAPL': 10, 'BA.L': 20, 'MRK.DE': 3, 'MSFT': 2}, [],
    ),
    'a currency column': (
        'Symbol,Shares,Currency\nT,100,CAD\nKO,10,USD\nTSCO,50,GBP\n',
        'shares', {'T.TO': 100, 'KO': 10, 'TSCO.L': 50}, [],
    ),
    'target and actual weights': (
        'Ticker,Name,Target %,Current %\nVTI,Vanguard Total Stock Market,60,70\n'
        'BND,Vanguard Total Bond Market,40,30\n',
        'weight', {'VTI': 70, 'BND': 30}, [],
    ),
    'subtotals by account': (
        'Account,Ticker,Value\nIRA,AAPL,1000\nIRA,KO,500\nIRA Total,,1500\nTaxable,AAPL,250\nTaxable Total,,250\n'
        ',,1750\n',
        'value', {'AAPL': 1250, 'KO': 500}, [],
    ),
    'a holding without shares': (
        'Symbol,Shares,Value\nAAPL,10,2500\nKO,5,350\nMSFT,,4000\n',
        'value', {'AAPL': 2500, 'KO': 350, 'MSFT': 4000}, [],
    ),
}  # fmt: skip


def sizes(portfolio, kind):
    return {each.symbol: getattr(each, kind) for each in portfolio.holdings}


@pytest.mark.parametrize(("text", "kind", "right", "named"), EXPORTS.values(), ids=EXPORTS)
def test_an_export_gives_its_holdings_and_names_the_rest(text, kind, right, named):
    portfolio = read_holdings(text.encode())
    assert sizes(portfolio, kind) == pytest.approx(right)
    assert len(portfolio.left_out) == len(named)
    assert all(word in note for word, note in zip(named, portfolio.left_out, strict=True))


@pytest.mark.parametrize(
    ("header", "row", "symbol"),
    [
        ("Symbol,Name", "PRU,Prudential plc", "PRU.L"), ("Symbol,Name", "PRU,Prudential", "PRU"),
        ("Symbol,Name", "MRK,Merck KGaA", "MRK.DE"), ("Symbol,Name", "MRK,Merck & Co", "MRK"),
        ("Symbol,Name", "SHEL,Shell plc", "SHEL"), ("Symbol,Name", "SAN,Sanofi", "SAN.PA"),
        ("Symbol,Name", "T,Telus", None), ("Symbol,Name", "WES,Wesfarmers", None),
        ("Symbol,Name", "IBM,INTL BUSINESS MACHINES", "IBM"), ("Symbol,Name", "GOOG,Alphabet Inc Class C", "GOOG"),
        ("Symbol,Name", "AAPL,long-term pick", "AAPL"), ("Symbol,Name", "TTE,Total", "TTE"),
        ("Symbol,Name", "TOTAL,TotalEnergies", "TTE"), ("Symbol,Name", "SUM,Summit Materials", "SUM"),
        ("Symbol,Name", "USD,ProShares Ultra Semiconductors", "USD"), ("Symbol,Name", "USD,US Dollar", None),
        ("Symbol,Name", "BTC,Bitcoin", "BTC-USD"), ("Symbol,Name", "DG,Dollar General", "DG"),
        ("Symbol,Name", "COWZ,Pacer US Cash Cows 100 ETF", "COWZ"), ("Symbol,Name", "CASH,Cash", None),
        ("Symbol", "BTC", None), ("Symbol", "CORE", "CORE"), ("Symbol", "SUM", None), ("Symbol", "all", "ALL"),
        ("Symbol", "Aapl", "AAPL"), ("Symbol", "BVMF:T", None), ("Symbol", "EURUSD=X", "EURUSD=X"),
        ("Symbol,ISIN", "SHEL,GB0000000001", "SHEL.L"), ("Symbol,ISIN", "SHEL,US0000000001", "SHEL"),
        ("Symbol,ISIN", "WES,AU0000000001", "WES.AX"), ("Symbol,ISIN", "IVV,IE0000000001", None),
        ("Symbol,ISIN,Currency", "ACN,IE0000000001,USD", "ACN"), ("Symbol,Currency", "MC,EUR", "MC.PA"),
        ("Symbol,Currency", "SAN,EUR", None), ("Symbol,Currency", "AAPL,EUR", "AAPL"),
        ("Symbol,Exchange", "T,Bolsa de Santiago", None), ("Symbol,Exchange", "T,New York Stock Exchange Inc.", "T"),
        ("Symbol,Exchange", "700,Hong Kong", "0700.HK"), ("Stock,Company", "GOOG,Alphabet", "GOOG"),
        ("Name", "Trip.com", "TCOM"), ("Symbol,Name", "AAPL,アップル", "AAPL"), ("Symbol", "3000", None),
        ("Symbol,Name", "NN,NN Group", "NN.AS"), ("Name", "Delek US", "DK"), ("Symbol", "aapl.us", "AAPL"),
        ("Name", "Core Scientific", "CORZ"), ("Name", "Car", None), ("Name", "Merck KGaA", "MRK.DE"),
        ("Name", "Berkshire Hathaway Class A", "BRK-A"), ("Name", "Dollar General Corp", "DG"),
        ("Name,ISIN", "Vanguard S&P 500,IE0000000001", None), ("Name,ISIN", "Nestle ADR,US0000000001", None),
    ],
)  # fmt: skip
def test_a_row_is_its_own_company_or_is_named_as_left_out(header, row, symbol):
    portfolio = read_holdings(f"{header},Shares\nKO{',' * header.count(',')},5\n{row},7\n".encode())
    assert sizes(portfolio, "shares") == {"KO": 5} | ({symbol: 7} if symbol else {})
    assert [note[:6] for note in portfolio.left_out] == ([] if symbol else ["Line 3"])


@pytest.mark.parametrize(
    ("text", "kind", "right"),
    [
        ("Symbol,Position\nAAPL,$700\nKO,$300\n", "value", [700, 300]),
        ("Symbol,Position (%)\nAAPL,70\nKO,30\n", "weight", [70, 30]),
        ("Symbol,Weight\nAAPL,70%\nKO,30\n", "weight", [0.7, 0.3]),
        ("Symbol,Weight\nAAPL,70%\nKO,0.3\n", "weight", [0.7, 0.3]),
        ("Symbol,Weight\nAAPL,0.5\nALL,0.5\n", "weight", [0.5, 0.5]),
        ("Symbol,Amount,Closing,Value in EUR\nAAPL,10,250,2500\nKO,5,70,350\n", "shares", [10, 5]),
        ("Symbol;Anzahl\nAAPL;1.200\nKO;50\n", "shares", [1200, 50]),
    ],
)
def test_signs_and_arithmetic_settle_what_a_size_is(text, kind, right):
    assert list(sizes(read_holdings(text.encode()), kind).values()) == pytest.approx(right)


@pytest.mark.parametrize(
    ("text", "currency"),
    [("Symbol,Currency,Value in EUR\nAAPL,USD,900\n", "EUR"), ("Symbol,Value\nRY.TO,C$900\n", "CAD")],
)
def test_a_value_keeps_its_own_currency(text, currency):
    assert read_holdings(text.encode()).holdings[0].currency == currency


def test_a_workbook_gives_its_percent_cells_and_names_a_second_sheet_of_holdings(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        for row in (["Ticker", "Weight", "Value"], ["AAPL", 0.125, "=B2*9"], ["KO", 0.875], ["Total", "=SUM(B2:B3)"]):
            sheet.append(row)
        sheet["B2"].number_format = sheet["B3"].number_format = "0.0%"
    book.save(tmp_path / "book.xlsx")
    portfolio = read_holdings(tmp_path / "book.xlsx")
    assert sizes(portfolio, "weight") == {"AAPL": 0.125, "KO": 0.875}
    assert portfolio.left_out == ["Sheet 2, line 1: another table begins here, and is left out."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ISIN,Shares\nUS0378331005,10\n", 'Line 2: "US0378331005" cannot be matched'),
        ("Symbol,Amount\nAAPL,10\n", "line 1: 'Amount' could be shares or money"),
        ("Symbol;Shares\nAAPL;1.234\n", "line 2: '1.234' could hold a decimal mark"),
        ("Symbol,Shares\nAAPL,-5\n", "line 2: AAPL is a short position"),
        ("Symbol,Shares,Side\nAAPL,5,Short\n", "line 2: AAPL is a short position"),
        ("Symbol,Shares\nKO,5\nAAPL,about 5\n", "line 3: 'about 5' is not a number"),
        ("Action,Ticker,No. of shares\nMarket buy,KO,5\nMarket sell,KO,2\n", "line 1: it lists trades"),
        ("As of,Ticker,Shares\n2025-01-31,KO,5\n2025-02-28,KO,5\n", "line 1: it lists the holdings of several days"),
        ("AAPL,10\nKO,5\n", "line 1: no header"),
    ],
)
def test_what_cannot_be_told_is_refused_with_the_line_and_cause(text, message):
    with pytest.raises(InvalidRequest, match=f"mine.csv.*{message}"):
        read_holdings(text.encode(), "mine.csv")
