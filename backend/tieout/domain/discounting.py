"""What a discounted cash flow assumes, where nobody says."""

DISCOUNT_RATE, TERMINAL_GROWTH, YEARS = 0.09, 0.025, 10
GROWTH_STEP, RATE_STEP = 0.03, 0.01  # from one scenario to the next
SLOWEST, FASTEST, UNKNOWN_GROWTH = 0.0, 0.15, 0.05


def default_growth(past: float | None) -> tuple[float, str]:
    """From the revenue's yearly growth over three years, if that is known. With its source."""
    if past is None:
        return UNKNOWN_GROWTH, "a default"
    kept = min(max(round(past, 2), SLOWEST), FASTEST)
    return kept, "its revenue growth over three years, rounded and kept from 0% to 15%"
