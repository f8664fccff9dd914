# The sections of a brief, in reading order. Copy this file, change it, and pass it with --sections.
#
#   id            a short name. That of a section below takes its template, and any fields that you leave out.
#   title         its heading
#   tools         the only tools that it may call
#   builds_on     the sections whose facts it may use. It waits for them; the rest run side by side.
#   instructions  for a model. With none, or with no model, the template's text stands.
#   question      for a section of your own: anything that `tieout ask` answers, with {symbol} in it

sections:
  - id: summary
    title: Summary
    builds_on: [business, price, financials, valuation, market_view, risks]
    instructions: Say what a reader most needs to know of the business, the price and the valuation. Give no rating.

  - id: business
    title: The business
    tools: [get_recap]
    instructions: Say where the revenue comes from, and what the company guides to. Attribute guidance to the company.

  - id: price
    title: Price and technicals
    tools: [get_technicals, compare_performance, plot_chart]
    instructions: Tell how the price has behaved, against the market and against its own trend. Give no signals.

  - id: financials
    title: Financial health
    tools: [get_financials]
    instructions: Tell the direction of sales and margins, then how much profit becomes cash, then the balance sheet.

  - id: valuation
    title: Valuation
    tools: [get_valuation, get_facts]
    instructions: Set the multiples against their own past. Do not call the shares cheap or dear.

  - id: peers
    title: Peers
    tools: [compare_peers]
    instructions: Say where it stands out from its peers, and where it is ordinary.

  - id: market_view
    title: The market's view
    tools: [get_estimates]
    instructions: Report what analysts and short sellers do, and attribute every view to them.

  - id: filings
    title: Filing highlights
    tools: [get_filings]
    instructions: Say what the company has lately reported, in its own words where you can.

  - id: risks
    title: Risks
    tools: [get_filings]
    builds_on: [price]
    instructions: Lead with what is new in the risk factors, then give the volatility, drawdown and beta.

  - id: news
    title: Recent news
    tools: [get_news]
    instructions: Say what the headlines are about. Do not tie them to moves in the price.

  - id: catalysts
    title: Coming catalysts
    tools: [get_estimates, get_facts, get_filings]
    instructions: Give the dates that lie ahead, and what analysts expect of them. Foretell nothing.

  - id: bull
    title: The bull case
    builds_on: [business, price, financials, valuation, market_view]
    instructions: Make the best case for the company that these facts allow, strongest point first.

  - id: bear
    title: The bear case
    builds_on: [business, price, financials, valuation, market_view, risks]
    instructions: Make the best case against the company that these facts allow, strongest point first.

  - id: coverage # it builds on all the others
    title: Coverage
